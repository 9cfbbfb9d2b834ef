"""What the case records about itself and its items: details, descriptions and custody."""

from dataclasses import replace

from inkcase.cases.evidence.page_numbers import page_spans, typed_pages
from inkcase.cases.evidence.samples import Samples, rejoin, set_apart, starting_description
from inkcase.cases.storage.records import Description, Selection
from inkcase.gui.dialogs.case_dialogs import CustodyDialog
from inkcase.gui.dialogs.forms import DetailsDialog, ItemDialog, PagesDialog
from inkcase.gui.handlers.monitor import CaseMonitor
from inkcase.gui.panels.workspace import CHOOSE_AN_ITEM, Workspace


class EvidenceHandlers:
    def __init__(self, space: Workspace, monitor: CaseMonitor) -> None:
        self._space, self._case = space, space.case
        self._monitor = monitor

    def edit_details(self) -> None:
        before = self._case.details
        self._monitor.open_form(
            DetailsDialog(
                self._space, "Case details", before, lambda new: self._case.set_details(new, before)
            )
        )

    def describe(self) -> None:
        if (sample := self._space.current_sample) is None:
            self._space.say(CHOOSE_AN_ITEM)
            return
        case, samples = self._case, Samples.of(self._case)
        before, name = case.about(sample.key), case.items[sample.item_id].name
        dialog = ItemDialog(
            self._space, name, before, samples.writers, lambda new: case.describe(sample.key, new, before)
        )
        if where := samples.whereabouts(sample):
            dialog.explain(f"{before.label}: {where}.")
        self._monitor.open_form(dialog)

    def has_several_pages(self) -> bool:
        item_id = self._space.current_item
        return item_id is not None and len(self._case.items[item_id].pages) > 1

    def describe_pages(self) -> None:
        """Makes some pages of the item a sample of their own. Those chosen in the list are offered."""
        if not (page_ids := self._space.current_pages):
            self._space.say(CHOOSE_AN_ITEM)
            return
        case = self._case
        item = case.items[case.pages[page_ids[0]].item_id]
        about = replace(starting_description(case, page_ids, None), label="")

        def submit(pages: str, new: Description) -> None:
            set_apart(case, typed_pages(item, pages), None, new)

        numbers = page_spans([case.pages[each].number for each in page_ids])
        writers = Samples.of(case).writers
        self._monitor.open_form(
            PagesDialog(self._space, f"Pages of {item.name}", numbers, about, writers, submit)
        )

    def chosen_region(self) -> Selection | None:
        """The region that is chosen on the active page, unless it overrules the survey or is a word."""
        chosen = self._space.tools.selector.chosen
        return chosen if isinstance(chosen, Selection) and not (chosen.overrules or chosen.word) else None

    def describe_region(self) -> None:
        """Turns the chosen region into a sample of its own."""
        if (chosen := self.chosen_region()) is None:
            self._space.say("Draw a region with the Region tool, and click its edge to choose it.")
            return
        case, key, pages = self._case, self._space.desk.active.chosen, (chosen.page_id,)

        def submit(new: Description) -> None:
            set_apart(case, pages, chosen.region, new)
            case.deselect(key)

        about = replace(starting_description(case, pages, chosen.region), label="")
        title = f"A region of {case.page_name(chosen.page_id)}"
        self._monitor.open_form(ItemDialog(self._space, title, about, Samples.of(case).writers, submit))

    def is_excerpt(self) -> bool:
        sample = self._space.current_sample
        return sample is not None and sample.is_excerpt

    def rejoin(self) -> None:
        if sample := self._space.current_sample:
            self._space.quick_lane.start(
                lambda _: rejoin(self._case, sample), lambda _: self._monitor.watch()
            )

    def show_custody(self) -> None:
        CustodyDialog(self._space, self._case, self._space.current_item, self._monitor.open_form).open()
