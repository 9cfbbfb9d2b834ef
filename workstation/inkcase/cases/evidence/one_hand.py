"""The examiner's statement that a questioned sample, or a known writer's specimens, are all by one hand."""

from inkcase.cases.evidence.samples import CaseSample, Samples
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import OneHand
from inkcase.sdk import InkcaseError


def can_be_stated(sample: CaseSample) -> bool:
    return sample.about.role != "other" and not sample.about.withdrawn and bool(sample.page_ids)


def statement(samples: Samples, sample: CaseSample) -> tuple[str, OneHand]:
    """The key and the record that would state it of a sample or, if that is known, of all its writer's."""
    about = sample.about
    if not can_be_stated(sample):
        raise InkcaseError(f"{about.label} is not compared: it holds no questioned or known writing in use.")
    if about.role == "questioned":
        key, subject, own = f"questioned:{sample.key}", about.label, [sample]
    else:
        key, subject = f"known:{about.writer}", f"the specimens of writer {about.writer}"
        own = samples.writers[about.writer]
    page_ids = tuple(page_id for each in own for page_id in each.page_ids)
    excerpts = (excerpt for each in own for excerpt in samples.excerpts_of(each.item_id))
    cut_out = {e.key for e in excerpts if e.region and e.page_ids[0] in page_ids and e not in own}
    return key, OneHand(subject, tuple(each.key for each in own), page_ids, tuple(sorted(cut_out)))


def is_stated(case: Case, sample: CaseSample) -> bool:
    """It lapses on gaining a specimen, a page or a rejoined region, which the examiner has not spoken for."""
    if not case.records(OneHand) or not can_be_stated(sample):
        return False
    samples = Samples.of(case)
    key, now = statement(samples, sample)
    if (stated := case.records(OneHand).get(key)) is None:
        return False
    no_more = set(now.samples) <= set(stated.samples) and set(now.page_ids) <= set(stated.page_ids)
    return no_more and all(each in samples.by_key for each in stated.cut_out)
