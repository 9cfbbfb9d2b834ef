"""Every action of the window, declared once. Menus, toolbars, context menus and the key sheet come from here.

To add one, name it in `ids.py`, give it a row here, and write its handler in `gui/handlers/`. Entries appear
in the order of their rows. `row.py` explains the columns.

The first window imports this module, so it names the handlers only for the type checker.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias

from inkcase.gui.actions.ids import ActionId, AnalyzerActionId
from inkcase.gui.actions.row import CaseOpener, Choice, Group, Place, Row
from inkcase.gui.viewer.tool import Tool
from inkcase.gui.widgets import themes
from inkcase.gui.widgets.text import escape_ampersands, shorten

if TYPE_CHECKING:
    from inkcase.gui.handlers.case_handlers import CaseHandlers
    from inkcase.runner.discovery import Installed
    from inkcase.sdk import Analyzer

WindowRow: TypeAlias = Row[CaseOpener]
CaseRow: TypeAlias = Row["CaseHandlers"]
QUARTER_TURN = 90  # degrees


def window_actions() -> list[WindowRow]:
    """Those that need no open case."""
    return [
        WindowRow(
            ActionId.NEW_CASE,
            Group.CASES,
            "&New case…",
            lambda window: window.new_case(),
            key="Ctrl+N",
            icon="new",
            places=(Place.WELCOME,),
        ),
        WindowRow(
            ActionId.OPEN_CASE,
            Group.CASES,
            "&Open case…",
            lambda window: window.browse_for_case(),
            key="Ctrl+O",
            icon="open",
            places=(Place.WELCOME,),
        ),
        WindowRow(
            ActionId.CLOSE_CASE,
            Group.CASES,
            "&Close case",
            lambda window: window.close_case(),
            key="Ctrl+W",
            enabled=lambda window: window.has_case,
        ),
        _theme(ActionId.SYSTEM_THEME, themes.SYSTEM),
        _theme(ActionId.LIGHT_THEME, themes.LIGHT),
        _theme(ActionId.DARK_THEME, themes.DARK),
        WindowRow(ActionId.QUIT, Group.QUIT, "&Quit", lambda window: window.close(), key="Ctrl+Q"),
    ]


def case_actions(analyzers: "Installed") -> list[CaseRow]:
    """Those of an open case. In each row, `h` is the case's handlers."""
    return [
        # Case
        CaseRow(
            ActionId.IMPORT,
            Group.IMPORT,
            "&Import…",
            lambda h: h.importing.browse(),
            key="Ctrl+I",
            icon="import",
            hint="Add scans or photos to the case",
            places=(Place.TOOLBAR_IMPORT,),
            changes_case=True,
        ),
        CaseRow(
            ActionId.UNCOVER,
            Group.IMPORT,
            "Add the sca&n without what covers it",
            lambda h: h.importing.uncover(),
            hint="Take a PDF page's scan out from under pasted pictures, boxes and cropping",
            places=(Place.PAGE_MENU,),
            changes_case=True,
            enabled=lambda h: h.importing.page_has_notes(),
        ),
        CaseRow(
            ActionId.DETAILS,
            Group.RECORDS,
            "Case &details…",
            lambda h: h.evidence.edit_details(),
            key="Ctrl+D",
            icon="details",
            changes_case=True,
        ),
        CaseRow(
            ActionId.DESCRIBE,
            Group.RECORDS,
            "Describe the &item…",
            lambda h: h.evidence.describe(),
            key="F2",
            places=(Place.ITEM_MENU,),
            changes_case=True,
        ),
        CaseRow(
            ActionId.DESCRIBE_PAGES,
            Group.RECORDS,
            "Give &pages their own role…",
            lambda h: h.evidence.describe_pages(),
            key="Shift+F2",
            places=(Place.ITEM_MENU,),
            changes_case=True,
            enabled=lambda h: h.evidence.has_several_pages(),
        ),
        CaseRow(
            ActionId.DESCRIBE_REGION,
            Group.RECORDS,
            "Give the re&gion its own role…",
            lambda h: h.evidence.describe_region(),
            changes_case=True,
        ),
        CaseRow(
            ActionId.REJOIN,
            Group.RECORDS,
            "Re&join the sample to its item",
            lambda h: h.evidence.rejoin(),
            places=(Place.ITEM_MENU,),
            changes_case=True,
            enabled=lambda h: h.evidence.is_excerpt(),
        ),
        CaseRow(
            ActionId.CUSTODY,
            Group.RECORDS,
            "&Custody…",
            lambda h: h.evidence.show_custody(),
            icon="custody",
            hint="Who has held each item",
            places=(Place.ITEM_MENU,),
        ),
        CaseRow(
            ActionId.SEARCH,
            Group.RECORDS,
            "&Search",
            lambda h: h.space.items.start_search(),
            key="Ctrl+F",
            icon="search",
        ),
        CaseRow(
            ActionId.HISTORY,
            Group.RECORDS,
            "&History…",
            lambda h: h.history.show_history(),
            key="Ctrl+H",
            icon="history",
            hint="Every run, and the log",
        ),
        CaseRow(
            ActionId.OPINION,
            Group.SIGNOFF,
            "My &opinion…",
            lambda h: h.signoff.give_opinion(),
            key="F3",
            icon="opinion",
            hint="Your opinion on the case",
            changes_case=True,
        ),
        CaseRow(
            ActionId.REVIEW,
            Group.SIGNOFF,
            "Second examiner's re&view…",
            lambda h: h.signoff.review(),
            key="F4",
            icon="review",
            changes_case=True,
        ),
        CaseRow(
            ActionId.REPORT,
            Group.SIGNOFF,
            "&Report…",
            lambda h: h.signoff.report(),
            key="Ctrl+P",
            icon="report",
            hint="Arrange, preview and issue",
            places=(Place.TOOLBAR_REPORT,),
        ),
        CaseRow(ActionId.REPORTS, Group.SIGNOFF, "Iss&ued reports…", lambda h: h.signoff.show_issued()),
        CaseRow(
            ActionId.EXPORT_ORIGINALS,
            Group.EXPORT,
            "&Export the originals…",
            lambda h: h.exports.export_originals(),
            icon="export",
        ),
        CaseRow(
            ActionId.EXPORT_RESULTS,
            Group.EXPORT,
            "Export the resu&lts as CSV…",
            lambda h: h.exports.export_results(),
        ),
        CaseRow(
            ActionId.VERIFY, Group.EXPORT, "Veri&fy the case", lambda h: h.monitor.verify(), icon="verify"
        ),
        CaseRow(
            ActionId.LOCK,
            Group.EXPORT,
            "Loc&k the case…",
            lambda h: h.locking.lock(),
            changes_case=True,
            current_text=lambda h: (
                "Change the passphrase…" if h.space.case.store.locked else "Loc&k the case…"
            ),
        ),
        # Edit
        CaseRow(
            ActionId.UNDO,
            Group.UNDO,
            "&Undo",
            lambda h: h.space.edits.undo(),
            key="Ctrl+Z",
            icon="undo",
            places=(Place.TOOLBAR_UNDO,),
            icon_only=True,
            changes_case=True,
            enabled=lambda h: bool(h.space.edits.to_undo),
            current_text=lambda h: _with_step("&Undo", h.space.edits.to_undo),
            hint_ending=lambda h: _step_hint(h.space.edits.to_undo),
        ),
        CaseRow(
            ActionId.REDO,
            Group.UNDO,
            "&Redo",
            lambda h: h.space.edits.redo(),
            key="Ctrl+Shift+Z",
            other_keys=("Ctrl+Y",),
            icon="redo",
            places=(Place.TOOLBAR_UNDO,),
            icon_only=True,
            changes_case=True,
            enabled=lambda h: bool(h.space.edits.to_redo),
            current_text=lambda h: _with_step("&Redo", h.space.edits.to_redo),
            hint_ending=lambda h: _step_hint(h.space.edits.to_redo),
        ),
        CaseRow(
            ActionId.WITHDRAW,
            Group.WITHDRAW,
            "&Withdraw",
            lambda h: h.bench.withdraw(),
            key="Delete",
            other_keys=("Backspace",),
            hint="Withdraw what is chosen",
            places=(Place.NOTEBOOK_MENU, Place.CHART_MENU),
            changes_case=True,
        ),
        CaseRow(
            ActionId.ESCAPE, Group.WITHDRAW, "&Stop drawing", lambda h: h.space.tools.escape(), key="Esc"
        ),
        CaseRow(
            ActionId.COPY,
            Group.COPY,
            "Co&py the result",
            lambda h: h.space.findings.copy(),
            key="Ctrl+Shift+C",
        ),
        # Only in a page's context menu
        CaseRow(
            ActionId.REWORD_MARK,
            None,
            "Change its words…",
            lambda h: h.space.tools.selector.reword(),
            places=(Place.MARK_MENU,),
            changes_case=True,
            visible=lambda h: h.space.tools.selector.can_reword,
        ),
        CaseRow(
            ActionId.DESCRIBE_CHOSEN_REGION,
            None,
            "Give it its own role…",
            lambda h: h.evidence.describe_region(),
            places=(Place.MARK_MENU,),
            changes_case=True,
            visible=lambda h: h.evidence.chosen_region() is not None,
        ),
        CaseRow(
            ActionId.WITHDRAW_MARK,
            None,
            "Withdraw",
            lambda h: h.space.tools.selector.withdraw(),
            places=(Place.MARK_MENU,),
            changes_case=True,
            visible=lambda h: h.space.tools.selector.chosen is not None,
            current_text=lambda h: f"Withdraw {escape_ampersands(h.space.tools.selector.chosen_name)}",
        ),
        CaseRow(
            ActionId.WITHDRAW_RULER,
            None,
            "Withdraw the ruler's scale",
            lambda h: h.bench.withdraw_ruler(),
            places=(Place.MARK_MENU,),
            changes_case=True,
            visible=lambda h: h.bench.ruler() is not None,
        ),
        # View
        CaseRow(
            ActionId.ZOOM_IN,
            Group.ZOOM,
            "Zoom &in",
            lambda h: h.view.zoom_in(),
            key="Ctrl++",
            other_keys=("Ctrl+=",),
        ),
        CaseRow(ActionId.ZOOM_OUT, Group.ZOOM, "Zoom &out", lambda h: h.view.zoom_out(), key="Ctrl+-"),
        CaseRow(
            ActionId.FIT,
            Group.ZOOM,
            "&Fit the pages",
            lambda h: h.space.desk.fit(),
            key="Ctrl+0",
            icon="fit",
            places=(Place.PAGE_MENU,),
        ),
        CaseRow(
            ActionId.ACTUAL_PIXELS,
            Group.ZOOM,
            "&Actual pixels",
            lambda h: h.view.show_actual_pixels(),
            key="Ctrl+1",
        ),
        CaseRow(
            ActionId.TURN_LEFT,
            Group.TURN,
            "Turn left",
            lambda h: h.view.turn_by(-QUARTER_TURN),
            key="Ctrl+[",
            icon="turn left",
            places=(Place.PAGE_MENU, Place.TURN_BUTTONS),
        ),
        CaseRow(
            ActionId.TURN_RIGHT,
            Group.TURN,
            "Turn right",
            lambda h: h.view.turn_by(QUARTER_TURN),
            key="Ctrl+]",
            icon="turn right",
            places=(Place.PAGE_MENU, Place.TURN_BUTTONS),
        ),
        CaseRow(
            ActionId.UPRIGHT,
            Group.TURN,
            "&Upright",
            lambda h: h.space.desk.active.view.set_turn(0),
            places=(Place.PAGE_MENU,),
        ),
        CaseRow(
            ActionId.PREVIOUS_PAGE,
            Group.PAGING,
            "&Previous page",
            lambda h: h.space.desk.active.turn_page(-1),
            key="PgUp",
            keys_need_page_focus=True,
        ),
        CaseRow(
            ActionId.NEXT_PAGE,
            Group.PAGING,
            "&Next page",
            lambda h: h.space.desk.active.turn_page(1),
            key="PgDown",
            keys_need_page_focus=True,
        ),
        CaseRow(
            ActionId.LINK,
            Group.LOOKING,
            "&Link",
            lambda h: h.view.toggle_link(),
            key="L",
            icon="link",
            hint="Both pages at one physical scale, moving together. Shift and drag moves one alone",
            places=(Place.TOOLBAR_BENCH,),
            checked=lambda h: h.space.desk.linked,
        ),
        CaseRow(
            ActionId.OVERLAY,
            Group.LOOKING,
            "O&verlay",
            lambda h: h.view.toggle_overlay(),
            key="O",
            icon="overlay",
            hint="Lay the right page over the left",
            places=(Place.TOOLBAR_BENCH,),
            checked=lambda h: h.space.left.overlay is not None,
        ),
        CaseRow(
            ActionId.LOUPE,
            Group.LOOKING,
            "Loup&e",
            lambda h: h.view.toggle_loupe(),
            key="Z",
            icon="loupe",
            hint="Enlarge what is under the pointer",
            places=(Place.TOOLBAR_BENCH,),
            checked=lambda h: h.space.left.view.loupe,
        ),
        CaseRow(
            ActionId.HIDE_MARKS,
            Group.LOOKING,
            "&Hide all marks",
            lambda h: h.view.toggle_marks(),
            key="H",
            checked=lambda h: h.space.left.bare,
        ),
        CaseRow(
            ActionId.ON_LEFT,
            Group.SIDES,
            "Show the item on the left",
            lambda h: h.view.show_item_in(h.space.left),
            key="1",
            places=(Place.ITEM_MENU,),
        ),
        CaseRow(
            ActionId.ON_RIGHT,
            Group.SIDES,
            "Show the item on the right",
            lambda h: h.view.show_item_in(h.space.right),
            key="2",
            places=(Place.ITEM_MENU,),
        ),
        CaseRow(
            ActionId.SWAP, Group.SIDES, "S&wap the pages", lambda h: h.space.desk.swap(), key="W", icon="swap"
        ),
        CaseRow(
            ActionId.STACKED,
            Group.SIDES,
            "One above the other",
            lambda h: h.view.toggle_stacked(),
            key="T",
            checked=lambda h: h.space.desk.stacked,
        ),
        CaseRow(
            ActionId.FINDINGS,
            Group.PANELS,
            "Findings",
            lambda h: h.space.show_tab(h.space.findings),
            key="F5",
        ),
        CaseRow(ActionId.LOOK, Group.PANELS, "Look", lambda h: h.space.show_tab(h.space.look_tab), key="F6"),
        CaseRow(
            ActionId.NOTEBOOK,
            Group.PANELS,
            "Notebook",
            lambda h: h.space.show_tab(h.space.notebook),
            key="F7",
        ),
        CaseRow(
            ActionId.CHART,
            Group.PANELS,
            "&Chart",
            lambda h: h.space.toggle_panel(h.space.chart),
            key="F8",
            icon="chart",
            hint="Show the comparison chart",
            places=(Place.TOOLBAR_BENCH,),
            checked=lambda h: not h.space.chart.isHidden(),
        ),
        CaseRow(
            ActionId.ITEMS,
            Group.PANELS,
            "List of items",
            lambda h: h.space.toggle_panel(h.space.items),
            key="F9",
            checked=lambda h: not h.space.items.isHidden(),
        ),
        CaseRow(
            ActionId.SIDE_PANEL,
            Group.PANELS,
            "Side panel",
            lambda h: h.space.toggle_panel(h.space.tabs),
            key="F10",
            checked=lambda h: not h.space.tabs.isHidden(),
        ),
        # Tools
        _tool(
            ActionId.SELECT,
            Group.SELECT_TOOL,
            "Select",
            Tool.SELECT,
            "V",
            "drag to move the page; click a mark to adjust it",
            changes_case=False,
        ),
        _tool(
            ActionId.COLLECT,
            Group.REGION_TOOLS,
            "Collect",
            Tool.COLLECT,
            "C",
            "click a word, or drag over a letter, for the chart",
        ),
        _tool(
            ActionId.REGION,
            Group.REGION_TOOLS,
            "Region",
            Tool.REGION,
            "R",
            "drag over the part that should stand for the item",
        ),
        _tool(
            ActionId.EXCLUDE,
            Group.REGION_TOOLS,
            "Leave out",
            Tool.EXCLUDE,
            "X",
            "drag over anything that must not be analysed",
        ),
        _tool(
            ActionId.HANDWRITING,
            Group.REGION_TOOLS,
            "Handwriting",
            Tool.HANDWRITING,
            "M",
            "drag over handwriting that the survey has set aside",
        ),
        _tool(
            ActionId.INK,
            Group.REGION_TOOLS,
            "Pick an ink",
            Tool.INK,
            "I",
            "click a stroke, to compare only the sample's ink of that colour",
        ),
        _tool(
            ActionId.DISTANCE,
            Group.MEASURING_TOOLS,
            "Distance",
            Tool.DISTANCE,
            "D",
            "drag, or click both ends",
            changes_case=False,
        ),
        _tool(
            ActionId.ANGLE,
            Group.MEASURING_TOOLS,
            "Angle",
            Tool.ANGLE,
            "G",
            "click one end, the vertex and the other end",
            changes_case=False,
        ),
        _tool(
            ActionId.SLANT,
            Group.MEASURING_TOOLS,
            "Slant",
            Tool.SLANT,
            "S",
            "level the baseline, then drag along a stroke",
            changes_case=False,
        ),
        _tool(
            ActionId.SCALE,
            Group.MEASURING_TOOLS,
            "Scale",
            Tool.SCALE,
            "U",
            "drag along a known length of a ruler in the picture",
        ),
        _tool(ActionId.BOX, Group.MARKING_TOOLS, "Box", Tool.BOX, "B", "drag over something to point out"),
        _tool(
            ActionId.ARROW, Group.MARKING_TOOLS, "Arrow", Tool.ARROW, "A", "drag from the tail to the head"
        ),
        _tool(ActionId.FREEHAND, Group.MARKING_TOOLS, "Freehand", Tool.FREEHAND, "F", "drag to draw"),
        _tool(ActionId.NOTE, Group.MARKING_TOOLS, "Note", Tool.NOTE, "N", "click where the note belongs"),
        _tool(
            ActionId.LEVEL,
            Group.PLACING_TOOLS,
            "Level",
            Tool.LEVEL,
            "E",
            "drag along a baseline to turn it level",
            changes_case=False,
            places=(Place.TURN_BUTTONS,),
        ),
        _tool(
            ActionId.ALIGN,
            Group.PLACING_TOOLS,
            "Align",
            Tool.ALIGN,
            "P",
            "click two points on each page, in the same order",
            changes_case=False,
            places=(Place.OVERLAY_BUTTONS,),
        ),
        CaseRow(
            ActionId.FIGURE,
            Group.FIGURE,
            "Save as &figure…",
            lambda h: h.bench.save_figure(),
            key="Ctrl+Shift+S",
            icon="figure",
            hint="Keep the view, with its filters and marks, for the report",
            places=(Place.TOOLBAR_BENCH, Place.PAGE_MENU),
            toolbar_text="Figure",
            changes_case=True,
        ),
        # Analyse
        *_comparers(analyzers.with_role("compare"), analyzers.comparer()),
        CaseRow(
            ActionId.COMPARE_QUESTIONED,
            Group.COMPARE,
            "Compare &questioned with questioned",
            lambda h: h.analysis.compare_questioned(analyzers.comparer() or ""),
            hint="Weigh each pair of questioned samples: one writer, or two?",
            places=(Place.COMPARE_DROPDOWN,),
            changes_case=True,
        ),
        CaseRow(
            ActionId.RANK,
            Group.COMPARE,
            "Ran&k writers…",
            lambda h: h.comparison.show_ranking(),
            key="Ctrl+K",
            icon="rank",
            places=(Place.COMPARE_DROPDOWN,),
        ),
        CaseRow(
            ActionId.CALIBRATION,
            Group.COMPARE,
            "Choose a &calibration…",
            lambda h: h.comparison.choose_calibration(),
            changes_case=True,
        ),
        CaseRow(
            ActionId.SURVEY,
            Group.SURVEY,
            "Show the sur&vey",
            lambda h: h.space.survey.show(not h.space.survey.shown),
            key="Y",
            hint="What the marks on each page are taken for, and which strokes are compared",
            places=(Place.COMPARE_DROPDOWN,),
            checked=lambda h: h.space.survey.shown,
        ),
        CaseRow(
            ActionId.WITHDRAW_INK,
            Group.SURVEY,
            "Use every &ink again",
            lambda h: h.comparison.withdraw_ink(),
            changes_case=True,
            enabled=lambda h: h.comparison.has_picked_ink(),
        ),
        CaseRow(
            ActionId.HANDS,
            Group.HANDS,
            "Group by &hand",
            lambda h: h.analysis.find_hands(),
            hint="Propose which pages, and which parts of pages, are by one hand",
            places=(Place.COMPARE_DROPDOWN,),
            changes_case=True,
        ),
        CaseRow(
            ActionId.SEPARATE_HANDS,
            Group.HANDS,
            "&Make the hands into samples…",
            lambda h: h.comparison.separate_hands(),
            hint="Change the proposed groups, and have each hand compared on its own",
            places=(Place.COMPARE_DROPDOWN,),
            changes_case=True,
        ),
        CaseRow(
            ActionId.ONE_HAND,
            Group.HANDS,
            "This sample is all by &one hand",
            lambda h: h.comparison.toggle_one_hand(),
            hint="Your statement, which overrules a comparison that finds several hands",
            places=(Place.ITEM_MENU,),
            changes_case=True,
            enabled=lambda h: h.comparison.can_state_one_hand(),
            checked=lambda h: h.comparison.is_one_hand(),
            current_text=lambda h: h.comparison.one_hand_words(),
        ),
        CaseRow(
            ActionId.SIMILAR,
            Group.SIMILAR,
            "Find &similar",
            lambda h: h.space.chart.find_similar(),
            key="Ctrl+G",
            icon="search",
            hint="Propose other instances from all the pages, for you to accept",
            places=(Place.CHART_BUTTONS,),
            changes_case=True,
            enabled=lambda h: h.space.chart.has_instances,
        ),
        CaseRow(
            ActionId.DISMISS_PROPOSALS,
            None,
            "Dismiss all",
            lambda h: h.space.chart.dismiss_all(),
            hint="Dismiss the remaining proposals",
            places=(Place.CHART_BUTTONS,),
            visible=lambda h: h.space.chart.has_proposals,
        ),
        CaseRow(
            ActionId.COMPARE_COLLECTED,
            None,
            "Compare",
            lambda h: h.analysis.run(h.space.chart.comparer()),
            icon="compare",
            hint="Weigh the collected instances: each questioned sample against each known writer",
            places=(Place.CHART_BUTTONS,),
            changes_case=True,
            visible=lambda h: bool(h.space.chart.comparer()),
            current_text=lambda h: _compare_word(h.space.chart.word),
        ),
        CaseRow(
            ActionId.READ,
            Group.READ,
            "Read",
            lambda h: h.analysis.read_left_page(),
            key="Ctrl+E",
            icon="read",
            hint="Find, read and solve what is on the left page",
            places=(Place.TOOLBAR_ANALYSE,),
            dropdown=Place.READ_DROPDOWN,
            changes_case=True,
        ),
        *(_reader(name, analyzer) for name, analyzer in analyzers.with_role("read").items()),
        CaseRow(
            ActionId.READ_ALL,
            Group.READ,
            "Read every page",
            lambda h: h.analysis.read_every_page(),
            places=(Place.READ_DROPDOWN,),
            changes_case=True,
        ),
        CaseRow(
            ActionId.OUTLINE,
            Group.READ,
            "Outline a missed grid…",
            lambda h: h.analysis.outline(),
            places=(Place.READ_DROPDOWN,),
            changes_case=True,
        ),
        CaseRow(
            ActionId.LIVE,
            Group.READ,
            "&Live…",
            Place.LIVE_SOURCES,
            key="Ctrl+L",
            icon="live",
            hint="Follow a puzzle from a camera or a video",
            places=(Place.TOOLBAR_ANALYSE,),
            changes_case=True,
        ),
        CaseRow(
            ActionId.FIRST_CAMERA,
            None,
            "Camera 1",
            lambda h: h.live.show_live("0"),
            places=(Place.LIVE_SOURCES,),
            changes_case=True,
        ),
        CaseRow(
            ActionId.SECOND_CAMERA,
            None,
            "Camera 2",
            lambda h: h.live.show_live("1"),
            places=(Place.LIVE_SOURCES,),
            changes_case=True,
        ),
        CaseRow(
            ActionId.VIDEO_FILE,
            None,
            "Video file…",
            lambda h: h.live.choose_video(),
            places=(Place.LIVE_SOURCES,),
            changes_case=True,
        ),
        # Help
        CaseRow(ActionId.KEYS, Group.HELP, "&Keyboard and mouse", lambda h: h.show_key_sheet(), key="F1"),
    ]


# Rows that come in families


def _theme(action_id: ActionId, name: str) -> WindowRow:
    return WindowRow(
        action_id,
        Group.THEMES,
        name,
        lambda _: themes.choose(name),
        checked=lambda _: themes.chosen() == name,
        choice=Choice.THEME,
    )


def _tool(
    action_id: ActionId,
    group: Group,
    text: str,
    tool: Tool,
    key: str,
    how_to_use: str,
    *,
    changes_case: bool = True,
    places: tuple[Place, ...] = (),
) -> CaseRow:
    hint = f"{text}: {how_to_use}"
    return CaseRow(
        action_id,
        group,
        text,
        lambda h: h.space.tools.take_up(tool, hint),
        key=key,
        icon=tool.name.lower(),
        hint=hint,
        places=places,
        changes_case=changes_case,
        checked=lambda h: h.space.tools.in_hand is tool,
        choice=Choice.TOOL,
    )


def _comparers(comparers: dict[str, "Analyzer"], default: str | None) -> list[CaseRow]:
    """The default has the button and the key. Those for any writing come before those for one word."""
    names = sorted(comparers, key=lambda name: (name != default, comparers[name].word))
    return [_comparer(name, comparers[name], is_default=name == default) for name in names]


def _comparer(name: str, analyzer: "Analyzer", is_default: bool) -> CaseRow:
    if analyzer.word:
        text = _compare_word(analyzer.word)
    elif is_default:
        text = "Compare"
    else:
        text = escape_ampersands(analyzer.title)
    row = CaseRow(
        AnalyzerActionId(name),
        Group.COMPARE,
        text,
        lambda h: h.analysis.run(name),
        icon="compare",
        hint=f"{analyzer.title}: each questioned sample against each known writer",
        places=(Place.COMPARE_DROPDOWN,),
        changes_case=True,
    )
    if is_default:
        return replace(row, key="Ctrl+R", places=(Place.TOOLBAR_ANALYSE,), dropdown=Place.COMPARE_DROPDOWN)
    return row


def _reader(name: str, analyzer: "Analyzer") -> CaseRow:
    return CaseRow(
        AnalyzerActionId(name),
        Group.READ,
        f"Read as {escape_ampersands(analyzer.title)}",
        lambda h: h.analysis.read_left_page(name),
        places=(Place.READ_DROPDOWN,),
        changes_case=True,
    )


# Words that change


def _compare_word(word: str) -> str:
    return f"Compare “{escape_ampersands(word)}”"


def _with_step(text: str, step: str) -> str:
    return f"{text}: {escape_ampersands(shorten(step))}" if step else text


def _step_hint(step: str) -> str:
    return f". The log keeps both entries.\n{step}".rstrip()
