"""Times the window's features, its frame rate, and the longest that it goes without answering.

`growth.window` calls this for a case of each size. It needs a display, such as Xvfb's.
"""

import math
import time
from dataclasses import replace

import cv2
import numpy as np
from PyQt6.QtCore import QEventLoop, QPointF, Qt, QTimer
from PyQt6.QtWidgets import QApplication

from inkcase.cases.bench.editing import adding
from inkcase.cases.signoff import export
from inkcase.cases.storage.bench_records import Annotation
from inkcase.cases.storage.records import Description, Selection
from inkcase.files.outputs import Destination
from inkcase.gui.actions.ids import ActionId, AnalyzerActionId
from inkcase.gui.handlers.importing import Import
from inkcase.gui.shell.window import MainWindow
from inkcase.gui.widgets.background import Lane
from inkcase.imaging.display.view_settings import Filters
from inkcase.sdk import Region
from inkcase_resources import maths, puzzles
from tests.support import samples

FRAMES = 120
A4_AT_600_DPI = 4961, 7016
FILTERS = Filters(unruled=True, black=30, white=235, gamma=0.8)


def fine_page(path, hand):
    """A ruled colour sheet."""
    ink = cv2.resize(np.vstack([samples.page(hand, sitting) for sitting in range(2)]), A4_AT_600_DPI)
    ink[200::190] = ink[201::190] = ink[202::190] = 170
    return samples.save(path, cv2.merge([ink, ink, np.maximum(ink, 150)]), dpi=(600, 600), quality=90)


class Watch:
    def __init__(self, window):
        self.window, self.found = window, {}
        self.failures = []
        window.show_failure = self.failures.append

    def wait(self, begin=lambda: None, chores=False):
        """Until the work that `begin` starts has been done and shown. A stall includes `begin` itself.

        `stall_cpu` and `fps_cpu` go by this process's CPU time, which other programs disturb less.
        """
        loop, timer, ticks = QEventLoop(), QTimer(), [(time.perf_counter(), time.process_time())]
        quiet = [0]

        def tick():
            ticks.append((time.perf_counter(), time.process_time()))
            quiet[0] = 0 if any(lane.busy for lane in lanes) else quiet[0] + 1
            if quiet[0] == 3:
                loop.quit()

        timer.setTimerType(Qt.TimerType.PreciseTimer)
        timer.timeout.connect(tick)
        timer.start(4)
        begin()
        lanes = self.window.findChildren(Lane)
        if not chores:
            lanes.remove(self.window.session.workspace.chores)
        loop.exec()
        timer.stop()
        if self.failures:
            raise self.failures[0]
        stall, working = np.diff(ticks, axis=0).max(0)
        return {"seconds": ticks[-1][0] - ticks[0][0], "stall": stall, "stall_cpu": working}

    def job(self, name, begin):
        self.found[name] = self.wait(begin)

    def frames(self, name):
        """Both pages, linked, from the whole sheet to four times its pixels."""
        desk, began = self.window.session.workspace.desk, (time.perf_counter(), time.process_time())
        view = desk.left.view
        for frame in range(FRAMES):
            zoom = 0.07 * 60 ** math.sin(math.pi * frame / FRAMES)
            view.zoom_by(zoom / view.zoom, QPointF(150 + frame, 200))
            for pane in desk.panes:
                pane.view.steer(1, QPointF(), QPointF(3, -2))
            QApplication.processEvents()
        seconds, cpu = time.perf_counter() - began[0], time.process_time() - began[1]
        self.found[name] = {"seconds": seconds, "fps": FRAMES / seconds, "fps_cpu": FRAMES / cpu}


def _search_some(space, actions):
    """Each page is searched alone, and all of them would take minutes."""

    def enough(text, done, total):
        if done == 20:
            space.lane.progressed.disconnect(enough)
            space.lane.cancel()

    space.lane.progressed.connect(enough)
    actions[ActionId.SIMILAR].trigger()


def _jobs(watch, scans, work):
    space, job = watch.window.session.workspace, watch.job
    actions, handlers, case = watch.window.session.actions, watch.window.session.handlers, space.case
    job("import", lambda: handlers.importing.start(Import(scans, Description("", "known", "New"))))
    job("compare with every writer", actions[AnalyzerActionId("writer")].trigger)
    job("choose another finding", lambda: space.findings.list.setCurrentRow(5))
    photo = samples.save(work / "sudoku.jpg", puzzles.photographed(puzzles.sudoku(), 0.37))
    watch.wait(lambda: handlers.importing.start(Import([photo], Description("", "other"))))
    job("read a Sudoku, the first time", actions[ActionId.READ].trigger)
    job("correct a cell", lambda: space.findings.editor.entered.emit("r1c1", "5"))
    photo = samples.save(work / "maths.jpg", puzzles.photographed(maths.sheet()))
    watch.wait(lambda: handlers.importing.start(Import([photo], Description("", "other"))))
    job("read six lines of maths, the first time", actions[ActionId.READ].trigger)
    job("retype a line", lambda: space.findings.editor.entered.emit("line", "x^2 = 2"))
    page_id = case.present("questioned")[0].pages[0].id
    watch.wait(lambda: space.show_page(page_id))
    mark = Annotation(page_id, "distance", ((100, 100), (400, 140)))
    job("measure", lambda: space.edits.make(adding(case, mark)))
    job("undo", actions[ActionId.UNDO].trigger)
    word = Selection(page_id, Region(140, 150, 170, 90), word="this")
    job("collect a word", lambda: (space.chart.wanted.emit(), space.edits.make(adding(case, word))))
    job("search", lambda: space.items.search.setText("crease"))
    watch.wait(space.items.search.clear)
    job("report", lambda: handlers.signoff.issue(Destination(work / "window.pdf", overwrite=True)))
    job(
        "export the originals",
        lambda: space.lane.start(lambda task: export.export_originals(case, work / "originals", task)),
    )
    job("find similar, on the first twenty pages", lambda: _search_some(space, actions))
    space.show_panel(space.chart, False)


def _looking(watch, work):
    session = watch.window.session
    space, handlers = session.workspace, session.handlers
    for hand, about in ((4, Description("", "questioned")), (3, Description("", "known", "Fine"))):
        path = fine_page(work / f"fine-{hand}.jpg", hand)
        watch.job(
            "import and show a 600 dpi page", lambda p=path, a=about: handlers.importing.start(Import([p], a))
        )
    watch.frames("pan and zoom")
    watch.job("remove its ruling", lambda: space.left.set_filters(FILTERS))
    watch.wait(lambda: space.right.set_filters(replace(FILTERS, channel="red", invert=True)))
    for pane in space.desk.panes:
        pane.view.set_turn(7)
    watch.frames("pan and zoom, filtered and turned")
    watch.wait(session.actions[ActionId.OVERLAY].trigger)
    watch.frames("pan and zoom, filtered, turned and overlaid")


def timings(path, scans, work):
    """For each feature: its seconds, its longest stall, and its frames a second."""
    _application = QApplication([])
    window = MainWindow()
    window.resize(1366, 720)
    window.show()
    watch = Watch(window)
    for name in ("open", "open it again"):
        watch.found[name] = {"seconds": watch.wait(lambda: window.open_case(path))["seconds"]}
        watch.found["verify and warm up, unasked"] = watch.wait(chores=True)
        if name == "open":
            window.close_case()
    _jobs(watch, scans, work)
    _looking(watch, work)
    window.close()
    return watch.found
