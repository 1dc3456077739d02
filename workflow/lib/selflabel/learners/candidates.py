"""The models that `AutoClassifier` blends. Each rests on another assumption about the classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from selflabel.learners.base import shuffled_rows
from selflabel.learners.clusters import ClusterModel
from selflabel.learners.kernels import GaussianKernel, GraphKernel, RidgeModel
from selflabel.learners.representation import Components, Scaling

MAX_SAMPLE = 4000
MAX_JUDGES = 2000
LEADING = 32  # enough components to tell neighbours apart, too few for noise to blur them


class Model(Protocol):
    """Gives rows a score for each class, centred on 0."""

    held_out: np.ndarray  # the scores of the labelled rows, each with its own label hidden

    def scores(self, Z: Any, /) -> np.ndarray: ...


class Rows:
    """Which rows the candidates learn from. The caps keep time and memory linear in the rows."""

    def __init__(self, codes: np.ndarray, rng: np.random.Generator) -> None:
        labelled, unlabelled = shuffled_rows(codes, rng)
        one_of_each = np.unique(codes[labelled], return_index=True)[1]
        self.labelled = np.concatenate([labelled[one_of_each], np.delete(labelled, one_of_each)])
        self.judges = self.labelled[: max(MAX_JUDGES, len(one_of_each))]  # they set the weights
        room = max(MAX_SAMPLE - len(self.judges), 0)
        self.sample = np.concatenate([self.judges, unlabelled[:room]])


@dataclass(frozen=True)
class Candidate:
    name: str
    assumption: str
    prior: float  # its part in the blend where the labels can't tell the candidates apart
    space: Scaling | Components  # turns rows into what the model reads
    model: Model


def fit_candidates(
    X: Any, codes: np.ndarray, rows: Rows, views: Sequence[np.ndarray], rng: np.random.Generator
) -> list[Candidate]:
    sample, n = X[rows.sample], len(rows.judges)
    targets = np.eye(codes.max() + 1)[codes[rows.judges]]
    scaling = Scaling(sample, views)
    equalised = Components(sample, scaling, rng)
    as_given = Components(sample, Scaling(sample, views, equalise=False), rng)
    Z, strong = equalised.transform(sample), equalised.above_noise

    def graph_and_kernel(Z: np.ndarray, size: int | None) -> RidgeModel:
        return RidgeModel(targets, 0.03, GraphKernel(Z, n, LEADING), GaussianKernel(Z, n, size, 2))

    return [
        Candidate(
            "smooth kernel",
            "nearly flat borders, drawn through all columns, divide the classes",
            prior=0.05,
            space=equalised,
            model=RidgeModel(targets, 0.02, GaussianKernel(Z, n, None, 0.15)),
        ),
        Candidate(
            "strong components",
            f"the classes differ along the {strong} strongest direction(s) of the data",
            prior=0.1,
            space=equalised,
            model=RidgeModel(targets, 0.1, GaussianKernel(Z, n, strong, 1)),
        ),
        Candidate(
            "neighbour graph",
            "rows that chains of near neighbours join share a class",
            prior=0.4,
            space=equalised,
            model=RidgeModel(targets, 0.05, GraphKernel(Z, n, equalised.for_graph)),
        ),
        Candidate(
            "graph and kernel",
            "both chains of neighbours and plain nearness count",
            prior=0.2,
            space=equalised,
            model=graph_and_kernel(Z, LEADING),
        ),
        Candidate(
            "graph and kernel, unscaled",
            "the columns of a view share a unit, so that those that vary more matter more",
            prior=0.15,
            space=as_given,
            model=graph_and_kernel(as_given.transform(sample), None),
        ),
        Candidate(
            "self-trained clusters",
            "each class is one or two round clusters",
            prior=0.05,
            space=equalised,
            model=ClusterModel(Z, targets),
        ),
    ]
