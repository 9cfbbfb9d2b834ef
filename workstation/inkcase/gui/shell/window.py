"""The main window. It imports only Qt until a case is opened, so that it appears at once."""

import gc
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QEvent
from PyQt6.QtGui import QCloseEvent
from PyQt6.QtWidgets import QFileDialog, QMainWindow, QStackedWidget

from inkcase.gui.actions.action_set import ActionSet
from inkcase.gui.actions.menus import add_menus
from inkcase.gui.actions.row import CaseOpener, Place
from inkcase.gui.actions.table import window_actions
from inkcase.gui.shell.welcome import Welcome, remember
from inkcase.gui.widgets import themes
from inkcase.gui.widgets.icons import icon, recolour_icons
from inkcase.gui.widgets.messages import show_message
from inkcase.gui.widgets.settings import settings

if TYPE_CHECKING:
    from inkcase.cases.storage.case import Case
    from inkcase.cases.storage.store import Store
    from inkcase.gui.handlers.importing import Import
    from inkcase.gui.shell.case_session import CaseSession

CASE_FILES = "Inkcase cases (*.inkcase);;All files (*)"
SWITCH_SECONDS = 0.0002  # how long each of Qt's calls into Python may wait for a busy thread


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        themes.apply(themes.chosen())
        super().__init__()
        self.session: CaseSession | None = None
        self._actions: ActionSet[CaseOpener] = ActionSet(self, self, window_actions())
        add_menus(self, self._actions)
        self.welcome = Welcome(self._actions.at(Place.WELCOME))
        self.welcome.chosen.connect(self.open_case)
        self._screens = QStackedWidget()
        self._screens.addWidget(self.welcome)
        self.setCentralWidget(self._screens)
        self.setWindowIcon(icon("case"))
        self.resize(1340, 700)
        self.restoreGeometry(settings().value("geometry", b""))
        self.close_case()

    @property
    def has_case(self) -> bool:
        return self.session is not None

    def show_failure(self, error: BaseException) -> None:
        import logging
        import traceback

        from inkcase.sdk import InkcaseError

        logging.getLogger(__name__).debug("An action failed", exc_info=error)
        if isinstance(error, InkcaseError):
            show_message(self, str(error))
        else:
            text = f"Something went wrong: {error!r}. What was already in the case is safe."
            show_message(self, text, "".join(traceback.format_exception(error)))

    def browse_for_case(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Open case", "", CASE_FILES)[0]:
            self.open_case(Path(name))

    def new_case(self) -> None:
        from inkcase.cases.storage.case import Case
        from inkcase.cases.storage.records import Details
        from inkcase.files import CASE_SUFFIX
        from inkcase.gui.dialogs.forms import DetailsDialog

        def create(details: Details) -> bool:
            suggestion = "".join(
                c if c.isalnum() or c in " -" else "_" for c in details.number or details.title
            )
            keep = QFileDialog.Option.DontConfirmOverwrite  # a case is never replaced
            name = QFileDialog.getSaveFileName(
                self, "Save the case as", suggestion + CASE_SUFFIX, CASE_FILES, options=keep
            )[0]
            if name:
                path = Path(name if name.endswith(CASE_SUFFIX) else name + CASE_SUFFIX)
                Case.create(path, details)
                settings().setValue("examiner", details.examiner)
                settings().setValue("laboratory", details.laboratory)
                self.open_case(path)
            return bool(name)

        usual = Details("", settings().value("examiner", ""), laboratory=settings().value("laboratory", ""))
        DetailsDialog(self, "New case", usual, create).open()

    def open_case(self, path: Path, passphrase: str | None = None) -> None:
        from inkcase.cases.storage.case import Case
        from inkcase.cases.storage.keys import NeedsPassphrase
        from inkcase.gui.dialogs.passphrases import ask_secret
        from inkcase.sdk import InkcaseError

        try:
            case = Case.open(path, passphrase)
        except NeedsPassphrase as error:
            ask_secret(self, "A locked case", str(error), lambda typed: self.open_case(path, typed))
        except InkcaseError as error:
            self.show_failure(error)
        else:
            self._show_case(case)

    def _show_relocked(self, store: "Store", waiting: "Import | None") -> None:
        from inkcase.cases.storage.case import Case

        session = self._show_case(Case(store))
        session.workspace.say("The case is locked.")
        if waiting:
            session.handlers.importing.start(waiting)

    def _show_case(self, case: "Case") -> "CaseSession":
        from inkcase.gui.shell.case_session import CaseSession

        self.close_case()
        remember(case.store.path)
        self.session = CaseSession(case, self, self._actions)
        workspace = self.session.workspace
        workspace.failed.connect(self.show_failure)
        workspace.relocked.connect(self._show_relocked)
        self._screens.addWidget(workspace)
        self._screens.setCurrentWidget(workspace)
        workspace.left.view.setFocus()  # in the search box, the tools' keys would be typed
        self._actions.update()
        gc.freeze()  # a full collection over the libraries and a large case would stop the window for 0.1 s
        sys.setswitchinterval(SWITCH_SECONDS)
        return self.session

    def close_case(self) -> None:
        if self.session:
            self.session.shut()
            self._screens.removeWidget(self.session.workspace)
            self.session.workspace.deleteLater()
            self.session = None
            self.welcome.refresh()
            gc.unfreeze()
        self._actions.update()
        self.setWindowTitle("Inkcase")

    def changeEvent(self, event: QEvent | None) -> None:
        super().changeEvent(event)
        if event and event.type() == QEvent.Type.PaletteChange and self.centralWidget():
            recolour_icons(self)
            self.welcome.refresh()

    def closeEvent(self, event: QCloseEvent | None) -> None:
        settings().setValue("geometry", self.saveGeometry())
        self.close_case()
