"""One spelling for names that people typed in several ways."""

import unicodedata
from collections import Counter
from collections.abc import Sequence


def folded(name: str) -> str:
    """What is left of a name without letter case, outer spaces and the way accents are stored."""
    return unicodedata.normalize("NFC", name.strip().casefold())


def unify_labels(labels: Sequence[str]) -> list[str]:
    """Give each class its most frequent spelling (the first among equals), without outer spaces."""
    spelling: dict[str, str] = {}
    for label, _ in Counter(label.strip() for label in labels).most_common():
        spelling.setdefault(folded(label), label)
    unified = {label: spelling[folded(label)] for label in set(labels)}
    return [unified[label] for label in labels]
