"""Bringing files into the case."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from PyQt6.QtWidgets import QFileDialog

from inkcase.cases.evidence import intake
from inkcase.cases.evidence.samples import Samples
from inkcase.cases.storage.records import Description
from inkcase.files.inputs import expand, skipped_folders
from inkcase.files.names import name_as_text
from inkcase.gui.dialogs.forms import ItemDialog
from inkcase.gui.dialogs.passphrases import ask_about_locked_pdfs, ask_secret
from inkcase.gui.handlers.locking import LockHandlers
from inkcase.gui.panels.workspace import Workspace
from inkcase.gui.widgets.messages import show_messages
from inkcase.imaging.decode.limits import NeedsPassword
from inkcase.sdk import Task

SCANS = (
    "Scans and photos (*.png *.jpg *.jpeg *.tif *.tiff *.heic *.heif *.webp *.bmp *.gif *.jp2 "
    "*.pdf);;All files (*)"
)


@dataclass(frozen=True)
class Import:
    paths: list[Path]
    about: Description
    password: str | None = field(default=None, repr=False)
    store_unlocked: bool = False


class ImportHandlers:
    def __init__(self, space: Workspace, locking: LockHandlers) -> None:
        self._space, self._case, self._locking = space, space.case, locking

    def browse(self) -> None:
        if names := QFileDialog.getOpenFileNames(self._space, "Import", "", SCANS)[0]:
            self.offer_import([Path(name) for name in names])

    def offer_import(self, paths: list[Path], about: Description | None = None) -> None:
        files, samples = expand(paths), Samples.of(self._case)
        about = about or Description("", "known" if samples.present("questioned") else "questioned")
        title = f"Import {name_as_text(files[0]) if len(files) == 1 else f'{len(files)} files'}"
        dialog = ItemDialog(
            self._space,
            title,
            about,
            samples.writers,
            lambda chosen: self.start(Import(files, self._case.settled(chosen))),
        )
        dialog.explain("\n".join(skipped_folders(paths)))
        dialog.open()

    def start(self, job: Import) -> None:
        def work(task: Task) -> list[intake.Outcome]:
            case, pool = self._case, self._space.pool
            return list(
                intake.add_files(case, pool, job.paths, job.about, task, job.password, job.store_unlocked)
            )

        self._space.lane.start(work, lambda outcomes: self._finish(job, outcomes), "Importing")

    def _finish(self, job: Import, outcomes: list[intake.Outcome]) -> None:
        new = [outcome.item for outcome in outcomes if outcome.item and not outcome.duplicate]
        self._space.say(f"Imported {len(new)} of {len(job.paths)}.")
        if new:
            self._space.show_item(new[0].id)
        unopened, kept_out, messages = [], [], []
        for outcome in outcomes:
            if isinstance(outcome.error, NeedsPassword):
                unopened.append(outcome.path)
            elif isinstance(outcome.error, intake.NeedsLockedCase):
                kept_out.append(outcome.path)
            elif outcome.error or outcome.duplicate or outcome.twin or outcome.notes:
                messages.append(" ".join((outcome.words(self._case), *outcome.notes)))
        if messages:
            show_messages(self._space, messages)
        if kept_out:
            self._ask_about_locking(replace(job, paths=kept_out + unopened), kept_out)
        elif unopened:
            self._ask_password(replace(job, paths=unopened))

    def _ask_password(self, job: Import) -> None:
        question = "That password is wrong. Try again:" if job.password else "This PDF needs a password:"
        ask_secret(
            self._space,
            name_as_text(job.paths[0]),
            question,
            lambda word: self.start(replace(job, password=word)),
        )

    def _ask_about_locking(self, job: Import, locked: list[Path]) -> None:
        ask_about_locked_pdfs(
            self._space,
            [name_as_text(path) for path in locked],
            lambda: self._locking.lock(job),
            lambda: self.start(replace(job, store_unlocked=True)),
        )

    def page_has_notes(self) -> bool:
        page_id = self._space.desk.active.page_id
        return page_id is not None and bool(self._case.pages[page_id].notes)

    def uncover(self) -> None:
        """Adds the active page's scan without what covers it, and shows it beside the page."""
        space, pane = self._space, self._space.desk.active
        if (page_id := pane.page_id) is not None:
            space.lane.start(
                lambda task: intake.add_bare_scan(self._case, space.pool, page_id, task),
                lambda item: space.desk.show_item(item.id, space.desk.other(pane)),
                "Taking out the scan",
            )
