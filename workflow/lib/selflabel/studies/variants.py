"""What a sweep may change in the co-training study's design: its views, starts and pairs."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from selflabel.dataset import Dataset
from selflabel.errors import InputError
from selflabel.seeds import rng_for
from selflabel.storage import Rows
from selflabel.studies.conditions import (
    BAGS,
    LIKE_LEARNERS,
    Condition,
    RunSettings,
    Team,
    cross,
    pairs_for,
)
from selflabel.studies.corpus import Corpus, widths_of
from selflabel.studies.cotraining import run_conditions, run_draw
from selflabel.studies.draws import Draw
from selflabel.studies.starts import BagStarts, Chooser
from selflabel.studies.typicalness import fill_bags, overall_typicalness, typicalness_by_view


class VariantSettings(RunSettings):
    scaling: str
    tile_views: list[str] | None
    view_layout: str
    pairs: str
    first_picker: str
    classes: str
    bags: list[str]
    distributions: list[str]
    pilots: int
    pilot_rounds: int


def rows_or_reason(dataset: Dataset, settings: VariantSettings) -> dict[str, Any]:
    """A variant that the data cannot supply is skipped, so that the others go on."""
    try:
        return {"rows": run_variant(dataset, settings)}
    except InputError as error:
        return {"rows": [], "skipped": str(error)}


def run_variant(dataset: Dataset, settings: VariantSettings) -> Rows:
    seed, names = settings["seed"], settings["tile_views"] or dataset.views
    dataset = replace(dataset, views={name: dataset.views[name] for name in names})
    given = Corpus.prepare(dataset, settings["scaling"], seed)
    if settings["test_on"] != "any" and given.groups.max() + 1 == len(given.groups):
        raise InputError("No two items share a picture or group, so every test item is unseen.")
    bags = {}
    if set(settings["bags"]) & set(BAGS):
        scores = overall_typicalness(typicalness_by_view(given.views, given.codes, seed))
        bags = fill_bags(scores, given.codes, given.classes, settings)
    # The starts come from the given views, so that every layout meets the same draws.
    starts, corpus = (
        AnyStarts(given, bags, settings),
        with_layout(given, settings["view_layout"], seed),
    )
    positives = [""] if settings["classes"] == "all" else corpus.classes
    pairs = _pairs(list(corpus.views), settings)
    teams = cross(pairs, positives, settings["bags"], settings["distributions"])

    def best_pilot(condition: Condition, run: int) -> Draw:
        return max(
            starts.with_one_test_set(condition, run, settings["pilots"]),
            key=lambda draw: _pilot_accuracy(corpus, condition, teams[condition], draw, settings),
        )

    return run_conditions(corpus, teams, best_pilot if settings["pilots"] > 1 else starts, settings)


def _pairs(views: list[str], settings: VariantSettings) -> dict[str, Team]:
    pairs = pairs_for(views)
    if settings["pairs"] == "like":
        pairs = {kind: [(kind, view) for view in views] for kind in LIKE_LEARNERS}
    elif settings["pairs"] == "unlike":
        pairs = {pair: team for pair, team in pairs.items() if pair not in LIKE_LEARNERS}
    step = -1 if settings["first_picker"] == "last" else 1
    return {pair: team[::step] for pair, team in pairs.items()}


def _pilot_accuracy(
    corpus: Corpus, condition: Condition, team: Team, draw: Draw, settings: VariantSettings
) -> float:
    """How often a start's first picks are right."""
    short = settings | {"rounds": settings["pilot_rounds"], "score_every_round": False}
    # The pilot's own first labels stand in for the test rows, which it must not see.
    blind = draw._replace(test=draw.first)
    last = run_draw(corpus, corpus.truth(condition.positive), blind, team, short)[-1]
    return last["pseudo_right"] / max(last["pseudo_labels"], 1)


def with_pretrained_view(tiles: Dataset, vectors: np.ndarray) -> Dataset:
    X = np.hstack([tiles.X, vectors])
    added = list(range(tiles.X.shape[1], X.shape[1]))
    return replace(tiles, X=X, views=tiles.views | {"pretrained": added})


def with_layout(corpus: Corpus, layout: str, seed: int) -> Corpus:
    """The same features, divided into views in another way."""
    if layout == "given":
        return corpus
    # Each view at a median distance of 1, so that none drowns the others when joined.
    joined = np.hstack([X / corpus.widths[name] ** 0.5 for name, X in corpus.views.items()])
    *kept, last = corpus.views.values()
    if layout == "joined":
        parts = [joined]
    elif layout == "last_split":
        parts = [*kept, *np.array_split(last, 2, axis=1)]
    else:
        shuffled = rng_for(seed, "layout").permutation(joined, axis=1)
        parts = np.array_split(shuffled, max(len(corpus.views), 2), axis=1)
    if not all(part.size for part in parts):
        raise InputError("There are too few features to split.")
    views = {f"part {n}": np.ascontiguousarray(part) for n, part in enumerate(parts, 1)}
    return replace(corpus, views=views, widths=widths_of(views, seed))


@dataclass(frozen=True)
class AnyStarts(BagStarts):
    """Also takes "random" and "suggested" for a bag. Those may miss a class, as in real use."""

    suggestions: dict[tuple[int, int], np.ndarray] = field(default_factory=dict)

    def stream(self, condition: Condition, run: int) -> np.random.Generator:
        if condition.bag in BAGS:
            return super().stream(condition, run)
        return rng_for(self.settings["seed"], "draw", condition.bag, run)

    def chooser(self, condition: Condition, rng: np.random.Generator) -> Chooser:
        if condition.bag in BAGS:
            return super().chooser(condition, rng)

        def choose(rows: np.ndarray) -> np.ndarray:
            count = self.settings["first_labels"]
            if count > len(rows) // 2:
                raise InputError(f"{len(rows)} rows are too few for {count} first labels.")
            if condition.bag == "random":
                return rng.choice(rows, count, replace=False)
            return self._suggested(rows, int(rng.integers(2**31)))

        return choose

    def with_one_test_set(self, condition: Condition, run: int, count: int) -> list[Draw]:
        draws = [draw := self(condition, run)]
        training = np.concatenate([draw.first, draw.unlabelled])
        for pilot in range(1, count):
            rng = rng_for(self.settings["seed"], "pilot", run, pilot)
            first = self.chooser(condition, rng)(training)
            draws.append(Draw(first, rng.permutation(np.setdiff1d(training, first)), draw.test))
        return draws

    def _suggested(self, rows: np.ndarray, seed: int) -> np.ndarray:
        from selflabel.learners.suggest import suggest_rows  # slow to import, and seldom needed

        if (seed, len(rows)) not in self.suggestions:
            parts = [X[rows] for X in self.corpus.views.values()]
            ends = np.cumsum([part.shape[1] for part in parts])
            views = np.split(np.arange(ends[-1]), ends[:-1])
            chosen = suggest_rows(np.hstack(parts), self.settings["first_labels"], views, seed)
            self.suggestions[seed, len(rows)] = rows[chosen]
        return self.suggestions[seed, len(rows)]
