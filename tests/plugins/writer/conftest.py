import pytest

from inkcase_plugins.writer.any_text import AnyText
from inkcase_plugins.writer.word.word_and import WordAnd


@pytest.fixture(scope="session")
def text():
    return AnyText()


@pytest.fixture(scope="session")
def words():
    return WordAnd()
