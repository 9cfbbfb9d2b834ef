"""Dataclasses to JSON values and back, checked against their annotations."""

import json
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")


class InvalidValue(ValueError):
    """A JSON value does not fit the type that it is read as. The message says where."""


def _from_numpy(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise InvalidValue(f"JSON cannot hold a {type(value).__name__}")
    return value.tolist()


def to_json_value(value: Any) -> Any:
    """Dataclasses become dictionaries, bytes become Base64, and NumPy's values become Python's."""
    return msgspec.to_builtins(value, enc_hook=_from_numpy)


def to_json(value: Any) -> str:
    """Compact JSON, as a case stores it."""
    return json.dumps(to_json_value(value), ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def _refuse_unknown_fields(stored: Any, built: Any) -> None:
    """msgspec passes over a field that a dataclass lacks, which would silently change a record's meaning."""
    if known := getattr(built, "__dataclass_fields__", None):
        for name, part in stored.items():
            if name not in known:
                raise InvalidValue(f"Unknown field `{name}`")
            if isinstance(part, dict | list | tuple):
                _refuse_unknown_fields(part, getattr(built, name))
    elif isinstance(built, tuple) and built and isinstance(stored[0], dict):
        for stored_part, built_part in zip(stored, built, strict=True):
            _refuse_unknown_fields(stored_part, built_part)


def from_json_value(kind: type[T], value: Any) -> T:
    """Raises InvalidValue for a wrong type, a value outside a Literal, or a missing or unknown field."""
    try:
        built = msgspec.convert(value, kind, strict=False)  # not strict, so that 3.0 is a whole number
    except msgspec.ValidationError as error:
        raise InvalidValue(str(error)) from None
    _refuse_unknown_fields(value, built)
    return built
