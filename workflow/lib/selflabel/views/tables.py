"""Turns a table's numbers, categories, dates and texts into views of finite numbers."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from selflabel.errors import InputError
from selflabel.io.models import DEFAULT_TEXT_MODEL
from selflabel.io.numerals import PLAIN, as_text
from selflabel.io.spelling import folded, listed
from selflabel.io.tables import distinct, matches
from selflabel.views.columns import LEFT_OUT, NOTES, Coding, choose_coding, encode
from selflabel.views.pretrained import TextModel
from selflabel.views.words import WordView

MAX_VALUES = 250_000_000


class TableViews(TransformerMixin, BaseEstimator):
    """Features for the rows of a DataFrame, grouped into views.

    Parameters
    ----------
    views : a pattern of column names for each view, such as ``["fou_*", "kar_*"]``. By default
        the numbers, categories and dates of all columns make one view, "all".
    text_columns : the columns of free text. By default they are found from the cells. Each gets
        a view of its words and a view from `text_model`.
    text_model : a pretrained model on huggingface.co, a folder, or "none". `fit` never loads it.

    Attributes
    ----------
    views_ : each view's feature numbers. The pretrained views join it in the first `transform`.
    text_columns_, number_columns_ : the columns in use that hold free text, and numbers.
    notes_ : what was filled in or left out, in sentences.
    """

    def __init__(
        self,
        views: Sequence[str] | None = None,
        text_columns: Sequence[str] | None = None,
        text_model: str = DEFAULT_TEXT_MODEL,
    ) -> None:
        self.views = views
        self.text_columns = text_columns
        self.text_model = text_model

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        frame = _named(X)
        texts = [_column(frame, name).name for name in self.text_columns or ()]
        codings: dict[str, Coding] = {}
        noted = defaultdict(list)
        for name in frame:
            if name in texts:
                coding: Coding = {"kind": "text"}
            elif any(matches(name, view) for view in self._patterns().values()):
                is_named = name in (self.views or ())
                coding = choose_coding(_column(frame, name), self.text_columns is None, is_named)
            else:
                continue
            for note in [NOTES.get(coding["kind"]), *coding.pop("notes", ())]:
                noted[note].append(name)
            if coding["kind"] not in LEFT_OUT:
                codings[name] = coding
        self.notes_ = [f"{note}: {listed(names)}." for note, names in noted.items() if note]
        for view, pattern in self._patterns().items():
            if self.views and not any(matches(name, pattern) for name in frame):
                problem = f'The view "{view}" matches none of the columns {listed(list(frame))}.'
                raise InputError(f"{problem} Correct views=; * stands for any text.")
            if not any(matches(name, pattern) for name in codings):
                problem = f'There is nothing to learn from in the view "{view}".'
                cure = "Beside the id and label it needs a named column whose cells vary."
                raise InputError(" ".join([problem, cure, *self.notes_]))
        texts = [name for name, coding in codings.items() if coding["kind"] == "text"]
        words = {name: WordView().fit(as_text(frame[name])) for name in texts}
        return self._arrange(codings, words)

    def _patterns(self) -> dict[str, str]:
        return {view: view for view in self.views or ()} or {"all": "*"}

    def _arrange(self, codings: dict[str, Coding], words: dict[str, WordView]) -> Self:
        """Name the features and views: first the plain ones, and then the words of each text."""
        self.codings_, self.words_, self.text_columns_ = codings, words, list(words)
        plain = {name: coding for name, coding in codings.items() if name not in words}
        self.number_columns_ = [n for n in plain if not plain[n].keys() & {"values", "format"}]
        features = []  # each one's column and its own name
        for name, coding in plain.items():
            if "values" in coding:
                features += [(name, f"{name}={value}") for value in coding["values"]]
            else:
                features.append((name, name))
        self._names, self._views = distinct(feature for _, feature in features), {}
        for view, pattern in self._patterns().items():
            if places := [n for n, (name, _) in enumerate(features) if matches(name, pattern)]:
                self._views[view] = places
        for name, words_view in words.items():
            start, width = len(self._names), words_view.transform([""]).shape[1]
            self._views[f"{name}: words"] = list(range(start, start + width))
            self._names += [f"{name}: words {place + 1}" for place in range(width)]
        self.views_ = self._views
        return self

    def views_of(self, width: int) -> dict[str, list[int]]:
        """All the views, given the number of features that `transform` returns."""
        places = np.arange(len(self._names), width)
        parts = np.split(places, len(self.text_columns_)) if places.size else []
        named = zip(self.text_columns_, parts, strict=False)
        return self._views | {f"{name}: pretrained": part.tolist() for name, part in named}

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        """Shape: (rows, features)."""
        check_is_fitted(self)
        frame = _named(X)
        columns = {name: _column(frame, name) for name in self.codings_ if name not in self.words_}
        texts = {name: as_text(_column(frame, name)) for name in self.words_}
        pretrained = self._pretrained(texts)
        width = len(self._names) + sum(block.shape[1] for block in pretrained)
        if len(frame) * width > MAX_VALUES:
            raise InputError(
                f"With its categories and texts the table grows past {MAX_VALUES:,} values. "
                "Choose fewer columns with views=, or use fewer rows."
            )
        features, start = np.empty((len(frame), width), np.float32 if texts else np.float64), 0
        for block in chain(
            (encode(column, self.codings_[name]) for name, column in columns.items()),
            (view.transform(texts[name]) for name, view in self.words_.items()),
            pretrained,
        ):
            features[:, start : start + block.shape[1]] = block
            start += block.shape[1]
        self.views_ = self.views_of(width)
        return features

    def _pretrained(self, texts: dict[str, list[str]]) -> list[np.ndarray]:
        if self.text_model == "none":
            return []
        return [TextModel(self.text_model).transform(column) for column in texts.values()]

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        check_is_fitted(self)
        if self.views_ == self._views:  # Only the model knows how long its vectors are.
            blocks = self._pretrained({name: [""] for name in self.words_})
            self.views_ = self.views_of(len(self._names) + sum(b.shape[1] for b in blocks))
        last = [(view, len(own)) for view, own in self.views_.items() if view not in self._views]
        names = [f"{view} {place + 1}" for view, width in last for place in range(width)]
        return np.array(self._names + names, dtype=object)

    def state(self) -> dict[str, Any]:
        return {
            "views": list(self.views) if self.views else None,
            "text_model": self.text_model,
            "columns": [{"name": name, **coding} for name, coding in self.codings_.items()],
            "words": [view.state() for view in self.words_.values()],
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        codings = {column["name"]: column for column in state["columns"]}
        texts = [name for name, coding in codings.items() if coding["kind"] == "text"]
        words = dict(zip(texts, map(WordView.from_state, state["words"]), strict=True))
        restored = cls(state["views"], texts, state["text_model"])
        restored.notes_ = []
        return restored._arrange(codings, words)


def _named(X: pd.DataFrame) -> pd.DataFrame:
    frame = pd.DataFrame(X)
    return frame.set_axis(distinct(map(str, frame.columns)), axis=1)


def _column(frame: pd.DataFrame, name: str) -> pd.Series:
    """The column of this name in any letter case, with objects and durations as numbers or text."""
    found = [name] if name in frame else [own for own in frame if folded(own) == folded(name)]
    if not found:
        raise InputError(f'No column "{name}" among {listed(list(frame))}. Add it, or rename it.')
    column = frame[found[0]]
    if column.dtype == object:
        texts = pd.Series(as_text(column), name=column.name, dtype="str").replace("", None)
        if any(isinstance(cell, str) for cell in column):
            return texts
        return texts.astype(float) if all(map(PLAIN.fullmatch, texts.dropna())) else texts
    return column / pd.Timedelta(days=1) if column.dtype.kind == "m" else column
