"""Locking the case. The window then opens the encrypted file in its place."""

from inkcase.cases.storage import locking
from inkcase.cases.storage.store import Store
from inkcase.gui.dialogs.passphrases import lock_form
from inkcase.gui.panels.workspace import Workspace


class LockHandlers:
    def __init__(self, space: Workspace) -> None:
        self._space, self._store = space, space.case.store

    def lock(self, waiting: object = None) -> None:
        """`waiting` is an import to carry on with afterwards."""

        def lock(passphrase: str) -> None:
            locked: Store = locking.lock(self._store, passphrase)
            self._space.relocked.emit(locked, waiting)

        form = lock_form(self._space, self._store.locked, lock)
        form.lane = self._space.lane  # after any job that is writing to the case
        form.open()
