"""Writer comparison on unseen writers and different documents, through the installed command.

Each writer weighs the same, and a refusal counts as LR 1. Prepared pictures are kept under
CACHE/benchmarks/writer; delete a folder there after changing how its pictures are made.
"""

from tests.benchmarks.common import main
from tests.benchmarks.writer import accuracy, hands, others, speed

PARTS = {
    "clean": accuracy.clean,
    "conditions": accuracy.trained_conditions,
    "unseen": accuracy.unseen_conditions,
    "others": others.measure,
    "hands": hands.measure,
    "speed": speed.measure,
}

if __name__ == "__main__":
    main(__doc__, PARTS, takes_baseline=True)
