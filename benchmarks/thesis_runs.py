"""The thesis's runs by us, by sslearn and by mvlearn, all from the same draws."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from mvlearn.semi_supervised import CTClassifier
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier
from sslearn.wrapper import CoTraining

from benchmarks.few_labels import RankingSVC
from selflabel import CoTrainingClassifier
from selflabel.planning.studies import StudyPlan
from selflabel.settings import Settings
from selflabel.studies.conditions import EVERY_CONDITION, Team, conditions_of
from selflabel.studies.corpus import Corpus
from selflabel.studies.cotraining import run_draw
from selflabel.studies.draws import Draw
from selflabel.studies.starts import Starts

SETTINGS: Any = StudyPlan(Settings()).shard_settings(EVERY_CONDITION)
ROUNDS, BUFFER = SETTINGS["rounds"], SETTINGS["buffer_size"]


@dataclass
class Run:
    corpus: Corpus
    team: Team
    truth: np.ndarray
    draw: Draw

    def __post_init__(self) -> None:
        views, rows = self.corpus.views, np.concatenate([self.draw.first, self.draw.unlabelled])
        self.parts = [views[view][rows] for _, view in self.team]
        self.tests = [views[view][self.draw.test] for _, view in self.team]
        self.y = np.where(np.arange(len(rows)) < len(self.draw.first), self.truth[rows], -1)
        self.models = [
            RankingSVC(C=SETTINGS["svm_c"], gamma=1 / self.corpus.widths[view])
            if kind == "svm"
            else KNeighborsClassifier(SETTINGS["k"])
            for kind, view in self.team
        ]

    def study(self) -> None:
        """Ours: scored after every round, not only before and after."""
        run_draw(self.corpus, self.truth, self.draw, self.team, SETTINGS)

    def fit_ours(self) -> list[Any]:
        X = np.hstack(self.parts)
        views = np.split(np.arange(X.shape[1]), [self.parts[0].shape[1]])
        model = CoTrainingClassifier(self.models, views, ROUNDS, BUFFER, picks=1)
        return model.fit(X, self.y).estimators_

    def fit_sslearn(self) -> list[Any]:
        model = CoTraining(*self.models, max_iterations=ROUNDS, poolsize=BUFFER, random_state=0)
        return model.fit(self.parts[0], self.y, self.parts[1], number_per_class={0: 2, 1: 2}).h_

    def fit_mvlearn(self) -> list[Any]:
        model = CTClassifier(*map(clone, self.models), 1, 1, BUFFER, ROUNDS, random_state=0)
        model.fit(self.parts, np.where(self.y < 0, np.nan, self.y))
        return [model.estimator1_, model.estimator2_]

    def scored(self, fitted: list[Any]) -> list[float]:
        """A peer's run: each learner's accuracy before co-training and after it."""
        given = self.y >= 0
        before = [
            clone(model).fit(part[given], self.y[given])
            for model, part in zip(self.models, self.parts, strict=True)
        ]
        return [
            float(np.mean(model.predict(test) == self.truth[self.draw.test]))
            for model, test in zip(before + fitted, self.tests * 2, strict=True)
        ]


def thesis_runs(work: Path, count: int) -> Iterator[Run]:
    """`count` runs of each condition, from the `work` folder of a finished study."""
    corpus = Corpus.load(work / "corpus.npz")
    starts = Starts(corpus, dict(np.load(work / "bags.npz")), SETTINGS)
    conditions = conditions_of(EVERY_CONDITION, list(corpus.views), corpus.classes)
    for condition, team in conditions.items():
        for run in range(1, count + 1):
            yield Run(corpus, team, corpus.truth(condition.positive), starts(condition, run))
