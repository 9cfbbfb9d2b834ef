"""Dataclasses to JSON values and back, by their annotations."""

import base64
import dataclasses
import types
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

T = TypeVar("T")


def to_json_value(value: Any) -> Any:
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, list | tuple):
        return [to_json_value(part) for part in value]
    if isinstance(value, dict):
        return {key: to_json_value(part) for key, part in value.items()}
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if dataclasses.is_dataclass(value):
        return {field.name: to_json_value(getattr(value, field.name)) for field in dataclasses.fields(value)}
    return value.tolist()  # NumPy's numbers and arrays


@cache
def _builder(hint: Any) -> Callable[[Any], Any]:
    origin, arguments = get_origin(hint), get_args(hint)
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        parts = {name: _builder(part) for name, part in get_type_hints(hint).items()}
        return lambda plain: hint(**{name: parts[name](part) for name, part in plain.items()})
    if origin in (types.UnionType, Union):  # always `X | None`
        present = _builder(arguments[0])
        return lambda plain: None if plain is None else present(plain)
    if origin is tuple and arguments[-1] is Ellipsis:
        each = _builder(arguments[0])
        return lambda plain: tuple(map(each, plain))
    if origin is tuple:
        return tuple
    return base64.b64decode if hint is bytes else lambda plain: plain


def from_json_value(kind: type[T], plain: Any) -> T:
    hint: Any = kind
    return _builder(hint)(plain)
