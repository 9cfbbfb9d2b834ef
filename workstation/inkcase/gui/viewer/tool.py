"""The names of the tools, apart from `tools` so that the first window can import them."""

from enum import Enum, auto


class Tool(Enum):
    SELECT = auto()
    COLLECT = auto()
    REGION = auto()
    EXCLUDE = auto()
    HANDWRITING = auto()
    INK = auto()
    DISTANCE = auto()
    ANGLE = auto()
    SLANT = auto()
    SCALE = auto()
    BOX = auto()
    ARROW = auto()
    FREEHAND = auto()
    NOTE = auto()
    LEVEL = auto()
    ALIGN = auto()
