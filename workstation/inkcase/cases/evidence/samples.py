"""Samples: the writing that has one label, role and writer. One is an item, or some pages or a region of it.

Ink belongs to one sample only. A page goes to the last excerpt that named it, and otherwise stays with its
item. A region is cut out of whatever larger sample it lies in.
"""

import uuid
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from inkcase.cases.evidence.page_numbers import page_words
from inkcase.cases.storage.case import Case, put
from inkcase.cases.storage.plans import Input
from inkcase.cases.storage.records import Description, Excerpt, PickedInk, Record, Role, Selection
from inkcase.ink import regions
from inkcase.ink.colour import Colour
from inkcase.sdk import InkcaseError, Region

MOSTLY = 0.5  # a region that lies this much in an excerpt's is part of that excerpt


@dataclass(frozen=True)
class CaseSample:
    key: str  # of its Description: an item's id, or an excerpt's key
    item_id: int
    about: Description  # withdrawn, too, if its item is
    page_ids: tuple[int, ...]  # none, for an item whose pages have all gone to excerpts
    region: Region | None = None

    @property
    def is_excerpt(self) -> bool:
        return self.key != str(self.item_id)


class Samples:
    """The case's samples at one log entry."""

    @classmethod
    def of(cls, case: Case) -> "Samples":
        """Those of the case as it stands. They are worked out once for each state of it."""
        return case.derived(cls)

    def __init__(self, case: Case) -> None:
        self._case = case
        excerpts = case.records(Excerpt)
        self._page_owner = {page.id: str(page.item_id) for page in case.pages.values()}
        self._regions: dict[int, dict[str, Region]] = defaultdict(dict)  # by page, the smallest first
        for key, excerpt in excerpts.items():
            if not excerpt.region:
                self._page_owner |= dict.fromkeys(excerpt.page_ids, key)
        cut = [(key, each.page_ids[0], each.region) for key, each in excerpts.items() if each.region]
        for key, page_id, region in sorted(cut, key=lambda entry: regions.area(entry[2])):
            self._regions[page_id][key] = region
        self.by_key: dict[str, CaseSample] = {}
        for item in case.items.values():
            self._add(str(item.id), Excerpt(item.id, tuple(page.id for page in item.pages)))
        for key, excerpt in excerpts.items():
            self._add(key, excerpt)
        self._inputs: dict[tuple[str, str], tuple[Input, ...]] = {}

    def _add(self, key: str, excerpt: Excerpt) -> None:
        about = self._case.about(key)
        if self._case.about(excerpt.item_id).withdrawn:
            about = replace(about, withdrawn=True)
        pages = tuple(each for each in excerpt.page_ids if excerpt.region or self._page_owner[each] == key)
        self.by_key[key] = CaseSample(key, excerpt.item_id, about, pages, excerpt.region)

    def present(self, role: Role | None = None) -> list[CaseSample]:
        """Those that hold some writing and have not been withdrawn."""
        held = (each for each in self.by_key.values() if each.page_ids and not each.about.withdrawn)
        return [each for each in held if role in (None, each.about.role)]

    @cached_property
    def writers(self) -> dict[str, list[CaseSample]]:
        writers = defaultdict(list)
        for sample in self.present("known"):
            writers[sample.about.writer].append(sample)
        return dict(writers)

    @cached_property
    def _excerpts_by_item(self) -> dict[int, list[CaseSample]]:
        by_item = defaultdict(list)
        for sample in self.by_key.values():
            if sample.is_excerpt and sample.page_ids:
                by_item[sample.item_id].append(sample)
        return by_item

    def excerpts_of(self, item_id: int) -> list[CaseSample]:
        return self._excerpts_by_item.get(item_id, [])

    def called(self, name: str) -> CaseSample:
        """By its label, or an item by its file name."""
        for sample in self.by_key.values():
            if sample.about.label.lower() == name.lower():
                return sample
        return self.by_key[str(self._case.item_called(name).id)]

    def owner(self, page_id: int, place: Region | None = None) -> CaseSample:
        """The sample that a page belongs to, or a place on it."""
        return self._owner_among(self._regions.get(page_id, {}), page_id, place)

    def _owner_among(self, cut_out: dict[str, Region], page_id: int, place: Region | None) -> CaseSample:
        for key, region in cut_out.items():
            if place and regions.area(regions.common(place, region)) > MOSTLY * regions.area(place):
                return self.by_key[key]
        return self.by_key[self._page_owner[page_id]]

    def selection_owner(self, key: str) -> CaseSample:
        """A word goes with its ink. Any other region stays with the sample that it was drawn on, or setting
        a part of it apart would bring back all that the examiner had cropped away."""
        selection = self._case.records(Selection)[key]
        cut_out = self._regions.get(selection.page_id, {})
        if not selection.word:
            drawn = self._last_change(Selection, key)
            cut_out = {each: at for each, at in cut_out.items() if self._last_change(Excerpt, each) < drawn}
        return self._owner_among(cut_out, selection.page_id, selection.region)

    def _last_change(self, kind: type[Record], key: str) -> int:
        entry = self._case.latest(kind, key)
        return entry.id if entry else 0

    def whereabouts(self, sample: CaseSample) -> str:
        """Such as "pages 1–2 of X1", or "a region of X1, page 3". Empty for an item that is all one."""
        if sample.region:
            return f"a region of {self._case.page_name(sample.page_ids[0])}"
        if not (sample.is_excerpt or self.excerpts_of(sample.item_id)):
            return ""
        if not sample.page_ids:
            return "no pages left of its own"
        pages = page_words([self._case.pages[each].number for each in sample.page_ids])
        if sample.is_excerpt:
            return f"{pages} of {self._case.about(sample.item_id).label}"
        return f"{pages}, less its regions" if any(map(self._regions.get, sample.page_ids)) else pages

    def summary(self, sample: CaseSample) -> str:
        """Such as "K1 (known: A) is page 3 of X1"."""
        name = f"{sample.about.label} ({sample.about.role_words})"
        if not sample.page_ids:
            return f"{name} has no pages left"
        return f"{name} is {self.whereabouts(sample) or 'the whole item'}"

    @cached_property
    def _selections(self) -> dict[int, dict[str, Selection]]:
        by_page: dict[int, dict[str, Selection]] = defaultdict(dict)
        for key, selection in self._case.records(Selection).items():
            by_page[selection.page_id][key] = selection
        return by_page

    @cached_property
    def _marked_words(self) -> set[str]:
        words = (each for each in self._case.records(Selection).values() if each.word)
        return {each.word for each in words if not self.owner(each.page_id, each.region).about.withdrawn}

    def whole_page(self, page_id: int) -> Input:
        """As a reader gets it: less the regions left out, whoever's the rest is."""
        page = self._case.pages[page_id]
        excluded = tuple(each.region for each in self._selections.get(page_id, {}).values() if each.exclude)
        sha256 = self._case.items[page.item_id].sha256
        return Input(page.item_id, page_id, page.number, sha256, self._case.dpi(page_id), None, excluded)

    def ink(self, sample: CaseSample) -> Colour | None:
        """The one that the examiner has picked for it."""
        picked = self._case.records(PickedInk).get(sample.key)
        return picked.colour if picked else None

    def _share_of_page(self, sample: CaseSample, page_id: int) -> Input:
        whole, cut_out = self.whole_page(page_id), []
        for key, region in self._regions.get(page_id, {}).items():
            if key == sample.key:
                break  # the rest are larger, and it is this that is cut out of them
            if not sample.region or regions.overlap(region, sample.region):
                cut_out.append(region)
        excluded = (*whole.excluded, *cut_out)
        whole = replace(
            whole, signature=sample.about.signature, excerpt=sample.key if sample.is_excerpt else ""
        )
        handwritten = tuple(
            each.region
            for each in self._selections.get(page_id, {}).values()
            if each.handwritten and regions.overlap(each.region, sample.region or each.region)
        )
        return replace(
            whole, region=sample.region, excluded=excluded, handwritten=handwritten, ink=self.ink(sample)
        )

    def inputs(self, sample: CaseSample, word: str) -> tuple[Input, ...]:
        """The regions drawn for this word (or for no word) stand for a sample; without any, its pages do.

        But where a word has been marked anywhere, the pages are not crops of it, and stand for nothing.
        """
        if (sample.key, word) not in self._inputs:
            pages = [self._share_of_page(sample, page_id) for page_id in sample.page_ids]
            chosen = [
                replace(page, region=regions.common(each.region, sample.region or each.region))
                for page in pages
                for key, each in self._selections.get(page.page_id, {}).items()
                if not each.overrules and each.word == word and self.selection_owner(key) is sample
            ]
            self._inputs[sample.key, word] = tuple(chosen if chosen or word in self._marked_words else pages)
        return self._inputs[sample.key, word]

    @cached_property
    def handwriting(self) -> dict[Input, CaseSample]:
        """The inputs of every sample but the signatures, whatever its role, in the order of the pages."""
        written = (sample for sample in self.present() if not sample.about.signature)
        pairs = [(each, sample) for sample in written for each in self.inputs(sample, "")]
        return dict(sorted(pairs, key=lambda pair: pair[0].page_id))

    def writer_inputs(self, writer: str, word: str) -> tuple[Input, ...]:
        return tuple(each for sample in self.writers.get(writer, []) for each in self.inputs(sample, word))


def _excerpt_at(case: Case, page_ids: tuple[int, ...], region: Region | None) -> CaseSample | None:
    excerpts = Samples.of(case).excerpts_of(case.pages[page_ids[0]].item_id)
    return next((each for each in excerpts if (each.page_ids, each.region) == (page_ids, region)), None)


def starting_description(case: Case, page_ids: tuple[int, ...], region: Region | None) -> Description:
    """What pages or a region are before they are set apart: what the sample that holds them is."""
    if excerpt := _excerpt_at(case, page_ids, region):
        return case.about(excerpt.key)
    holder = case.about(Samples.of(case).owner(page_ids[0], region).key)
    return Description("", holder.role, holder.writer, holder.form, signature=holder.signature)


def set_apart(case: Case, page_ids: Iterable[int], region: Region | None, about: Description) -> str:
    """Makes pages of one item, or a region of one page, a sample of their own. Returns its key.

    If exactly those are a sample already, it is described anew. A new one keeps its holder's picked ink.
    """
    pages = tuple(sorted(page_ids))
    excerpt = Excerpt(case.pages[pages[0]].item_id, pages, region)
    if region:
        case.check_region(pages[0], region)
    if sample := _excerpt_at(case, pages, region):
        case.describe(sample.key, replace(about, label=about.label or sample.about.label))
        return sample.key
    key = f"excerpt-{uuid.uuid4().hex[:12]}"
    with case.changing() as transaction:
        about = case.labelled(key, case.settled(about))
        numbers = page_words([case.pages[each].number for each in pages])
        what = f"{'a region of ' if region else ''}{numbers} of {case.about(excerpt.item_id).label}"
        put(transaction, Excerpt, key, excerpt, f"Set apart {what}")
        put(transaction, Description, key, about, f"Labelled {what} as {about.label} ({about.role})")
        if picked := case.records(PickedInk).get(Samples.of(case).owner(pages[0], region).key):
            put(transaction, PickedInk, key, picked, f"Kept the picked ink for {about.label}")
    return key


def rejoin(case: Case, sample: CaseSample) -> None:
    """Gives an excerpt's pages or region back. Its label is not used again."""
    if not sample.is_excerpt:
        raise InkcaseError(f"{sample.about.label} is a whole item, so there is nothing for it to rejoin.")
    if case.about(sample.key).withdrawn:
        raise InkcaseError(
            f"{sample.about.label} is withdrawn, and rejoining would put it back in use. Restore it first."
        )
    action = f"Rejoined {sample.about.label} to {case.about(sample.item_id).label}"
    case.save(Excerpt, sample.key, None, action)
