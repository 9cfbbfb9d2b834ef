import pytest

from inkcase.gui.handlers.analysis import AnalysisHandlers
from inkcase.gui.shell.window import MainWindow
from tests.support import samples
from tests.workstation.gui.driver import Driver


@pytest.fixture
def user(qtbot):
    qtbot.addWidget(window := MainWindow())
    window.show()
    return Driver(qtbot, window)


@pytest.fixture
def at_bench(user, case, pool, scans, monkeypatch):
    """Q1 is on the left and K1 on the right. No models are loaded ahead."""
    monkeypatch.setattr(AnalysisHandlers, "warm_up", lambda *_: None)
    samples.fill(case, pool, scans)
    user.open(case)
    return user
