"""How figures, tables and reports put names and numbers."""

from collections.abc import Iterable

METHOD_NAMES = {
    "knn": "k-NN",
    "self_training": "self-training",
    "self_training_svm": "self-training with the SVM",
    "svm": "supervised SVM",
    "cotraining": "co-training",
    "auto": "auto",
}
UNCLEAR = "not a clear difference"


def points(difference: float) -> str:
    """A difference between two fractions, in percentage points."""
    return f"{100 * difference:+.1f}".replace("-", "−")


def with_interval(difference: float, low: float, high: float) -> str:
    interval = f" ({points(low)} to {points(high)})" if low == low else ""
    return f"{points(difference)} points{interval}"


def listing(things: Iterable[str]) -> str:
    *others, last = list(things) or ["none"]
    return f"{', '.join(others)} and {last}" if others else last


def pair_name(pair: str) -> str:
    return {"svm": "SVM on each view", "knn": "k-NN on each view"}.get(pair, f"both on {pair}")


def start_name(bag: str, distribution: str) -> str:
    return f"{bag}, {distribution.replace('nonm', 'non-m')}".removesuffix(", as drawn")
