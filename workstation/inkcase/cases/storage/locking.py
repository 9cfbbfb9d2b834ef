"""Encrypts a case, or changes its passphrase."""

import os
import shutil
from contextlib import ExitStack

from inkcase.cases.storage.keys import Key
from inkcase.cases.storage.store import Store, Unusable
from inkcase.files.staging import staged_file
from inkcase.sdk import InkcaseError

CANNOT_RECOVER = "A forgotten passphrase cannot be recovered, and nor can the case."


def lock(store: Store, passphrase: str) -> Store:
    """Puts an encrypted copy in the file's place, and returns that. Only encrypted bytes are written, and
    until the copy is whole the case stays as it was."""
    key, path = Key.new(passphrase), store.path.resolve()
    store.check_writable()
    with staged_file(path) as stage, ExitStack() as other_writers_wait:
        other_writers_wait.enter_context(store.writing(""))
        try:
            store.copy_to(stage.path, key)
        except Unusable as error:
            raise Unusable(
                f"{error} The case is as it was. Locking needs room for a second copy of it."
            ) from error
        copy = Store(stage.path, key)
        if copy.last_entry() != store.last_entry():
            raise InkcaseError(f"{path.name} was not locked: the encrypted copy could not be read back.")
        shutil.copymode(path, stage.path)
        stage.sync()
        if os.name == "nt":  # Windows cannot replace a file that is open, here or in a writer that waits
            other_writers_wait.close()
        stage.publish(replace=True)
    return Store(store.path, key)
