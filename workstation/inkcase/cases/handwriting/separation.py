"""Makes the groups of a run of hands, as the examiner has settled them, into samples."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from inkcase.cases.evidence import one_hand
from inkcase.cases.evidence.samples import CaseSample, Samples, set_apart, starting_description
from inkcase.cases.runs.hands import area_names
from inkcase.cases.runs.standing import Standings
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import OneHand
from inkcase.cases.storage.rows import Result
from inkcase.files.names import normalized
from inkcase.ink import regions
from inkcase.runner.discovery import HANDS
from inkcase.sdk import InkcaseError, Region
from inkcase.sdk.handwriting import HandArea
from inkcase.sdk.serialization import from_json_value


@dataclass(frozen=True)
class Area:
    name: str
    holder: str  # the key of the sample that it lies in
    page_id: int
    region: Region
    proposed: str  # the analyzer's label for its hand
    hand: str  # the examiner's


def proposal(case: Case) -> Result:
    """The result of the current run of hands."""
    runs = [each for each in case.results.values() if each.run.plan.kind == HANDS and each.status == "ok"]
    if not runs:
        raise InkcaseError("No groups have been proposed yet. Group the writing by hand first.")
    if caveat := Standings(case).of(runs[-1]).caveat:
        raise InkcaseError(f"The proposed groups no longer hold ({caveat}). Group the writing by hand again.")
    return runs[-1]


def proposed_areas(case: Case) -> list[Area]:
    """The proposal's finding numbers them from 1."""
    result = proposal(case)
    plan, found = result.run.plan, case.finding(result.id).data["hands"]
    proposed, samples = [from_json_value(HandArea, each) for each in found], Samples.of(case)
    areas = []
    for area, name in zip(proposed, area_names(case, plan, proposed), strict=True):
        source = plan.inputs[area.sample]
        page = case.pages[source.page_id]
        region = regions.common(
            regions.around(area.corners), source.region or Region(0, 0, page.width, page.height)
        )
        areas.append(Area(name, samples.handwriting[source].key, page.id, region, area.hand, area.hand))
    return areas


def regrouped(areas: list[Area], hands: Mapping[int, str]) -> list[Area]:
    """With other hands for some of the areas, which are given by number."""
    changed = list(areas)
    for number, typed in hands.items():
        if not 1 <= number <= len(areas):
            raise InkcaseError(f"There is no area {number}. They are numbered from 1 to {len(areas)}.")
        if not (hand := normalized(typed).upper()):
            raise InkcaseError(f"Area {number} needs a hand, such as A.")
        changed[number - 1] = replace(areas[number - 1], hand=hand)
    return changed


def _main_hand(areas: list[Area]) -> str:
    """The one that covers the most."""
    return max(areas, key=lambda area: sum(regions.area(a.region) for a in areas if a.hand == area.hand)).hand


def _split(case: Case, areas: list[Area]) -> Iterator[tuple[Area, str]]:
    """Splits the sample that holds these areas, and gives each with the key of the one that it is then in.

    A page goes to its main hand, and other hands' areas are cut out of it. The first page's hand keeps
    the sample.
    """

    def new_sample(hand: str, page_ids: tuple[int, ...], region: Region | None) -> str:
        about = replace(starting_description(case, page_ids, region), description=f"Hand {hand}")
        return set_apart(case, page_ids, region, about)

    pages = dict.fromkeys(area.page_id for area in areas)
    main = {page_id: _main_hand([area for area in areas if area.page_id == page_id]) for page_id in pages}
    first, *others = dict.fromkeys(main.values())
    keys = {first: areas[0].holder}
    for hand in others:
        keys[hand] = new_sample(hand, tuple(page_id for page_id in pages if main[page_id] == hand), None)
    for area in areas:
        if area.hand == main[area.page_id]:
            yield area, keys[area.hand]
        else:
            yield area, new_sample(area.hand, (area.page_id,), area.region)


def _split_writers(case: Case, placed: list[tuple[Area, str]]) -> None:
    """A writer's specimens are pooled, so each of several hands among them becomes a writer of its own."""
    for writer, specimens in Samples.of(case).writers.items():
        keys = {sample.key for sample in specimens}
        hands = {key: area.hand for area, key in placed if key in keys}
        if len(set(hands.values())) > 1:
            for key, hand in hands.items():
                case.describe(key, replace(case.about(key), writer=f"{writer} (hand {hand})"))


def _state_merged(case: Case, placed: list[tuple[Area, str]]) -> None:
    """A comparison must not part again the proposed hands that the examiner has joined."""
    samples, proposed = Samples.of(case), defaultdict(set)
    for area, key in placed:
        if one_hand.can_be_stated(sample := samples.by_key[key]):
            proposed[one_hand.statement(samples, sample)].add(area.proposed)
    for (key, record), hands in proposed.items():
        if len(hands) > 1:
            case.save(OneHand, key, record, f"Stated that one hand wrote {record.subject}")


def separate(case: Case, areas: list[Area]) -> dict[str, list[CaseSample]]:
    """Leaves no sample, and no known writer, with more than one hand. Returns the samples of each hand."""
    case.refresh()
    if [replace(area, hand=area.proposed) for area in areas] != proposed_areas(case):
        raise InkcaseError("The case has changed since these groups were listed. List them again.")
    holders = dict.fromkeys(area.holder for area in areas)
    placed = [pair for key in holders for pair in _split(case, [a for a in areas if a.holder == key])]
    _split_writers(case, placed)
    _state_merged(case, placed)
    by_hand = defaultdict(list)
    for hand, key in sorted({(area.hand, key): None for area, key in placed}, key=lambda pair: pair[0]):
        by_hand[hand].append(Samples.of(case).by_key[key])
    return dict(by_hand)
