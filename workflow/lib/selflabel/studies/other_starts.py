"""Starts that need no knowledge of the labels, and the choice among starts by pilot runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from selflabel.errors import InputError
from selflabel.seeds import rng_for
from selflabel.studies.conditions import BAGS, Condition
from selflabel.studies.corpus import Corpus
from selflabel.studies.cotraining import run_draw
from selflabel.studies.draws import Draw
from selflabel.studies.starts import BagStarts, Chooser
from selflabel.studies.teams import Team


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

    def _suggested(self, rows: np.ndarray, seed: int) -> np.ndarray:
        from selflabel.learners.suggest import suggest_rows  # slow to import, and seldom needed

        if (seed, len(rows)) not in self.suggestions:
            parts = [X[rows] for X in self.corpus.views.values()]
            ends = np.cumsum([part.shape[1] for part in parts])
            views = np.split(np.arange(ends[-1]), ends[:-1])
            chosen = suggest_rows(np.hstack(parts), self.settings["first_labels"], views, seed)
            self.suggestions[seed, len(rows)] = rows[chosen]
        return self.suggestions[seed, len(rows)]


def best_pilot(
    starts: BagStarts,
    corpus: Corpus,
    teams: Mapping[Condition, Team],
    condition: Condition,
    run: int,
) -> Draw:
    """Of several starts with one test set, the one whose first picks are most often right."""
    settings, draw = starts.settings, starts(condition, run)
    training = np.concatenate([draw.first, draw.unlabelled])
    candidates = [draw]
    for pilot in range(1, settings["pilots"]):
        rng = rng_for(settings["seed"], "pilot", run, pilot)
        first = starts.chooser(condition, rng)(training)
        candidates.append(Draw(first, rng.permutation(np.setdiff1d(training, first)), draw.test))

    def share_right(candidate: Draw) -> float:
        short = {**settings, "rounds": settings["pilot_rounds"], "score_every_round": False}
        # The pilot's own first labels stand in for the test rows, which it must not see.
        blind = candidate._replace(test=candidate.first)
        last = run_draw(corpus, corpus.truth(condition.positive), blind, teams[condition], short)[
            -1
        ]
        return last["pseudo_right"] / max(last["pseudo_labels"], 1)

    return max(candidates, key=share_right)
