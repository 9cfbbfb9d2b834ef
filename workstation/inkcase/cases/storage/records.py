"""What people enter in a case. Each change is a new row, so the history stays whole."""

from dataclasses import dataclass
from typing import ClassVar, Literal, get_args

from inkcase.ink.colour import Colour
from inkcase.sdk import InkcaseError, Region, Settings
from inkcase.sdk.calibration import Calibration
from inkcase.sdk.serialization import to_json_value

Role = Literal["questioned", "known", "other"]
ROLES: tuple[Role, ...] = get_args(Role)
Form = Literal["not stated", "original", "copy", "fax", "photo"]
FORMS: tuple[Form, ...] = get_args(Form)
# These are in users' cases, so none is ever changed or removed.
StoredName = Literal[
    "annotation",
    "chosencalibration",
    "custody",
    "description",
    "design",
    "details",
    "excerpt",
    "onehand",
    "opinion",
    "pickedink",
    "rerun",
    "review",
    "savedfigure",
    "scale",
    "selection",
]
STORED_NAMES: tuple[StoredName, ...] = get_args(StoredName)


class Record:
    """A kind of record is a frozen dataclass derived from this. Its stored name and its fields' names are
    part of the case format, and a field that is added later needs a default."""

    stored_name: ClassVar[StoredName]


@dataclass(frozen=True)
class Details(Record):
    stored_name = "details"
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
class Description(Record):
    """Of a sample; its key is its item's id, or its excerpt's key."""

    stored_name = "description"
    label: str
    role: Role
    writer: str = ""
    form: Form = "not stated"
    description: str = ""
    signature: bool = False  # it goes only to the comparers that accept signatures
    withdrawn: bool = False

    @property
    def role_words(self) -> str:
        """Such as "known: A (withdrawn)"."""
        role = f"{self.role}: {self.writer}" if self.writer else self.role
        return f"{role} (withdrawn)" if self.withdrawn else role


@dataclass(frozen=True)
class Excerpt(Record):
    """Pages of an item, or a region of one page, with a Description of their own under the same key."""

    stored_name = "excerpt"
    item_id: int
    page_ids: tuple[int, ...]
    region: Region | None = None


@dataclass(frozen=True)
class Selection(Record):
    """A region of a page that stands for it, is left out of it, holds one instance of a word, or holds
    running handwriting whatever a survey takes it for."""

    stored_name = "selection"
    page_id: int
    region: Region
    exclude: bool = False
    word: str = ""
    handwritten: bool = False

    @property
    def overrules(self) -> bool:
        """It says what its ink is, and does not stand for its sample."""
        return self.exclude or self.handwritten


@dataclass(frozen=True)
class PickedInk(Record):
    """The only ink of a sample that comparers are shown. Its key is the sample's."""

    stored_name = "pickedink"
    colour: Colour


@dataclass(frozen=True)
class OneHand(Record):
    """The examiner states that these samples are all by one hand. `evidence.one_hand` makes its key."""

    stored_name = "onehand"
    subject: str  # as the log names it, such as "Q1"
    samples: tuple[str, ...]  # their keys
    page_ids: tuple[int, ...]  # their pages at the time
    cut_out: tuple[str, ...]  # the keys of the regions of those pages that were then other samples


@dataclass(frozen=True)
class ChosenCalibration(Record):
    """A laboratory's calibration, copied into the case; its key is the analyzer's name."""

    stored_name = "chosencalibration"
    calibration: Calibration
    models: dict[str, str]  # those that it was fitted to

    def settings(self, models: dict[str, str]) -> Settings:
        """The settings that make an analyzer with these models use it."""
        if models != self.models:
            raise self.misfit()
        return {"calibration": to_json_value(self.calibration)}

    def misfit(self) -> InkcaseError:
        return InkcaseError(
            f"The calibration “{self.calibration.name}” was fitted to another analyzer or another "
            "version of its models. Run “inkcase calibrate” again under a new name, or use the shipped one."
        )


@dataclass(frozen=True)
class Rerun(Record):
    """How a run came out when it was worked again; its key is the run's id."""

    stored_name = "rerun"
    verdict: Literal[
        "reproduces", "does not reproduce", "was made by an earlier method", "could not be rerun"
    ]
    remarks: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join((f"{self.verdict}.", *self.remarks))
