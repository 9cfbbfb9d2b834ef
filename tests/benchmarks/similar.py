"""The precision of “Find similar” on CSAFE's copies of the London letter, from one example of each word.

similar_labels.json is model-labelled: a model looked at every proposal and kept the boxes that hold the word.
A proposal that is not listed there counts as wrong. The proposals are also drawn in the cache, to be checked.
"""

import json
import time
from itertools import chain
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from inkcase.cases.bench import similar
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Details, Selection
from inkcase.ink import regions
from inkcase.runner.pool import Pool
from inkcase.sdk import Region, Task
from tests.benchmarks.common import main, ms, row
from tests.support import samples

LABELS = Path(__file__).with_name("similar_labels.json")
CELL = 150, 74


def _draw(path, proposals, verdicts):
    sheet = Image.new("L", (12 * CELL[0], -(-len(proposals) // 12) * CELL[1]), 255)
    for number, (proposal, right) in enumerate(zip(proposals, verdicts, strict=True)):
        (crop := Image.fromarray(proposal.pixels)).thumbnail((CELL[0] - 8, CELL[1] - 14))
        x, y = number % 12 * CELL[0], number // 12 * CELL[1]
        sheet.paste(crop, (x, y + 12))
        ImageDraw.Draw(sheet).text((x, y), f"{number} right" if right else str(number), 0, font_size=13)
    sheet.save(path)


def _holds(place, boxes):
    return any(
        regions.area(regions.common(place, box)) > 0.6 * max(regions.area(place), regions.area(box))
        for box in (Region(*each) for each in boxes)
    )


def precision(given):
    """The pages are none of those that the method's constants were chosen on."""
    labels, letters = json.loads(LABELS.read_text()), sorted((given.data / "writers/csafe").glob("*pLND*"))
    groups = {"the same writer": letters[1:6], "other writers": letters[-20:]}
    (path := given.work / "similar.inkcase").unlink(missing_ok=True)
    case = Case.create(path, Details("Find similar", "Benchmark"))
    row(
        "word",
        "times in the text",
        "on pages by",
        "first proposal right",
        "proposals right",
        "found",
        "a page",
    )
    with Pool(1) as pool:
        for scan in (letters[0], *(scan for own in groups.values() for scan in own)):
            samples.add(case, pool, scan)
        for word, known in labels.items():
            case.select(Selection(1, Region(*known["example"]), word=word))
            began = time.perf_counter()
            found = list(similar.propose(case, pool, word, Task()))
            each = (time.perf_counter() - began) / len(found)
            pages = dict(zip((item.name for item in case.items.values()), found, strict=True))
            del pages[letters[0].name]
            right = {
                name: [_holds(proposal.instance.region, known["right"].get(name, ())) for proposal in own]
                for name, own in pages.items()
            }
            _draw(given.work / f"similar-{word}.png", *(list(chain(*d.values())) for d in (pages, right)))
            for group, scans in groups.items():
                own = [right[scan.name] for scan in scans]
                first, every = sum(any(page[:1]) for page in own), np.concatenate(own)
                shares = f"{first} of {len(own)}", f"{every.sum():.0f} of {len(every)} ({every.mean():.0%})"
                row(
                    word,
                    known["times"],
                    group,
                    *shares,
                    f"{every.sum() / known['times'] / len(own):.0%}",
                    ms(each),
                )


if __name__ == "__main__":
    main(__doc__, {"precision": precision})
