"""Random typed maths, well formed and not, which must give an answer or a named cause."""

import json
import signal
import time
import traceback
from random import Random

from inkcase.sdk import InkcaseError
from inkcase_plugins.equation.reader import EquationReader
from inkcase_training.equation import school

PIECES = (
    *"0123456789012xxyyzab+-*/:^^=<>()[]{}.,;!|_?%$&' \t\\",
    *"×÷−·√∛π≤≥≠²³⁻½⅓₁０٣é∞\u200b\u00a0\x00",
    *(r"\frac", r"\sqrt", r"\sqrt[", r"\left(", r"\right)", r"\pm", r"\\", "sqrt", "pi", "**", "^{", "prose"),
    *("9" * 30, "7" * 1500, "^9", "^99", "^-1", "^0", "^(1/3)", "^0.5", "/0", "(" * 20, "√" * 20, "^x", "^π"),
)
SLOW = 3  # seconds


def _wild(dice, depth):
    if depth == 0:
        return dice.choice(
            ["0", "1", "2", "3", "7", "10", "97", "0.5", "123456789", "x", "x", "y", "π", "√2", "√3"]
        )
    form = dice.choice(
        ["{}+{}", "{}-{}", "({})({})", "({})/({})", "({})^({})", "({})^2", "({})^7", "√({})", "∛({})"]
    )
    return form.format(*(_wild(dice, dice.randrange(depth)) for _ in range(2)))


def hostile_line(dice):
    kind = dice.random()
    if kind < 0.15:
        return "".join(dice.choices(PIECES, k=dice.choice([1, 3, 8, 30, 300])))
    if kind < 0.45:
        sides = (
            _wild(dice, dice.randrange(1, 7)) + dice.choice("====<;")
            for _ in range(dice.choice([1, 2, 2, 4]))
        )
        return "".join(sides)[:-1]
    tokens = school.line(dice) + ([";", *school.line(dice)] if kind > 0.85 else [])
    for _ in range(dice.choice([0, 0, 1, 1, 4])):
        at = dice.randrange(len(tokens) + 1)
        tokens[at : at + dice.randrange(3)] = dice.choices(PIECES, k=dice.randrange(3))
    return dice.choice(["", " "]).join(tokens)


def fuzz(minutes, seed=0):
    """Prints lines that crash or are slow. Returns the counts of lines and faults, and the longest time."""

    def too_slow(*_):
        raise TimeoutError

    reader, dice, count, faults, longest = EquationReader(), Random(seed), 0, 0, 0.0
    signal.signal(signal.SIGPROF, too_slow)
    end = time.process_time() + 60 * minutes
    while (start := time.process_time()) < end:
        line, count = hostile_line(dice), count + 1
        signal.setitimer(signal.ITIMER_PROF, SLOW)
        try:
            json.dumps(reader.conclude(reader.parse(line)).data)
        except InkcaseError:
            pass
        except Exception as error:
            ours = [
                frame for frame in traceback.extract_tb(error.__traceback__) if "inkcase_" in frame.filename
            ]
            print(f"    {line[:200]!r}: {error!r:.80} in {ours[-1].name}, line {ours[-1].lineno}", flush=True)
            faults += 1
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        longest = max(longest, time.process_time() - start)
    return count, faults, longest
