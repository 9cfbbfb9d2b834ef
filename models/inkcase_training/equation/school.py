"""Random lines of school arithmetic and algebra, as LaTeX tokens. Their sums are as often wrong as not."""

import string
from random import Random

from inkcase_plugins.equation.parsing.alphabet import CAPITALS, DIGITS, RELATIONS

_UNKNOWNS = [*"xxxxxxxxxxxxyyyyyaaaabbbccnnmmzztk", *string.ascii_lowercase]


class _Author:
    """Keeps to one way of writing products, quotients and decimals, and to a few unknowns."""

    def __init__(self, dice: Random) -> None:
        self.dice = dice
        self.letters = dice.choices(_UNKNOWNS, k=dice.choice([1, 1, 2, 3])) if dice.random() < 0.5 else []
        if self.letters and dice.random() < 0.04:
            self.letters.append(dice.choice(CAPITALS))
        times = dice.choices([r"\times", r"\cdot", "*"], [3, 3, 0.5] if self.letters else [12, 2, 2])[0]
        over = dice.choices([r"\div", "/", ":"], [5, 5, 1.5])[0]
        self.operators = [*"++++----", *[times, times, over] * (1 if self.letters else 2)]
        self.point = "." if dice.random() < 0.85 else ","
        self.decimals, self.fractions, self.roots = (
            rate if dice.random() < share else 0 for share, rate in ((0.25, 0.6), (0.3, 0.45), (0.16, 0.35))
        )

    def number(self, small: bool = False) -> list[str]:
        length = self.dice.choices([1, 2, 3, 4, 6], [9, 2, 0.2, 0, 0] if small else [9, 7, 2.5, 0.8, 0.2])[0]
        leading = DIGITS[1:] if length > 1 else DIGITS
        digits = [self.dice.choice(leading), *self.dice.choices((*DIGITS, "0"), k=length - 1)]
        if not small and self.dice.random() < 0.1:  # long runs, which look much like joined-up writing
            run = self.dice.choices(
                self.dice.choice(["0", "0", "0", "9", "01", DIGITS]), k=self.dice.randint(2, 8)
            )
            point = [self.point] if self.dice.random() < 0.3 else []
            return [digits[0], *point, *run, *digits[1:2]]
        if self.dice.random() < self.decimals:
            return [*digits[:2], self.point, *self.dice.choices(DIGITS, k=self.dice.choice([1, 1, 2, 2, 3]))]
        return digits

    def power(self, chance: float) -> list[str]:
        if self.dice.random() >= chance:
            return []
        exponent = self.dice.choices(
            [["2"], ["3"], [self.dice.choice(DIGITS)], ["-", self.dice.choice(DIGITS)], None], [9, 3, 4, 1, 3]
        )[0]
        return ["^", "{", *(exponent or self.sum(2, self.dice.choice([1, 1, 2]))), "}"]

    def term(self, depth: int) -> list[str]:
        dice, room = self.dice, 0.4**depth
        factor = self.number(True) if dice.random() < (0.5 if self.letters else 0.12) else []
        if dice.random() < self.fractions * room:
            over, under = (
                self.sum(depth + 1, dice.choices([1, 2, 3, 5], [20, 7, 2, 1])[0]) for _ in range(2)
            )
            after = [dice.choice(self.letters)] if self.letters and dice.random() < 0.3 else []
            before = factor if dice.random() < 0.2 else []
            return [*before, r"\frac", "{", *over, "}", "{", *under, "}", *after]
        if dice.random() < self.roots * room**0.5:
            degree = dice.choice("33345n")
            index = ["[", degree, "]"] if dice.random() < 0.1 else []
            return [*factor, r"\sqrt", *index, "{", *self.sum(depth + 1, dice.choice([1, 1, 2])), "}"]
        if dice.random() < 0.17 * room:
            left, right = "()" if dice.random() < 0.9 else "[]"
            group = [left, *self.sum(depth + 1, dice.choice([1, 2, 2, 2, 3])), right, *self.power(0.12)]
            return [*factor, *group, *(["(", *self.sum(2, 2), ")"] if dice.random() < 0.1 else [])]
        if self.letters and dice.random() < 0.68:
            names = dict.fromkeys(dice.choices(self.letters, k=dice.choice([1, 1, 1, 2])))
            return factor + [token for name in names for token in (name, *self.power(0.35 * room))]
        if dice.random() < 0.02:
            return [*factor, r"\pi"]
        return self.number(bool(depth or self.letters)) + self.power(0.07 * room)

    def sum(self, depth: int, terms: int) -> list[str]:
        tokens = ["-"] if self.dice.random() < 0.1 else []
        tokens += self.term(depth)
        for _ in range(terms - 1):
            tokens += [self.dice.choice(self.operators), *self.term(depth)]
        return tokens


def line(dice: Random) -> list[str]:
    author = _Author(dice)
    tokens = ["="] if dice.random() < 0.04 else []
    tokens += author.sum(0, dice.choice([1, 2, 2, 2, 3, 3, 4]))
    relation = dice.choice(RELATIONS) if dice.random() < 0.22 else "="
    for _ in range(dice.choices([0, 1, 2], [3, 6, 1])[0]):
        tokens += [relation, *author.sum(0, dice.choice([1, 1, 1, 2]))]
    if relation not in tokens and not author.letters and dice.random() < 0.4:
        tokens.append("=")
    return tokens
