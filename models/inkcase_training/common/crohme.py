"""CROHME's training expressions: pen strokes, with every symbol segmented and placed in a LaTeX line."""

import re
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

Strokes = list[NDArray[np.float32]]  # each (n, 2), x then y
Token = tuple[str, int]  # with the number of its symbol; -1 for the tokens of layout
_INK, _ID = "{http://www.w3.org/2003/InkML}", "{http://www.w3.org/XML/1998/namespace}id"
_SCRIPTS = {"msup": "^", "msub": "_", "msubsup": "_^", "munder": "_", "munderover": "_^"}


@dataclass(frozen=True)
class Expression:
    file: str
    writer: str
    labels: list[str]
    strokes: list[Strokes]
    tokens: list[Token]


def braced(tokens: list[Token], marks: str = "{}") -> list[Token]:
    return [(marks[0], -1), *tokens, (marks[1], -1)]


def _tokens(node: ElementTree.Element, numbers: dict[str, int], labels: list[str]) -> list[Token]:
    tag, own = node.tag.rpartition("}")[2], numbers.get(node.get(_ID, ""), -1)
    parts = [_tokens(child, numbers, labels) for child in node]
    if tag in _SCRIPTS:
        scripts = zip(_SCRIPTS[tag], parts[1:], strict=False)
        return parts[0] + [token for mark, part in scripts for token in [(mark, -1), *braced(part)]]
    if tag == "mfrac":
        labels[own] = r"\frac"
        return [(r"\frac", own), *braced(parts[0]), *braced(parts[1])]
    if tag == "mroot":
        return [(r"\sqrt", own), *braced(parts[1], "[]"), *braced(parts[0])]
    within = [token for part in parts for token in part]
    if tag == "msqrt":
        return [(r"\sqrt", own), *braced(within)]
    return within if own < 0 else [(labels[own], own)]


def _expression(name: str, ink: ElementTree.Element) -> Expression | None:
    traces = {
        trace.get("id"): np.array([p.split()[:2] for p in (trace.text or "").split(",") if p.strip()], "f4")
        for trace in ink.iter(f"{_INK}trace")
    }
    labels, strokes, numbers = list[str](), [], {}
    for group in ink.iterfind(f"{_INK}traceGroup/{_INK}traceGroup"):
        own = [traces.get(view.get("traceDataRef")) for view in group.iter(f"{_INK}traceView")]
        link = group.find(f"{_INK}annotationXML")
        if link is None or not own or any(stroke is None or not len(stroke) for stroke in own):
            return None
        numbers[link.get("href", "")] = len(labels)
        labels.append(group.findtext(f"{_INK}annotation", "").strip())
        strokes.append([stroke for stroke in own if stroke is not None])
    layout = ink.find(f"{_INK}annotationXML")
    tokens = [] if layout is None else _tokens(layout, numbers, labels)
    if not labels or sorted(number for _, number in tokens if number >= 0) != list(range(len(labels))):
        return None
    writer = ink.findtext(f"{_INK}annotation[@type='writer']") or re.sub(r"-\d+\.inkml$", "", name)
    return Expression(name, writer, labels, strokes, tokens)


def expressions(data: Path) -> Iterator[Expression]:
    """All but the few whose files are malformed or whose symbols and layout disagree."""
    with tarfile.open(data / "equations" / "crohme-train-inkml.tar.xz") as archive:
        for member in archive:
            if file := archive.extractfile(member):
                try:
                    found = _expression(member.name, ElementTree.parse(file).getroot())
                except (ElementTree.ParseError, IndexError):
                    continue
                if found:
                    yield found
