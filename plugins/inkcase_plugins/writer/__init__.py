"""Writer comparison, for any text and for the word "and"."""

from functools import partial

from inkcase.sdk import SAME_WRITER, Analyzer

_FAULTS = {
    "1": "It could give strong support for the same writer when both samples shared another script, ruling "
    "or a way of scanning, or held several hands."
}
_writer_comparer = partial(
    Analyzer,
    role="compare",
    version="2",
    accepts=("handwriting",),
    propositions=SAME_WRITER,
    diagnostics=("families",),
    faults=_FAULTS,
)
ANY_TEXT = _writer_comparer(
    "Writer comparison", engine="inkcase_plugins.writer.any_text:AnyText", surveys=True, finds_hands=True
)
WORD_AND = _writer_comparer(
    "Writer comparison of “and”", engine="inkcase_plugins.writer.word.word_and:WordAnd", word="and"
)
