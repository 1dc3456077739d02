"""The co-training study's design: its settings, its factors, and how they are packed into jobs."""

from collections.abc import Collection, Mapping, Sequence
from itertools import product
from typing import NamedTuple, TypedDict

from selflabel.errors import InputError

BAGS = ("typical", "untypical")
DISTRIBUTIONS = ("matching", "nonmatching")
LIKE_LEARNERS = ("svm", "knn")
EVERY = "every"
EVERY_CONDITION = ".".join([EVERY] * 4)
MOST_CLASSES = 100

Team = list[tuple[str, str]]  # each learner's kind and view, in the order in which they pick


class StudySettings(TypedDict, total=False):
    """A job gets just those that it reads, so that a change to another one does not rerun it."""

    seed: int
    runs: int
    test_on: str
    score_every_round: bool
    typical_from: float
    untypical_up_to: float
    smallest_bag: int
    first_labels: int
    buffer_size: int
    rounds: int
    picks: int
    picks_in_ratio: bool
    k: int
    confidence_neighbours: int
    svm_c: float
    svm_gamma: float
    svm_sigma: float | None
    ceiling_sets: int
    ceiling_size: int


class Condition(NamedTuple):
    pair: str
    positive: str
    bag: str
    distribution: str


def pairs_for(views: Sequence[str], kinds: str = "all") -> dict[str, Team]:
    """The "like" pairs have one kind of learner on each view, the "unlike" ones both on one."""
    like = {kind: [(kind, view) for view in views] for kind in LIKE_LEARNERS}
    unlike = {
        f"view {view}" if view in like else view: [(kind, view) for kind in like] for view in views
    }
    return {"like": like, "unlike": unlike, "all": like | unlike if len(views) > 1 else unlike}[
        kinds
    ]


def cross(
    pairs: dict[str, Team], positives: list[str], bags: list[str], distributions: list[str]
) -> dict[Condition, Team]:
    """Every combination of the levels. Labels that come from no bag keep the ratio they have."""
    return {
        Condition(pair, positive, bag, distribution): pairs[pair]
        for pair, positive, bag in product(pairs, positives, bags)
        for distribution in (distributions if bag in BAGS else ["as drawn"])
    }


def shard_names(views: Sequence[str], classes: Sequence[str], by: Collection[str]) -> list[str]:
    """Names such as `svm.class2.typical.every`: one level of each factor in `by`."""
    levels = _levels(views, classes)
    return [
        ".".join(parts)
        for parts in product(*(levels[factor] if factor in by else [EVERY] for factor in levels))
    ]


def conditions_of(
    shard: str, views: Sequence[str], classes: Sequence[str]
) -> dict[Condition, Team]:
    pairs, *others = (
        list(levels.values()) if part == EVERY else [levels[part]]
        for part, levels in zip(shard.split("."), _levels(views, classes).values(), strict=True)
    )
    return cross({pair: pairs_for(views)[pair] for pair in pairs}, *others)


def learner_kinds(shard: str) -> Sequence[str]:
    pair = shard.partition(".")[0]
    return [pair] if pair in LIKE_LEARNERS else LIKE_LEARNERS


def positives_in_first_labels(prior: float, size: int, distribution: str) -> int:
    matching = min(max(round(size * prior), 1), size - 1)
    return matching if distribution == "matching" else size - matching


def bag_needs(class_sizes: Mapping[str, int], first_labels: int) -> dict[str, int]:
    """The most rows that a draw takes from each class's bag. Refuses classes that can't serve."""
    if not 2 <= len(class_sizes) <= MOST_CLASSES:
        found = f"only {', '.join(class_sizes)}" if len(class_sizes) == 1 else len(class_sizes)
        raise InputError(
            f"data: the study needs from 2 to {MOST_CLASSES} classes, and found {found}. Put each "
            "class in a subfolder, name it in a table's label column, or give labels=FILE."
        )
    total = sum(class_sizes.values())
    needs = {}
    for name, size in class_sizes.items():
        needs[name] = max(
            positives_in_first_labels(size / total, first_labels, each) for each in DISTRIBUTIONS
        )
        if size < 2 * needs[name]:
            raise InputError(
                f'data: class "{name}" has too few tiles or rows: {size}, where a typical and an '
                f"untypical bag need {needs[name]} each. Add data, or lower "
                "cotraining.first_labels or, for pictures, tile."
            )
    return needs


def _levels(views: Sequence[str], classes: Sequence[str]) -> dict[str, dict[str, str]]:
    """For each factor, its levels by file name. Users' names are numbered, to stay out of paths."""
    pairs = list(pairs_for(views))
    like = [pair for pair in pairs if pair in LIKE_LEARNERS]
    return {
        "pair": {pair: pair for pair in like}
        | {f"view{n}": pair for n, pair in enumerate(pairs[len(like) :], 1)},
        "positive": {f"class{n}": name for n, name in enumerate(classes, 1)},
        "bag": {bag: bag for bag in BAGS},
        "distribution": {each: each for each in DISTRIBUTIONS},
    }
