"""The co-training study under the settings of one variant in a sweep."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import product
from typing import Any

from selflabel.dataset import Dataset
from selflabel.errors import InputError
from selflabel.storage import Rows
from selflabel.studies.bags import fill_bags
from selflabel.studies.conditions import BAGS, LIKE_LEARNERS, Condition, pairs_for
from selflabel.studies.corpus import Corpus
from selflabel.studies.cotraining import run_conditions
from selflabel.studies.draws import Draw
from selflabel.studies.layouts import with_layout
from selflabel.studies.other_starts import AnyStarts, best_pilot
from selflabel.studies.teams import Team
from selflabel.studies.typicalness import overall_typicalness, typicalness_by_view

NO_DISTRIBUTION = "as drawn"


def rows_or_reason(dataset: Dataset, settings: Mapping[str, Any]) -> dict[str, Any]:
    """A variant that the data cannot supply is skipped, so that the others go on."""
    try:
        return {"rows": run_variant(dataset, settings)}
    except InputError as error:
        return {"rows": [], "skipped": str(error)}


def run_variant(dataset: Dataset, settings: Mapping[str, Any]) -> Rows:
    seed = settings["seed"]
    corpus = Corpus.prepare(dataset, settings["scaling"], seed)
    if settings["test_on"] != "any" and corpus.groups.max() + 1 == len(corpus.groups):
        raise InputError("No two items share a picture or group, so every test item is unseen.")
    bags = {}
    if set(settings["bags"]) & set(BAGS):
        scores = overall_typicalness(typicalness_by_view(corpus.views, corpus.codes, seed))
        bags = fill_bags(scores, corpus.codes, corpus.classes, settings) | {"typicalness": scores}
    # The starts come from the given views, so that every layout meets the same draws.
    starts = AnyStarts(corpus, bags, settings)
    corpus = with_layout(corpus, settings["view_layout"], seed)
    teams = _teams(corpus, settings)
    draw_for: Callable[[Condition, int], Draw] = starts
    if settings["pilots"] > 1:
        draw_for = partial(best_pilot, starts, corpus, teams)
    return run_conditions(corpus, teams, draw_for, settings)


def _teams(corpus: Corpus, settings: Mapping[str, Any]) -> dict[Condition, Team]:
    pairs = pairs_for(list(corpus.views))
    if settings["pairs"] == "like":
        pairs = {kind: [(kind, view) for view in corpus.views] for kind in LIKE_LEARNERS}
    elif settings["pairs"] == "unlike":
        pairs = {pair: team for pair, team in pairs.items() if pair not in LIKE_LEARNERS}
    positives = [""] if settings["classes"] == "all" else corpus.classes
    starts = [
        (bag, distribution)
        for bag in settings["bags"]
        for distribution in (settings["distributions"] if bag in BAGS else [NO_DISTRIBUTION])
    ]
    step = -1 if settings["first_picker"] == "last" else 1
    return {
        Condition(pair, positive, *start): pairs[pair][::step]
        for pair, positive, start in product(pairs, positives, starts)
    }
