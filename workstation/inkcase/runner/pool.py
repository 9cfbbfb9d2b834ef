"""Warm worker processes that can be killed."""

import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Self, TypeVar

from inkcase import logs
from inkcase.sdk import InkcaseError, Task

T = TypeVar("T")
R = TypeVar("R")
MOST_WORKERS = 4  # by default; each holds its own models
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")
# glibc would hand each page-sized array back to the system, and take it again a page fault at a time.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": "33000000", "MALLOC_TRIM_THRESHOLD_": "200000000"}


class _Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "inkcase.runner.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if logs.debugging() else subprocess.DEVNULL,
            env=os.environ | _ONE_THREAD | _KEEP_MEMORY,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.replies: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        self.send(sys.path)

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as replies, suppress(Exception):
            while True:
                self.replies.put(pickle.load(replies))
        self._process.kill()
        self.replies.put(("exit", self._process.wait()))

    def send(self, value: Any) -> None:
        assert self._process.stdin
        with suppress(OSError):  # a dead worker is noticed by its reply
            pickle.dump(value, self._process.stdin, pickle.HIGHEST_PROTOCOL)
            self._process.stdin.flush()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        assert self._process.stdin
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()


class Pool:
    """Runs jobs, which are generator functions taking a Task first. Workers start when first needed."""

    def __init__(self, size: int | None = None) -> None:
        self.size = size or min(os.cpu_count() or 1, MOST_WORKERS)
        self._idle: list[_Worker] = []
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().kill()

    def _take(self) -> _Worker:
        with self._lock:
            self._idle = [worker for worker in self._idle if worker.alive]
            return self._idle.pop() if self._idle else _Worker()

    def stream(
        self, job: Callable[..., Iterator[R]], *arguments: Any, task: Task, limit: float = 120
    ) -> Iterator[R]:
        """What the job yields. Its worker is killed on cancel, or after `limit` seconds of silence."""
        task.check()
        worker, reusable = self._take(), False
        try:
            worker.send(pickle.dumps((job, arguments), pickle.HIGHEST_PROTOCOL))
            heard = time.monotonic()
            while True:
                task.check()
                try:
                    kind, value = worker.replies.get(timeout=0.05)
                except queue.Empty:
                    if time.monotonic() - heard > limit:
                        raise InkcaseError(f"Stopped at its time limit of {limit:g} seconds.") from None
                    continue
                reusable = kind in ("done", "error")
                match kind:
                    case "progress":
                        task.progress(*value)
                    case "value":
                        yield value
                    case "done":
                        return
                    case "error":
                        raise value
                    case _:
                        raise InkcaseError(f"Its process ended unexpectedly (exit status {value}).")
                heard = time.monotonic()
        finally:
            if reusable:
                with self._lock:
                    self._idle.append(worker)
            else:
                worker.kill()

    def call(self, job: Callable[..., Iterator[R]], *arguments: Any, task: Task, limit: float = 120) -> R:
        """The one value that the job yields."""
        (value,) = self.stream(job, *arguments, task=task, limit=limit)
        return value

    def map(self, work: Callable[[T], R], inputs: Iterable[T], task: Task) -> Iterator[R]:
        """`work` for each input, as many at once as there are workers; results in input order."""
        running: deque[Future[R]] = deque()
        with ThreadPoolExecutor(self.size) as threads:
            try:
                for value in inputs:
                    running.append(threads.submit(work, value))
                    if len(running) > 2 * self.size:
                        yield running.popleft().result()
                while running:
                    yield running.popleft().result()
            except KeyboardInterrupt:
                task.stop.set()
                raise
            finally:
                threads.shutdown(cancel_futures=True)
