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
        return f"questioned:{sample.key}", OneHand(about.label, (sample.key,))
    keys = tuple(each.key for each in samples.writers[about.writer])
    return f"known:{about.writer}", OneHand(f"the specimens of writer {about.writer}", keys)


def is_stated(case: Case, sample: CaseSample) -> bool:
    """It lapses when the writer gains a specimen, which the examiner has not spoken for."""
    if not can_be_stated(sample):
        return False
    key, needed = statement(Samples.of(case), sample)
    stated = case.records(OneHand).get(key)
    return stated is not None and set(needed.samples) <= set(stated.samples)
