"""From a locked case's passphrase to the key that SQLCipher takes."""

import hashlib
import secrets
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from inkcase.files import LOCKED_MARK
from inkcase.sdk import InkcaseError

# SQLCipher 4's own derivation, so that its tools open a case with the same passphrase. It is done here,
# once, because SQLCipher would repeat it for each transaction's connection.
ITERATIONS, KEY_BYTES, SALT_BYTES = 256_000, 32, 16


class NeedsPassphrase(InkcaseError):
    """The case is locked, and its passphrase was missing or wrong."""


@dataclass(frozen=True)
class Key:
    """Lives only in memory, and in the pipe to the worker that makes a report."""

    literal: str = field(repr=False)  # SQLCipher's raw key followed by the salt: x'…'

    @classmethod
    def derived(cls, passphrase: str, salt: bytes) -> "Key":
        # Keyboards differ in how they store an accent.
        typed = unicodedata.normalize("NFC", passphrase).encode(errors="surrogateescape")
        key = hashlib.pbkdf2_hmac("sha512", typed, salt, ITERATIONS, KEY_BYTES)
        return cls(f"x'{key.hex()}{salt.hex()}'")

    @classmethod
    def new(cls, passphrase: str) -> "Key":
        """The salt is the start of the file, and begins with a mark by which a locked case is known."""
        if not passphrase.strip():
            raise InkcaseError("The passphrase cannot be empty.")
        return cls.derived(passphrase, LOCKED_MARK + secrets.token_bytes(SALT_BYTES - len(LOCKED_MARK)))


def salt_of(path: Path) -> bytes | None:
    """None if the file is not a locked case."""
    with path.open("rb") as file:
        salt = file.read(SALT_BYTES)
    return salt if salt.startswith(LOCKED_MARK) and len(salt) == SALT_BYTES else None
