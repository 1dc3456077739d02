"""How right the model is, judged from randomly drawn items that a person has checked.

The labelled items cannot tell, since they were chosen for being informative.
"""

import hashlib
import heapq
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from selflabel.io.spelling import joined

ENOUGH = 5  # checked items of a class, below which the check says next to nothing about it
_MOST_NAMED = 10


def draw_for_checking(unlabelled: Iterable[str], count: int, seed: int) -> list[str]:
    """A random sample that stays put as labels are added, or as `count` grows."""
    return heapq.nsmallest(count, unlabelled, key=lambda item: _place(item, seed))


def _place(item: str, seed: int) -> bytes:
    return hashlib.sha256(f"{seed} {item}".encode()).digest()


@dataclass(frozen=True)
class Estimate:
    right: int
    checked: int
    skipped: int  # drawn, but left without an answer
    low: float
    high: float
    significance: float
    classes: dict[str, tuple[int, int]]  # how many the model found, of how many were checked
    guessed: int  # the items that the estimate speaks for

    def sentences(self) -> list[str]:
        """The accuracy, then all that qualifies it. Show them together."""
        low, high = math.floor(100 * self.low), math.ceil(100 * self.high)
        told = [
            f"The model was right on {self.right} of {self.checked} randomly drawn items "
            f"({self._percent(self.right)}), so its accuracy is between {low}% and {high}% "
            f"({100 - 100 * self.significance:g}% interval)."
        ]
        largest = max(self.classes, key=lambda name: self.classes[name][1])
        size = self.classes[largest][1]
        verdict = ", so the model has not shown that it is better" if self.right <= size else ""
        score = f"{size} ({self._percent(size)}){verdict}"
        told.append(f'Always answering "{largest}" would have been right on {score}.')
        counts = sorted(self.classes.items(), key=lambda pair: pair[1][1])
        missed = [f'{n - hits} of {n} "{name}"' for name, (hits, n) in counts if 3 * hits < 2 * n]
        if missed:
            told.append(f"Among the checked items it missed {_listed(missed)}.")
        if rare := [f'"{name}" ({n})' for name, (_, n) in counts if n < ENOUGH]:
            told.append(
                f"The check saw too few items of {_listed(rare)} to tell how many of them the "
                f"model misses. Up to {math.ceil((1 - self.low) * self.guessed):,} of its "
                f"{self.guessed:,} answers may be wrong, and a rare class can hide among those."
            )
        if self.skipped:
            told.append(
                f"You skipped {self.skipped} of the drawn items. The interval allows for the "
                "model being right on all of those, or on none."
            )
        return told

    def _percent(self, count: int) -> str:
        """Never rounded up to 100%."""
        return f"{min(100 * count / self.checked, 100 if count == self.checked else 99):.0f}%"


def _listed(names: list[str]) -> str:
    if len(names) > _MOST_NAMED + 1:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} more classes"]
    return joined(names)


def estimate_accuracy(
    guesses: Mapping[str, str],
    checked: Mapping[str, str],
    significance: float,
    classes: Iterable[str] = (),
    skipped: Iterable[str] = (),
    seed: int = 0,
) -> Estimate | None:
    """`guesses` has the model's class for every item without a given label, checked or not.

    `classes` adds those that the model never answers. Of the `skipped` items, those that the
    draw with `seed` had reached widen the interval (Clopper-Pearson's): people skip hard items.
    """
    truth = {item: label for item, label in checked.items() if item in guesses}
    if not truth:
        return None
    from scipy.stats import binomtest  # slow to import, and most runs have no checks

    seen = Counter(truth.values())
    found = Counter(label for item, label in truth.items() if guesses[item] == label)
    reached = max(_place(item, seed) for item in truth)
    passed = sum(item in guesses and _place(item, seed) < reached for item in skipped)
    right, drawn = found.total(), len(truth) + passed
    return Estimate(
        right=right,
        checked=len(truth),
        skipped=passed,
        low=float(binomtest(right, drawn).proportion_ci(1 - significance).low),
        high=float(binomtest(right + passed, drawn).proportion_ci(1 - significance).high),
        significance=significance,
        classes={c: (found[c], seen[c]) for c in sorted({*classes, *seen, *guesses.values()})},
        guessed=len(guesses),
    )
