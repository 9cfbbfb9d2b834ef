"""What passes between the host and the worker that makes a report."""

from dataclasses import dataclass

from inkcase.cases.contents import Design
from inkcase.cases.issued import Amendment


@dataclass(frozen=True)
class Order:
    design: Design
    amends: Amendment | None = None
    draft: bool = False


@dataclass(frozen=True)
class Made:
    identifier: str
    number: int  # among the case's reports, from 1
    pdf: bytes
