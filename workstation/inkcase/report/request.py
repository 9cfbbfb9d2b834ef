"""What passes between the host and the worker that makes a report."""

from dataclasses import dataclass

from inkcase.cases.signoff.issued import Amendment
from inkcase.cases.signoff.report_parts import Design


@dataclass(frozen=True)
class ReportRequest:
    design: Design
    amends: Amendment | None = None
    draft: bool = False


@dataclass(frozen=True)
class ComposedReport:
    identifier: str
    number: int  # among the case's reports, from 1
    pdf: bytes
