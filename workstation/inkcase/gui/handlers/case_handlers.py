"""All the handlers of an open case, as the table of actions is given them."""

from collections.abc import Callable

from inkcase.gui.handlers.analysis import AnalysisHandlers
from inkcase.gui.handlers.bench import BenchHandlers
from inkcase.gui.handlers.comparison import ComparisonHandlers
from inkcase.gui.handlers.evidence import EvidenceHandlers
from inkcase.gui.handlers.exports import ExportHandlers
from inkcase.gui.handlers.history import HistoryHandlers
from inkcase.gui.handlers.importing import ImportHandlers
from inkcase.gui.handlers.live import LiveHandlers
from inkcase.gui.handlers.locking import LockHandlers
from inkcase.gui.handlers.monitor import CaseMonitor
from inkcase.gui.handlers.signoff import SignoffHandlers
from inkcase.gui.handlers.view import ViewHandlers
from inkcase.gui.panels.workspace import Workspace


class CaseHandlers:
    def __init__(self, space: Workspace, show_key_sheet: Callable[[], None]) -> None:
        self.space = space
        self.show_key_sheet = show_key_sheet
        self.monitor = CaseMonitor(space)
        self.locking = LockHandlers(space)
        self.importing = ImportHandlers(space, self.locking)
        self.evidence = EvidenceHandlers(space, self.monitor)
        self.view = ViewHandlers(space)
        self.bench = BenchHandlers(space)
        self.analysis = AnalysisHandlers(space)
        self.comparison = ComparisonHandlers(space, self.monitor)
        self.live = LiveHandlers(space, self.analysis)
        self.exports = ExportHandlers(space)
        self.history = HistoryHandlers(space, self.exports)
        self.signoff = SignoffHandlers(space, self.monitor)
