import pytest

from inkcase.sdk import Finding
from tests.support.samples import objects, pdf_pages, store


@pytest.fixture
def do(analysed, inkcase):
    def run(command, *arguments, **options):
        done = inkcase("case", command, analysed.store.path, *arguments, **options)
        return objects(done) if "--json" in arguments else done.stdout or done.stderr

    return run


def test_managing_a_case_to_its_amended_report(do, scans, tmp_path):
    do("set", "--laboratory", "The lab", "--second-proposition", "B or another wrote it.")
    do("custody", "Q1", "k1", "--from", "The client", "--to", "Ann", "--when", "25 March 2020")
    do("custody", "--strike", "2", "--note", "never received")
    assert [(e["item"], e["when"], e["struck"]) for e in do("custody", "--json")] == [
        ("Q1", "2020-03-25", ""),
        ("K1", "2020-03-25", "never received"),
    ]
    do("opinion", "-", stdin="Writer A wrote it.\r\nI am fairly sure.\r\n")
    assert do("opinion", "Too weak to use.", "--finding", "2") == "Too weak to use.\n"
    assert [(hit["source"], hit["item"]) for hit in do("search", "too", "WEAK", "--json")] == [
        ("opinion", "Q1")
    ]
    listed = do("contents", "--first", "2,1", "--leave-out", "1", "--paper", "letter", "--json")
    assert [(part["part"], part["shown"]) for part in listed] == [("2", True), ("1", False)]
    assert do("review", "--reviewer", "Bo Reviewer", "--agree", "--json")[0]["current"]
    (shown,) = do("show", "--json")
    assert (shown["review"], shown["opinion"]) == ("reviewed", "Writer A wrote it.\nI am fairly sure.")

    do("report", "-o", "draft.pdf", "--preview")
    assert "No report has been issued" in do("reports")
    do("report", "-o", "1.pdf", "--logo", str(scans["q"]))
    do("contents", "--include", "1")
    do("report", "-o", "2.pdf", "--amends", "R1", "--reason", "A finding was missing.")
    first, second = do("reports", "--json")
    assert (
        second["replaces"] == first["identifier"] and first["identifier"] in pdf_pages(tmp_path / "2.pdf")[0]
    )
    do("reports", first["identifier"], "-o", "copy.pdf")
    assert (tmp_path / "copy.pdf").read_bytes() == (tmp_path / "1.pdf").read_bytes()
    assert do("review", "--json")[0]["changes"] == ["The choice of what the report leaves out"]
    assert "sha256sum -c SHA256SUMS.txt" in do("export", "--originals", "out", "--csv", "r.csv")
    assert "Issued report" in do("history", "--log") and "verified" in do("verify")


def test_rerun_fails_unless_everything_reproduces(do, analysed):
    store(analysed, 1, Finding("Found", "Found."))
    found = do("rerun", "2", "3", "--json", status=1)
    assert [(each["status"], each["reproduces"]) for each in found] == [("ok", True), ("error", False)]
    assert [each["rerun"] for each in do("history", "--json")] == ["", "reproduces", "could not be rerun"]


@pytest.mark.parametrize(
    "arguments",
    [
        ("custody", "--from", "A", "--to", "B"),
        ("review", "--reviewer", "Bo"),
        ("opinion", " "),
        ("export",),
        ("report", "-o", "r.pdf", "--amends", "R1"),
        ("reports", "-o", "r.pdf"),
    ],
)
def test_half_a_request_is_wrong_usage(do, analysed, arguments):
    before = analysed.store.path.read_bytes()
    do(*arguments, status=2)
    assert analysed.store.path.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("rerun", "99"), "no finding 99"),
        (("contents", "--leave-out", "99"), "not a current finding"),
        (("report", "-o", "r.pdf", "--amends", "R1", "--reason", "x"), "None has been issued"),
        (("report", "-o", "missing/r.pdf"), "there is no folder"),
        (("report", "-o", "r.pdf", "--logo", "lost.png"), "Cannot open lost.png"),
        (("set", "--first-proposition", " "), "two different propositions"),
    ],
)
def test_a_bad_request_names_its_cause_and_changes_nothing(do, analysed, arguments, cause):
    before = analysed.store.path.read_bytes()
    assert cause in do(*arguments, status=1)
    assert analysed.store.path.read_bytes() == before
