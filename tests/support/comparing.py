"""Calls a comparer's engine directly, on pictures or samples."""

import numpy as np

from inkcase.sdk import Described, Page, Sample, Task


def described(engine, pictures, name="sample"):
    found = (
        each if isinstance(each, Sample) else Sample(Page(np.ascontiguousarray(each))) for each in pictures
    )
    return [Described(f"{name} {n}", engine.describe(each, Task())) for n, each in enumerate(found)]


def compare(engine, questioned, *known, explain=False, **settings):
    sides = described(engine, [questioned], "questioned"), described(engine, known)
    return engine.compare(*sides, settings, explain)
