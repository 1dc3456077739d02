"""The thesis's learners, set up on the rows of one run."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from selflabel.learners.knn import ThesisNeighbours
from selflabel.learners.svm import GaussianSvm
from selflabel.studies.corpus import Corpus

Team = Sequence[tuple[str, str]]  # (kind, view), in the order of picking


def make_learners(
    team: Team, corpus: Corpus, rows: np.ndarray, n_classes: int, settings: Mapping[str, Any]
) -> list[GaussianSvm | ThesisNeighbours]:
    """The learners see `rows` of their view, numbered from 0, and no label."""
    parts = {view: corpus.views[view].take(rows, axis=0) for view in {view for _, view in team}}
    return [
        GaussianSvm(parts[view], n_classes, settings["svm_c"], _gamma(corpus, view, settings))
        if kind == "svm"
        else ThesisNeighbours(
            parts[view], n_classes, settings["k"], settings["confidence_neighbours"]
        )
        for kind, view in team
    ]


def _gamma(corpus: Corpus, view: str, settings: Mapping[str, Any]) -> float:
    if settings["svm_sigma"]:
        return 1 / (2 * settings["svm_sigma"] ** 2)
    return settings["svm_gamma"] / corpus.widths[view]
