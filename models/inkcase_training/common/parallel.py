"""Spreads synthesis and feature extraction over the processor's cores.

Workers are forked, so they share the caller's pictures without copying them. That needs Linux or macOS.
"""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

import cv2

A = TypeVar("A")
B = TypeVar("B")
AHEAD = 4  # jobs waiting for each worker
_function: Callable[[Any], Any]


def _begin(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    cv2.setNumThreads(1)


def _call(argument: Any) -> Any:
    return _function(argument)


class Workers:
    """Processes that run one function. Make them before a network, whose threads do not survive a fork."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._count = os.cpu_count() or 1
        cv2.setNumThreads(1)
        self._pool = multiprocessing.get_context("fork").Pool(self._count, _begin, (function,))

    def results(self, arguments: Iterable[Any]) -> Iterator[Any]:
        """The function's results in order. Only a few are worked out before they are asked for."""
        jobs = (self._pool.apply_async(_call, (argument,)) for argument in arguments)
        waiting = deque(islice(jobs, AHEAD * self._count))
        while waiting:
            waiting.extend(islice(jobs, 1))
            yield waiting.popleft().get()

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.terminate()


def each(function: Callable[[A], B], arguments: Iterable[A]) -> list[B]:
    with Workers(function) as workers:
        return list(workers.results(arguments))
