"""One spelling for each class, the words that mean "no label", and lists in messages."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import combinations, islice
from os.path import commonprefix

# What R, pandas, databases, spreadsheets and people put in a cell that has no value.
PLACEHOLDERS = {
    *("NA", "N/A", "n/a", "NaN", "nan", "<NA>", "NULL", "null", "\\N", "?", "-", "–", "—", "."),
    *("#N/A", "#NV", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"),
}
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")  # They come along when text is pasted.
_CODES = re.compile(r"\d+|\b\w{1,2}\b")


def folded(text: str) -> str:
    """What is left of a name without letter case, spare spaces and the way letters are stored."""
    return " ".join(unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold().split())


def class_key(label: str) -> str:
    """Equal for all spellings of one class. A single letter keeps its case: a and A differ."""
    key = folded(label)
    if len(key) == 1 and label.isupper():
        return key.upper()
    # pandas writes class 1 as 1.0 in a column with blanks, and people then type 1.
    return re.sub(r"^(-?\d+)\.0$", r"\1", key)


def spellings(counts: Counter[str], key: Callable[[str], str] = class_key) -> dict[str, str]:
    """For each spelling, the most frequent one with the same key (the first among equals)."""
    usual = {"": ""}
    return {text: usual.setdefault(key(text), text) for text, _ in counts.most_common()}


def unify_labels(labels: Sequence[str]) -> list[str]:
    """Give each class its most frequent spelling, without outer spaces."""
    usual = spellings(Counter(map(str.strip, labels)))
    return [usual[label.strip()] for label in labels]


def merge_notes(labels: Sequence[str]) -> list[str]:
    """A sentence for each spelling that `unify_labels` changes."""
    usual = spellings(Counter(map(str.strip, labels)))
    return [f'The label "{old}" was read as "{new}".' for old, new in usual.items() if old != new]


def near_misses(classes: Iterable[str]) -> list[tuple[str, str]]:
    """The pairs that are one typo apart. Numbers and short codes, as in "type 2b", are no typos."""
    keys = {name: folded(name) for name in sorted(classes)}
    codes = {name: _CODES.findall(key) for name, key in keys.items()}
    pairs = combinations(keys, 2)
    return [(a, b) for a, b in pairs if codes[a] == codes[b] and _one_typo(keys[a], keys[b])]


def _one_typo(a: str, b: str) -> bool:
    shared = len(commonprefix([a, b]))
    a, b = a[shared:], b[shared:]
    # The first letter that differs is one too many, wrong, missing, or swapped with the next.
    return a[1:] == b or a[1:] == b[1:] or a == b[1:] or a == b[1::-1] + b[2:]


def without_placeholders(labels: list[str], exported: bool) -> tuple[list[str], list[str]]:
    """The labels with "" for NA and the like, and notes. With `exported`, -1 may be one too."""
    counts = Counter(labels)
    blank = counts.keys() & PLACEHOLDERS
    if "+" in counts:
        blank -= {"-", "–"}
    minus_one = counts.keys() & {"-1", "-1.0"}
    others = set(map(class_key, counts.keys() - minus_one))
    # -1 is scikit-learn's "no label", but also a class beside 1, and on a scale around 0.
    if exported and not blank and "" not in counts and len(others) != 1:
        most = 2 * sum(counts[label] for label in minus_one) > len(labels)
        if "-2" not in others and (most or others != {"0", "1"}):
            blank = minus_one
    notes = [
        f'"{label}" was read as no label ({counts[label]:,} of {len(labels):,} rows). '
        "If it is a class, give it another name."
        for label in sorted(blank)
    ]
    return ["" if label in blank else label for label in labels], notes


def listed(things: Collection[object], most: int = 8) -> str:
    """The first few, for a message."""
    shown = (f'"{thing[:40]}"' if isinstance(thing, str) else str(thing) for thing in things)
    more = f" and {len(things) - most:,} more" if len(things) > most else ""
    return ", ".join(islice(shown, most)) + more


def joined(things: Iterable[str]) -> str:
    """All of them, as in "a, b and c"."""
    *others, last = list(things) or ["none"]
    return f"{', '.join(others)} and {last}" if others else last
