"""Turns a table's numbers, categories, dates and texts into views of finite numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, compress
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from selflabel.errors import InputError
from selflabel.io.models import DEFAULT_TEXT_MODEL
from selflabel.io.numerals import MISSING, PLAIN, BadCell, as_text, distinct_texts, read_numbers
from selflabel.io.spelling import class_key, folded, listed, spellings
from selflabel.io.tables import distinct, matches

MAX_CATEGORIES, MAX_OPTIONS = 30, 100
MAX_VALUES = 250_000_000

Coding = dict[str, Any]  # how one column becomes features: its "kind", and what that kind needs

_NOTES = {
    "filled": "Empty cells got the median of their column in",
    "tick": "One value beside empty cells became 1 for filled and 0 for empty in",
    "category": f"Text became a 0/1 feature for each repeated value (at most {MAX_CATEGORIES}) in",
    "options": "Each of the options listed in a cell became a 0/1 feature in",
    "text": "Read as free text (text_columns= names others)",
    "constant": "Left out, because they are empty or the same in every row",
    "names": "Left out, because their text hardly repeats (text_columns= makes it free text)",
    "counter": "Left out, because they look like row numbers (their name in views= keeps them)",
}
_DAYS = ["%d.%m.%Y", "%m/%d/%Y", "%d/%m/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d %b %Y", "%d-%b-%Y"]
_DAYS += ["%d %B %Y", "%b %d, %Y", "%B %d, %Y", *(day.replace("Y", "y") for day in _DAYS)]
_TIMES = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]
_DATE_FORMATS = ["ISO8601", *(day + time for time in _TIMES for day in _DAYS)]
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")  # Thai to Chinese
_FILE_NAME = re.compile(r".{,200}\w\.(jpe?g|png|tiff?|gif|bmp|pdf|txt|csv|docx?|xlsx?|wav|mp[34])")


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
        treated = defaultdict(list)
        for name in frame:
            if name in texts or any(matches(name, view) for view in self.views or "*"):
                coding = {"kind": "text"} if name in texts else self._coding(_column(frame, name))
                for note in [_NOTES.get(coding["kind"]), *coding.pop("notes", ())]:
                    treated[note].append(name)
                if coding["kind"] not in ("constant", "names", "counter"):
                    codings[name] = coding
        self.notes_ = [f"{note}: {listed(names)}." for note, names in treated.items() if note]
        for view, pattern in self._patterns().items():
            if self.views and not any(matches(name, pattern) for name in frame):
                problem = f'The view "{view}" matches none of the columns {listed(list(frame))}.'
                raise InputError(f"{problem} Correct views=; * stands for any text.")
            if not any(matches(name, pattern) for name in codings):
                problem = f'There is nothing to learn from in the view "{view}".'
                cure = "Beside the id and label it needs a named column whose cells vary."
                raise InputError(" ".join([problem, cure, *self.notes_]))
        from selflabel.views.words import WordView

        texts = [name for name, coding in codings.items() if coding["kind"] == "text"]
        return self._arrange(
            codings, {name: WordView().fit(as_text(frame[name])) for name in texts}
        )

    def _patterns(self) -> dict[str, str]:
        return {view: view for view in self.views or ()} or {"all": "*"}

    def _coding(self, column: pd.Series) -> Coding:
        coding: Coding = {"kind": "number", "notes": []}
        if column.dtype.kind not in "fiu":
            places, texts = distinct_texts(column)
            filled = [text for text in texts if text.lower() not in MISSING]
            if not (layout := _date_format(filled[:: len(filled) // 200 + 1])):
                counts = _merged(zip(texts, np.bincount(places).tolist(), strict=True))
                return _text_coding(counts, find_text=self.text_columns is None)
            example = pd.Timestamp("2001-12-31").strftime(layout.replace("ISO8601", "%Y-%m-%d"))
            note = f"Dates, read as in {example}, became a number of days in"
            coding = {"kind": "date", "format": layout, "notes": [note]}
        values = _numbers(column, coding)
        present = values[~np.isnan(values)]
        if not present.size or present.min() == present.max():
            # A column of ticks, 1 or nothing, would be constant once filled with its median.
            return coding | {
                "kind": "tick" if 0 < present.size < values.size else "constant",
                "notes": [],
            }
        if _counts_rows(present, coding["kind"]) and column.name not in (self.views or ()):
            return {"kind": "counter"}
        coding["notes"] += [_NOTES["filled"]] if present.size < values.size else []
        return coding | {"median": float(np.median(present))}

    def _arrange(self, codings: dict[str, Coding], words: dict[str, Any]) -> Self:
        """Name the features and views: first the plain ones, and then the words of each text."""
        self.codings_, self.words_, self.text_columns_ = codings, words, list(words)
        plain = {name: coding for name, coding in codings.items() if name not in words}
        self.number_columns_ = [n for n in plain if not plain[n].keys() & {"values", "format"}]
        features = [
            (name, name + ending)
            for name, coding in plain.items()
            for ending in [f"={value}" for value in coding.get("values", ())] or [""]
        ]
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

    def transform(
        self, X: pd.DataFrame, vectors: Mapping[str, np.ndarray] | None = None
    ) -> np.ndarray:
        """Shape (rows, features). `vectors` holds a text column's pretrained ones, if at hand."""
        check_is_fitted(self)
        frame = _named(X)
        columns = {name: _column(frame, name) for name in self.codings_ if name not in self.words_}
        texts = {name: as_text(_column(frame, name)) for name in self.words_}
        pretrained = self._pretrained(texts, vectors or {})
        width = len(self._names) + sum(block.shape[1] for block in pretrained)
        if len(frame) * width > MAX_VALUES:
            raise InputError(
                f"With its categories and texts the table grows past {MAX_VALUES:,} values. "
                "Choose fewer columns with views=, or use fewer rows."
            )
        features, start = np.empty((len(frame), width), np.float32 if texts else np.float64), 0
        for block in chain(
            (_features(column, self.codings_[name]) for name, column in columns.items()),
            (view.transform(texts[name]) for name, view in self.words_.items()),
            pretrained,
        ):
            features[:, start : (start := start + block.shape[1])] = block
        self.views_ = self.views_of(width)
        return features

    def _pretrained(
        self, texts: dict[str, list[str]], known: Mapping[str, np.ndarray]
    ) -> list[np.ndarray]:
        if self.text_model == "none" or texts.keys() <= known.keys():
            return [known[name] for name in texts if self.text_model != "none"]
        from selflabel.views.pretrained import TextModel

        model = TextModel(self.text_model)
        return [known[name] if name in known else model.transform(texts[name]) for name in texts]

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        check_is_fitted(self)
        if self.views_ == self._views:  # Only the model knows how long its vectors are.
            blocks = self._pretrained({name: [""] for name in self.words_}, {})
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
        from selflabel.views.words import WordView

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
        numbers = not any(isinstance(cell, str) for cell in column)
        return (
            texts.astype(float) if numbers and all(map(PLAIN.fullmatch, texts.dropna())) else texts
        )
    return column / pd.Timedelta(days=1) if column.dtype.kind == "m" else column


def _features(column: pd.Series, coding: Coding) -> np.ndarray:
    if "values" not in coding:
        values = _numbers(column, coding)[:, None]
        if coding["kind"] == "tick":
            return ~np.isnan(values)
        return np.where(np.isnan(values), coding["median"], values)
    known = {_key(value): place for place, value in enumerate(coding["values"])}
    if column.dtype.kind in "fiu":  # "01" arrives as 1 if the column holds nothing but digits.
        known = {
            _key(str(float(key))): n for key, n in known.items() if PLAIN.fullmatch(key)
        } | known
    places, texts = distinct_texts(column)
    ticked = np.zeros((len(texts), len(coding["values"])), dtype=bool)
    for row, text in enumerate(texts):
        keys = map(_key, _options(text) if coding["kind"] == "options" else [text])
        ticked[row, [known[key] for key in keys if key in known]] = True
    return ticked[places]


def _numbers(column: pd.Series, coding: Coding) -> np.ndarray:
    """A column's numbers, or its dates as days since 1970; NaN where missing."""
    if "format" in coding:
        places, texts = distinct_texts(column)
        days = _days(texts, coding["format"])
        unread = np.array(texts, dtype=object)[np.isnan(days)]
        days[np.isnan(days)] = _days(unread, "ISO8601")  # as workbooks and Parquet files give them
        odd = [text for text in compress(texts, np.isnan(days)) if text.lower() not in MISSING]
        if len(odd) > np.isfinite(days).sum():
            raise InputError(f'Column "{column.name}": "{odd[0]}" is not a date like 2001-12-31.')
        return days[places]
    try:
        return read_numbers(column)
    except BadCell as bad:
        raise InputError(f'Row {bad.args[0] + 1}, column "{column.name}": {bad.args[1]}') from None


def _days(texts: Sequence[str] | np.ndarray, layout: str) -> np.ndarray:
    dates = pd.to_datetime(pd.Index(texts, dtype=object), format=layout, errors="coerce", utc=True)
    return np.array((dates - pd.Timestamp(0, unit="s", tz="UTC")) / pd.Timedelta(days=1))


def _date_format(texts: list[str]) -> str | None:
    """The format that fits most of these texts, if it fits nine in ten."""
    dated = [text for text in texts if len(text) < 40 and re.search(r"\d\D+\d", text)]
    if not dated or len(dated) < 0.9 * len(texts):
        return None
    fits = {layout: np.isfinite(_days(dated, layout)).mean() for layout in _DATE_FORMATS}
    return max(fits, key=fits.__getitem__) if max(fits.values()) >= 0.9 else None


def _counts_rows(values: np.ndarray, kind: str) -> bool:
    """In a table that was sorted by class, a running number or date gives the class away."""
    if len(values) < 20 or kind == "number" and (values != np.rint(values)).any():
        return False
    steps = np.diff(values)
    shuffled = np.ptp(values) == len(values) - 1 == len(pd.unique(values)) - 1
    return shuffled or max((steps > 0).mean(), (steps < 0).mean()) >= 0.95


def _text_coding(counts: Counter[str], find_text: bool) -> Coding:
    if len(counts) <= 1:
        return {"kind": "constant"}
    del counts[""]
    sample = list(counts)[:: len(counts) // 1000 + 1]
    options = _merged((option, counts[text]) for text in sample for option in _options(text))
    repeated = [option for option, count in options.most_common() if count > 1]
    # Ticked options are fewer than their mixtures, even if some people write in their own.
    if 0 < len(repeated) <= MAX_OPTIONS and len(options) < len(sample):
        return {"kind": "options", "values": repeated}
    common = [value for value, count in counts.most_common(MAX_CATEGORIES) if count > 1]
    covered = sum(counts[value] for value in common) / counts.total()
    if find_text and covered < 0.8 and np.mean(list(map(_word_count, sample))) >= 2.5:
        return {"kind": "text"}
    if not common or len(counts) > max(MAX_CATEGORIES, counts.total() / 2):
        return {"kind": "names"}
    return {"kind": "category", "values": common}


def _key(text: str) -> str:
    return class_key(text).casefold()


def _merged(pairs: Iterable[tuple[str, int]]) -> Counter[str]:
    """Texts with their counts, each under its most frequent spelling."""
    counts, merged = Counter[str](), Counter[str]()
    for text, count in pairs:
        counts[text] += count
    usual = spellings(counts, _key)
    for text, count in counts.items():
        merged[usual[text]] += count
    return merged


def _options(text: str) -> list[str]:
    return [option for part in re.split("[,;|\n]", text) if (option := part.strip(" []'\""))] or [
        text
    ]


def _word_count(text: str) -> float:
    """Where a script has no spaces, two characters count as a word. A file name has none."""
    start = "" if _FILE_NAME.fullmatch(text.lower()) else text[:200]
    words = sum(any(map(str.isalpha, word)) for word in re.split(r"[\s,;|]", start))
    return max(words, len(_UNSPACED.findall(start)) / 2)
