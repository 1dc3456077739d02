"""What one column of a table holds (numbers, dates, categories or text), and its features."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from selflabel.errors import InputError
from selflabel.io.numerals import MISSING, PLAIN, BadCell, distinct_texts, read_numbers
from selflabel.io.spelling import class_key, spellings

MAX_CATEGORIES, MAX_OPTIONS = 30, 100

Coding = dict[str, Any]  # how one column becomes features: its "kind", and what that kind needs

LEFT_OUT = ("constant", "names", "counter")  # the kinds that give no features
NOTES = {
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


def choose_coding(column: pd.Series, find_text: bool, keep_counter: bool) -> Coding:
    """Its "notes", if any, are for the user, beside the one in `NOTES` for its kind."""
    coding: Coding = {"kind": "number", "notes": []}
    if column.dtype.kind not in "fiu":
        places, texts = distinct_texts(column)
        filled = [text for text in texts if text.lower() not in MISSING]
        layout = _date_format(filled[:: len(filled) // 200 + 1])
        if not layout:
            counts = _merged(zip(texts, np.bincount(places).tolist(), strict=True))
            return _text_coding(counts, find_text)
        example = pd.Timestamp("2001-12-31").strftime(layout.replace("ISO8601", "%Y-%m-%d"))
        note = f"Dates, read as in {example}, became a number of days in"
        coding = {"kind": "date", "format": layout, "notes": [note]}
    values = _numbers(column, coding)
    present = values[~np.isnan(values)]
    if not present.size or present.min() == present.max():
        # A column of ticks, 1 or nothing, would be constant once filled with its median.
        kind = "tick" if 0 < present.size < values.size else "constant"
        return coding | {"kind": kind, "notes": []}
    if _counts_rows(present, coding["kind"]) and not keep_counter:
        return {"kind": "counter"}
    if present.size < values.size:
        coding["notes"].append(NOTES["filled"])
    return coding | {"median": float(np.median(present))}


def encode(column: pd.Series, coding: Coding) -> np.ndarray:
    """Shape: (rows, the column's features). Free text is not encoded here."""
    if "values" not in coding:
        values = _numbers(column, coding)[:, None]
        if coding["kind"] == "tick":
            return ~np.isnan(values)
        return np.where(np.isnan(values), coding["median"], values)
    known = {_key(value): place for place, value in enumerate(coding["values"])}
    if column.dtype.kind in "fiu":  # "01" arrives as 1 if the column holds nothing but digits.
        as_numbers = {_key(str(float(key))): n for key, n in known.items() if PLAIN.fullmatch(key)}
        known = as_numbers | known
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
        raise InputError(f'Row {bad.row + 1}, column "{column.name}": {bad.problem}') from None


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
    if len(values) < 20 or (kind == "number" and (values != np.rint(values)).any()):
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
    parts = (part.strip(" []'\"") for part in re.split("[,;|\n]", text))
    return [part for part in parts if part] or [text]


def _word_count(text: str) -> float:
    """Where a script has no spaces, two characters count as a word. A file name has none."""
    start = "" if _FILE_NAME.fullmatch(text.lower()) else text[:200]
    words = sum(any(map(str.isalpha, word)) for word in re.split(r"[\s,;|]", start))
    return max(words, len(_UNSPACED.findall(start)) / 2)
