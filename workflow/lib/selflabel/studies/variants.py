"""What a sweep may change in the co-training study's design: its views, starts and pairs."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from selflabel.dataset import Dataset
from selflabel.errors import InputError
from selflabel.seeds import rng_for
from selflabel.storage import Rows
from selflabel.studies.conditions import BAGS, Condition, StudySettings, Team, cross, pairs_for
from selflabel.studies.corpus import Corpus, widths_of
from selflabel.studies.cotraining import run_conditions, run_draw
from selflabel.studies.draws import Draw
from selflabel.studies.starts import Starts, at_random
from selflabel.studies.typicalness import fill_bags, overall_typicalness, typicalness_by_view


class VariantSettings(StudySettings):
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
    # Neither needs a label, so either may miss a class, as in real use.
    count = settings["first_labels"]
    choosers = {
        "random": partial(at_random, count),
        "suggested": partial(_suggested, given, count, {}),
    }
    # The starts come from the given views, so that every layout meets the same draws.
    starts = Starts(given, bags, settings, choosers)
    corpus = with_layout(given, settings["view_layout"], seed)
    pairs = pairs_for(list(corpus.views), settings["pairs"])
    if settings["first_picker"] == "last":
        pairs = {pair: team[::-1] for pair, team in pairs.items()}
    positives = [""] if settings["classes"] == "all" else corpus.classes
    teams = cross(pairs, positives, settings["bags"], settings["distributions"])
    piloted = partial(_best_pilot, starts, corpus, teams, settings)
    return run_conditions(corpus, teams, piloted if settings["pilots"] > 1 else starts, settings)


def _best_pilot(
    starts: Starts,
    corpus: Corpus,
    teams: dict[Condition, Team],
    settings: VariantSettings,
    condition: Condition,
    run: int,
) -> Draw:
    """Of several starts with one test set, the one whose first picks are most often right."""
    draws = [draw := starts(condition, run)]
    training = np.concatenate([draw.first, draw.unlabelled])
    for pilot in range(1, settings["pilots"]):
        rng = rng_for(settings["seed"], "pilot", run, pilot)
        first = starts.choose(condition, training, rng)
        draws.append(Draw(first, rng.permutation(np.setdiff1d(training, first)), draw.test))
    short = settings | {"rounds": settings["pilot_rounds"], "score_every_round": False}

    def share_right(draw: Draw) -> float:
        # The pilot's own first labels stand in for the test rows, which it must not see.
        truth, blind = corpus.truth(condition.positive), draw._replace(test=draw.first)
        last = run_draw(corpus, truth, blind, teams[condition], short)[-1]
        return last["pseudo_right"] / max(last["pseudo_labels"], 1)

    return max(draws, key=share_right)


def _suggested(
    corpus: Corpus, count: int, known: dict, rows: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """All conditions of a run ask for the same rows, so `known` keeps the answers."""
    from selflabel.learners.suggest import suggest_rows  # slow to import, and seldom needed

    seed = int(rng.integers(2**31))
    if (seed, len(rows)) not in known:
        parts = [X[rows] for X in corpus.views.values()]
        ends = np.cumsum([part.shape[1] for part in parts])
        views = np.split(np.arange(ends[-1]), ends[:-1])
        known[seed, len(rows)] = rows[suggest_rows(np.hstack(parts), count, views, seed)]
    return known[seed, len(rows)]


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
