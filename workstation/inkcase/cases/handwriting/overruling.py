"""The changes by which an examiner overrules an analyzer about a sample: its ink, and its being one hand."""

from inkcase.cases.bench.editing import Change, adding, withdrawing
from inkcase.cases.evidence import one_hand
from inkcase.cases.evidence.samples import CaseSample, Samples
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import OneHand, PickedInk
from inkcase.ink.colour import Colour
from inkcase.sdk import InkcaseError


def picking_ink(case: Case, sample: CaseSample, colour: Colour) -> Change:
    return adding(case, PickedInk(colour), "Picked", sample.key)


def withdrawing_ink(case: Case, sample: CaseSample) -> Change:
    if (picked := case.records(PickedInk).get(sample.key)) is None:
        raise InkcaseError(f"No ink has been picked for {sample.about.label}.")
    return withdrawing(case, sample.key, picked)


def stating_one_hand(case: Case, sample: CaseSample) -> Change:
    key, record = one_hand.statement(Samples.of(case), sample)
    return adding(case, record, "Made", key)


def withdrawing_one_hand(case: Case, sample: CaseSample) -> Change:
    key, record = one_hand.statement(Samples.of(case), sample)
    if (stated := case.records(OneHand).get(key)) is None:
        raise InkcaseError(f"It has not been stated that one hand wrote {record.subject}.")
    return withdrawing(case, key, stated)
