"""Checks what callers pass to an estimator, and converts it to what the methods work on."""

import warnings
from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

UNLABELLED = -1
NO_LABEL = (UNLABELLED, str(UNLABELLED), "")
# What -1, NaN or None becomes in an array of text, of text cut short, or of whole numbers.
CONVERTED_MARKERS = {"nan", "None", "<NA>", "-1.0", "-", "na", -(2**31), -(2**63)}
CONVERTED_MARKERS |= {2**bits - 1 for bits in (8, 16, 32, 64)}


def encode_labels(X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each row's place among them: -1 for -1 or a missing value."""
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    places, labels = number_labels(X, y)
    given = np.array(labels)
    if given.dtype.kind == "U" and not all(isinstance(label, str) for label in labels):
        raise ValueError("y mixes text and numbers. Use one kind, and -1 or None for no label.")
    if given.size and given.dtype.kind not in "iU":  # the check is slow, and these always pass
        check_classification_targets(given[places[places != UNLABELLED]])
    classes, ranks = np.unique(given, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(
            f"y has labels of {len(classes)} class(es), and two are needed. -1 marks an unlabelled "
            "row, so classes coded as -1 and +1 must be recoded, to 0 and 1 for example."
        )
    return classes, np.append(ranks, UNLABELLED)[places]


def number_labels(X: Any, y: Any, classes: Any = ()) -> tuple[np.ndarray, list[Any]]:
    """Each row's place among the distinct labels, or -1 if it has none; and those labels.

    `classes` are known to be real, whatever they look like.
    """
    # A list as objects, so that NumPy doesn't turn the None in ["cat", None] into text.
    values = y if type(y) is np.ndarray else np.ma.asarray(y, dtype=object).filled(UNLABELLED)
    values = column_or_1d(values, warn=True)
    check_consistent_length(X, values)
    places, distinct = pd.factorize(values)
    bare = (each.strip() if isinstance(each, str) else each for each in distinct.tolist())
    known = np.array([each not in NO_LABEL for each in bare], dtype=bool)
    numbers = np.append(np.where(known, known.cumsum() - 1, UNLABELLED), UNLABELLED)
    places, labels = numbers[places], distinct[known].tolist()
    _check_markers({*labels, *classes}, set(classes), has_marker=UNLABELLED in places)
    return places, labels


def _check_markers(labels: set[Any], classes: set[Any], has_marker: bool) -> None:
    for label in (labels & CONVERTED_MARKERS) - classes:
        message = (
            f"y holds {label!r}, which is what NumPy makes of -1, NaN or None in an array that "
            "cannot hold them. Build y with dtype=object, and mark unlabelled rows with -1 or "
            f"None. If {label!r} is a real class, rename it."
        )
        if not has_marker and (isinstance(label, str) or label - 1 not in labels):
            raise ValueError(message)
        if label == "nan":
            warnings.warn(message, stacklevel=2)


def resolve_views(
    views: Sequence[Any], n_columns: int, names: Sequence[str] | None = None
) -> list[np.ndarray]:
    """Each view's column numbers, from numbers, names of a data frame, a slice or a mask."""
    if isinstance(views, str | Mapping):
        raise ValueError("views must be a list with each view's columns, such as [[0, 1], [2]].")
    numbers = np.arange(n_columns)
    resolved = []
    for place, view in enumerate(views):
        try:
            columns = _chosen(view, f"views[{place}]", numbers, names)
        except (IndexError, KeyError, TypeError) as error:
            raise ValueError(f"views[{place}] names columns that X lacks: {error}") from None
        if not columns.size:
            raise ValueError(f"views[{place}] has no columns.")
        resolved.append(columns)
    if not resolved:
        raise ValueError("views is empty. Give at least one list of columns, or None.")
    return resolved


def _chosen(view: Any, title: str, numbers: np.ndarray, names: Sequence[str] | None) -> np.ndarray:
    if isinstance(view, slice):
        return numbers[view]
    chosen = np.atleast_1d(np.asarray(view))
    if not chosen.size:
        return numbers[:0]
    if chosen.dtype.kind == "f":
        raise ValueError(f"{title} must hold whole numbers, not {chosen[0]}.")
    if chosen.dtype.kind in "OU":
        return pd.Series(numbers, names).loc[chosen].to_numpy()
    return numbers[chosen]


def indexable_rows(X: Any) -> Any:
    """X in a container that `take_rows` can index. What it holds is left to the inner estimator."""
    if (type(X) is np.ndarray and X.ndim > 1 and X.size) or isinstance(X, pd.DataFrame):
        return X
    if isinstance(X, list | tuple):  # as objects, so that numbers beside text stay numbers
        X = np.array(X, dtype=object)
        if pd.api.types.infer_dtype(X.ravel()) in ("integer", "floating", "mixed-integer-float"):
            X = X.astype(float)
    is_text = getattr(getattr(X, "dtype", None), "kind", None) in ("O", "U", "T")
    return check_array(X, "csr", dtype=None, ensure_all_finite=False, ensure_2d=not is_text)


def take_rows(X: Any, rows: np.ndarray) -> Any:
    return X.iloc[rows] if isinstance(X, pd.DataFrame) else X[rows]


def generator_from(random_state: Any) -> np.random.Generator:
    """A private stream: neither the caller's generator nor NumPy's global one advances."""
    if random_state is None or isinstance(random_state, int | np.integer):
        return np.random.default_rng(random_state)
    if isinstance(random_state, np.random.Generator):
        return deepcopy(random_state)
    return np.random.default_rng(deepcopy(check_random_state(random_state)).randint(2**31))
