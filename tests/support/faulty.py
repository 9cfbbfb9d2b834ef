"""Analyzers that misbehave."""

import os
import time

import numpy as np

from inkcase.sdk import Analyzer, Finding

HANGS, EXITS, RAISES, CHATTERS, UNLOADABLE = (
    Analyzer(name, "compare", f"tests.support.faulty:{name}", "1", time_limit=3 if name == "Hangs" else 60)
    for name in ("Hangs", "Exits", "Raises", "Chatters", "Missing")
)


class Chatters:
    def models(self):
        return {}

    def describe(self, sample, task):
        print("noise on standard output")
        return {"width": np.array(sample.page.width)}

    def compare(self, questioned, known, settings, explain):
        return Finding("Done", f"Width {questioned[0].features['width']}.")


class Hangs(Chatters):
    def describe(self, sample, task):
        time.sleep(600)


class Exits(Chatters):
    def describe(self, sample, task):
        os._exit(7)


class Raises(Chatters):
    def describe(self, sample, task):
        raise ZeroDivisionError(f"a bug at {sample.page.width} pixels")


def sleeper(task):
    task.progress("started")
    time.sleep(600)
    yield


def process_id(task):
    yield os.getpid()
