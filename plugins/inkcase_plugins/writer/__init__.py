"""Writer comparison, for any text and for the word "and"."""

from inkcase.sdk import Analyzer

ANY_TEXT = Analyzer("Writer comparison", "compare", "inkcase_plugins.writer.any_text:AnyText", "1")
WORD_AND = Analyzer(
    "Writer comparison of “and”", "compare", "inkcase_plugins.writer.word_and:WordAnd", "1", word="and"
)
