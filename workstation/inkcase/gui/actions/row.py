"""What a row of the table of actions says, and the places that it can name."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from typing import Generic, Protocol, TypeVar

from inkcase.gui.actions.ids import ActionId, AnalyzerActionId

Target = TypeVar("Target")  # what an action's functions are given


class CaseOpener(Protocol):
    """What the File menu needs of the main window."""

    @property
    def has_case(self) -> bool: ...
    def new_case(self) -> None: ...
    def browse_for_case(self) -> None: ...
    def close_case(self) -> None: ...
    def close(self) -> bool: ...


class Menu(Enum):
    """The menu bar, from left to right."""

    FILE = "&File"
    CASE = "&Case"
    EDIT = "&Edit"
    VIEW = "&View"
    TOOLS = "&Tools"
    ANALYSE = "&Analyse"
    HELP = "&Help"


class Group(Enum):
    """A run of a menu's entries, between separators. `MENU_GROUPS` puts each in its menu."""

    CASES = auto()
    THEMES = auto()
    QUIT = auto()
    IMPORT = auto()
    RECORDS = auto()
    SIGNOFF = auto()
    EXPORT = auto()
    UNDO = auto()
    WITHDRAW = auto()
    COPY = auto()
    ZOOM = auto()
    TURN = auto()
    PAGING = auto()
    LOOKING = auto()
    SIDES = auto()
    PANELS = auto()
    SELECT_TOOL = auto()
    REGION_TOOLS = auto()
    MEASURING_TOOLS = auto()
    MARKING_TOOLS = auto()
    PLACING_TOOLS = auto()
    FIGURE = auto()
    COMPARE = auto()
    SURVEY = auto()
    HANDS = auto()
    SIMILAR = auto()
    READ = auto()
    HELP = auto()


TOOL_GROUPS = (
    Group.SELECT_TOOL,
    Group.REGION_TOOLS,
    Group.MEASURING_TOOLS,
    Group.MARKING_TOOLS,
    Group.PLACING_TOOLS,
)  # these make up the tool palette too
MENU_GROUPS = {
    Menu.FILE: (Group.CASES, Group.THEMES, Group.QUIT),
    Menu.CASE: (Group.IMPORT, Group.RECORDS, Group.SIGNOFF, Group.EXPORT),
    Menu.EDIT: (Group.UNDO, Group.WITHDRAW, Group.COPY),
    Menu.VIEW: (Group.ZOOM, Group.TURN, Group.PAGING, Group.LOOKING, Group.SIDES, Group.PANELS),
    Menu.TOOLS: (*TOOL_GROUPS, Group.FIGURE),
    Menu.ANALYSE: (Group.COMPARE, Group.SURVEY, Group.HANDS, Group.SIMILAR, Group.READ),
    Menu.HELP: (Group.HELP,),
}
SUBMENUS = {Group.THEMES: "&Theme"}


class Place(Enum):
    """Where an action appears besides the menu bar. Within a place, the order is the table's."""

    WELCOME = auto()
    TOOLBAR_IMPORT = auto()
    TOOLBAR_ANALYSE = auto()
    TOOLBAR_UNDO = auto()
    TOOLBAR_BENCH = auto()
    TOOLBAR_REPORT = auto()
    COMPARE_DROPDOWN = auto()
    READ_DROPDOWN = auto()
    LIVE_SOURCES = auto()
    ITEM_MENU = auto()  # the context menu of the list of items
    MARK_MENU = auto()  # the top of a page's context menu, for what is under the pointer
    PAGE_MENU = auto()  # the rest of it
    NOTEBOOK_MENU = auto()
    CHART_MENU = auto()
    CHART_BUTTONS = auto()
    TURN_BUTTONS = auto()  # in the Look tab
    OVERLAY_BUTTONS = auto()  # in the Look tab


TOOLBAR_PLACES = (
    Place.TOOLBAR_IMPORT,
    Place.TOOLBAR_ANALYSE,
    Place.TOOLBAR_UNDO,
    Place.TOOLBAR_BENCH,
    Place.TOOLBAR_REPORT,
)


class Choice(Enum):
    """A set of actions of which exactly one is checked."""

    THEME = auto()
    TOOL = auto()


@dataclass(frozen=True)
class Row(Generic[Target]):
    """One action. The functions that give its state are asked again whenever that may have changed."""

    id: ActionId | AnalyzerActionId
    group: Group | None  # None: it is not in the menu bar, but only in its places
    text: str  # "&" marks the accelerator
    does: Callable[[Target], object] | Place  # a place: pop up a menu of that place's actions
    _: KW_ONLY
    key: str = ""
    other_keys: tuple[str, ...] = ()  # they work too, but are not shown
    keys_need_page_focus: bool = False  # for keys that lists keep for themselves
    icon: str = ""  # a name in the resources' icons
    hint: str = ""  # the tooltip, if it says more than the text
    places: tuple[Place, ...] = ()
    toolbar_text: str = ""  # if it is shorter than the text
    icon_only: bool = False  # in the toolbar
    dropdown: Place | None = None  # the menu beside its toolbar button
    changes_case: bool = False  # if so, it is disabled in a read-only case
    enabled: Callable[[Target], bool] | None = None
    visible: Callable[[Target], bool] | None = None
    checked: Callable[[Target], bool] | None = None  # makes it a switch
    choice: Choice | None = None
    current_text: Callable[[Target], str] | None = None  # replaces the text
    hint_ending: Callable[[Target], str] | None = None  # follows the hint and the key
