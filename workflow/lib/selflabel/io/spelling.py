"""One spelling for names that people typed in several ways."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

_INVISIBLE = str.maketrans("", "", "\u200b\u2060\ufeff")  # they come along when text is pasted


def folded(name: str) -> str:
    """What is left of a name without letter case, outer spaces and the way letters are stored."""
    return unicodedata.normalize("NFKC", name).casefold().strip()


def unify_labels(labels: Sequence[str]) -> list[str]:
    """Give each class its most frequent spelling (the first among equals), without outer spaces."""
    spelling: dict[str, str] = {}
    for label, _ in Counter(label.strip() for label in labels).most_common():
        spelling.setdefault(_class_key(label), label)
    unified = {label: spelling[_class_key(label)] for label in set(labels)}
    return [unified[label] for label in labels]


def same_class(one: str, other: str) -> bool:
    return _class_key(one) == _class_key(other)


def _class_key(label: str) -> str:
    # pandas writes class 1 as 1.0 in a column with blanks, and people then type 1.
    return re.sub(r"^(-?\d+)\.0$", r"\1", folded(label.translate(_INVISIBLE)))
