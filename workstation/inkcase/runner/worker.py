"""The worker process: reads (function, arguments), calls it, and sends back what it yields."""

import logging
import os
import pickle
import queue
import sys
import threading
from typing import IO, Any

from inkcase import logs
from inkcase.sdk import InkcaseError, Task

_log = logging.getLogger("inkcase.runner.worker")


def _listen(requests: IO[bytes], inbox: "queue.SimpleQueue[Any]") -> None:
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        os._exit(0)  # the host has gone, so stop even in the middle of a job


def main() -> None:
    logs.configure()
    # The pipes are moved aside so that a plugin's print() or input() cannot disturb them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)

    def send(kind: str, value: Any) -> None:
        replies.write(pickle.dumps((kind, value), pickle.HIGHEST_PROTOCOL))
        replies.flush()

    sys.path[:] = pickle.load(requests)
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    task = Task(lambda *progress: send("progress", progress))
    while True:
        request = inbox.get()
        try:
            function, arguments = pickle.loads(request)
            _log.debug("Starting %s.%s", function.__module__, function.__qualname__)
            for value in function(task, *arguments):
                send("value", value)
            send("done", None)
        except InkcaseError as error:
            _log.debug("The job was refused", exc_info=True)
            send("error", error)
        except Exception as error:
            _log.exception("The job failed")
            cause = " ".join(str(error).split())
            send("error", InkcaseError(f"The analysis failed: {type(error).__name__}: {cause}"))


if __name__ == "__main__":
    main()
