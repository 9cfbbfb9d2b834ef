"""The kinds of marks that the survey tells apart."""

from enum import IntEnum


class Kind(IntEnum):
    """The values are the survey network's output channels."""

    LATIN = 0
    GREEK = 1
    ARABIC = 2
    CAPITALS = 3
    OTHER_SCRIPT = 4
    SIGNATURE = 5
    NUMERALS = 6
    PRINT = 7
    RULING = 8
    STAMP = 9
    PATTERN = 10
    SHOW_THROUGH = 11
    BLANK = 12


RUNNING = (Kind.LATIN, Kind.GREEK, Kind.ARABIC, Kind.CAPITALS, Kind.OTHER_SCRIPT)  # running handwriting
WRITTEN = (*RUNNING, Kind.SIGNATURE, Kind.NUMERALS, Kind.PRINT)  # the rest belong to the paper
TITLES = {
    Kind.LATIN: "Latin handwriting",
    Kind.GREEK: "Greek handwriting",
    Kind.ARABIC: "Arabic handwriting",
    Kind.CAPITALS: "block capitals",
    Kind.OTHER_SCRIPT: "handwriting in another script",
    Kind.SIGNATURE: "a signature",
    Kind.NUMERALS: "numerals or maths",
    Kind.PRINT: "print",
    Kind.RULING: "ruling, dots or boxes",
    Kind.STAMP: "a stamp",
    Kind.PATTERN: "a pattern or picture",
    Kind.SHOW_THROUGH: "show-through",
}
