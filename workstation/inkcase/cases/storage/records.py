"""What people enter in a case. Each change is a new row, so the history stays whole."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

from inkcase.sdk import InkcaseError, Region
from inkcase.sdk.calibration import Calibration
from inkcase.sdk.serialization import to_json_value

Role = Literal["questioned", "known", "other"]
ROLES: tuple[Role, ...] = get_args(Role)
FORMS = ("not stated", "original", "copy", "fax", "photo")


@dataclass(frozen=True)
class Details:
    title: str
    examiner: str
    number: str = ""
    client: str = ""
    laboratory: str = ""
    question: str = ""
    received: str = ""
    first_proposition: str = "The known writer wrote the questioned writing."
    second_proposition: str = "Someone else in the reference population wrote the questioned writing."

    def checked(self) -> "Details":
        if not (self.title.strip() and self.examiner.strip()):
            raise InkcaseError("A case needs a title and an examiner.")
        first, second = (
            text.casefold().split() for text in (self.first_proposition, self.second_proposition)
        )
        if not (first and second) or first == second:
            raise InkcaseError("A case needs two different propositions.")
        return self


@dataclass(frozen=True)
class Description:
    """Of an item; its key is the item's id."""

    label: str
    role: Role
    writer: str = ""
    form: str = FORMS[0]
    description: str = ""
    signature: bool = False  # no comparer of handwriting is validated for signatures
    withdrawn: bool = False


@dataclass(frozen=True)
class Selection:
    """A region of a page that stands for it, or is left out of it, or holds one instance of a word."""

    page_id: int
    region: Region
    exclude: bool = False
    word: str = ""


@dataclass(frozen=True)
class ChosenCalibration:
    """A laboratory's calibration, copied into the case; its key is the analyzer's name."""

    calibration: Calibration
    models: dict[str, str]  # those that it was fitted to

    def settings(self, models: dict[str, str]) -> dict[str, Any]:
        """The settings that make an analyzer with these models use it."""
        if models != self.models:
            raise self.misfit()
        return {"calibration": to_json_value(self.calibration)}

    def misfit(self) -> InkcaseError:
        return InkcaseError(
            f"The calibration “{self.calibration.name}” was fitted to another analyzer or another "
            "version of its models. Run “inkcase calibrate” again."
        )


@dataclass(frozen=True)
class Rerun:
    """How a run came out when it was worked again; its key is the run's id."""

    verdict: Literal["reproduces", "does not reproduce", "could not be rerun"]
    remarks: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join((f"{self.verdict}.", *self.remarks))


def stored_name(kind: type) -> str:
    """A kind's name is part of the case format, so it never changes, and its new fields need defaults."""
    return kind.__name__.lower()
