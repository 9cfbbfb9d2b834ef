"""Writer comparison, for any text and for the word "and"."""

from functools import partial

from inkcase.sdk import SAME_WRITER, Analyzer

_writer_comparer = partial(
    Analyzer, role="compare", accepts=("handwriting",), propositions=SAME_WRITER, diagnostics=("families",)
)
ANY_TEXT = _writer_comparer(
    "Writer comparison", engine="inkcase_plugins.writer.any_text:AnyText", version="1"
)
WORD_AND = _writer_comparer(
    "Writer comparison of “and”",
    engine="inkcase_plugins.writer.word.word_and:WordAnd",
    version="1",
    word="and",
)
