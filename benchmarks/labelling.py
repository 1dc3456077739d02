"""How well `suggest` and `label` work, and a peer beside them: benchmarks/run DATA labelling"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from benchmarks import real_data
from benchmarks.real_data import Data
from selflabel import AutoClassifier, suggest_rows
from selflabel.progress import progress
from selflabel.reports.table_formats import markdown
from selflabel.seeds import rng_for

SEEDS = range(5)
DESCRIBED = {"flowers": 40, "trashnet": 40, "eurosat": 40, "clinc10": 40, "trec": 60}
DESCRIBED |= {"banking77": 231}
TABLES = ["iris", "wine", "breast_cancer", "digits", "adult", "credit_g", "penguins"]
STRATEGIES, PENALTIES = ["MaxHerding", "TypiClust", "ProbCover"], [1, 10, 100, 1000]
SURE = 0.9

Row = dict[str, Any]


def most_rows(data: Data, seed: int) -> np.ndarray:
    """Nine tenths of the rows, shuffled: on the same rows, every seed would give the same picks."""
    return rng_for(seed, "most rows").permutation(len(data.X))[: len(data.X) * 9 // 10]


def hidden(truth: np.ndarray, given: Any) -> np.ndarray:
    return np.where(np.isin(np.arange(len(truth)), given), truth, -1)


def suggested(data: Data, count: int, seed: int, given: Any = ()) -> np.ndarray:
    """The `given` rows, and the `count` that `suggest` adds."""
    added = suggest_rows(data.X, count, data.views, seed, y=hidden(data.truth, given))
    return np.array([*given, *added])


def drawn(data: Data, count: int, seed: int) -> np.ndarray:
    return rng_for(seed, "random labels").permutation(len(data.X))[:count]


def scores(data: Data, given: np.ndarray, seed: int) -> Row:
    """Of `label`, given the labels of these rows, on all the others."""
    model = AutoClassifier(data.views, seed).fit(data.X, hidden(data.truth, given))
    right = np.delete(model.transduction_ == data.truth, given)
    sure = np.delete(model.label_distributions_.max(axis=1), given) >= SURE
    return {"error": 1 - right.mean(), "sure": sure.mean(), "sure and right": (sure & right).mean()}


def ours(data: Data, count: int, seed: int) -> Row:
    data = data.take(most_rows(data, seed))
    return scores(data, suggested(data, count, seed), seed)


def peer(data: Data, count: int, seed: int) -> Iterator[Row]:
    """scikit-activeml's picks and a logistic regression, in each setting."""
    from skactiveml import pool

    X, truth, _ = data.take(most_rows(data, seed))
    X = normalize(X)
    for name in STRATEGIES:
        settings: Row = {"n_classes": len(set(truth))} if name == "ProbCover" else {}
        if name == "MaxHerding":  # its paper's width; the library's default is nearly flat
            settings = {"metric_dict": {"gamma": 1.0}}
        strategy = getattr(pool, name)(random_state=seed, **settings)
        given = strategy.query(X, np.full(len(X), np.nan), batch_size=count)
        for C in PENALTIES:
            answers = LogisticRegression(C=C, max_iter=1000).fit(X[given], truth[given]).predict(X)
            yield {"setting": f"{name}, C={C}", "error": np.delete(answers != truth, given).mean()}


def summary(runs: list[Row]) -> Row:
    means = pd.DataFrame(runs).mean()
    right = means["sure and right"] / means["sure"] if means["sure"] else np.nan
    return {"error": means["error"], "sure": means["sure"], "right if sure": right}


def beside_the_peer(folder: Path, name: str) -> Row:
    """The peer gets, for each set, the setting that does best with hindsight."""
    data, count = real_data.load_described(folder, name), DESCRIBED[name]
    theirs = data._replace(X=real_data.peer_vectors(folder, name))
    runs = pd.DataFrame([row for seed in SEEDS for row in peer(theirs, count, seed)])
    errors = runs.groupby("setting")["error"].mean()
    alone = (data._replace(views=[view]) for view in data.views)
    best_view = min(summary([ours(one, count, seed) for seed in SEEDS])["error"] for one in alone)
    row = {"peer's best": errors.idxmin(), "peer": errors.min(), "our best view": best_view}
    return row | summary([ours(data, count, seed) for seed in SEEDS])


def with_useless_columns(folder: Path, name: str) -> Row:
    plain = real_data.load_table(folder, name)
    padded = [real_data.load_table(folder, name, rng_for(seed, "useless")) for seed in SEEDS]
    row = summary([ours(plain, 20, seed) for seed in SEEDS])
    runs = [ours(data, 20, seed) for seed, data in zip(SEEDS, padded, strict=True)]
    return row | {"error with useless columns": summary(runs)["error"]}


def by_choice_of_labels(data: Data, count: int) -> Row:
    runs = []
    for seed in SEEDS:
        first = suggested(data, count, seed)
        choices = {"suggested": first, "random": drawn(data, count, seed)}
        choices["as many again"] = suggested(data, count, seed, first)
        runs.append({name: scores(data, rows, seed)["error"] for name, rows in choices.items()})
    return pd.DataFrame(runs).mean().to_dict()


def show(rows: dict[str, Row]) -> None:
    table = pd.DataFrame(rows).T.map(lambda v: v if isinstance(v, str) else f"{100 * v:.1f}")
    print(markdown(table.reset_index(names="In %")), flush=True)


def main(folder: Path) -> None:
    show({name: beside_the_peer(folder, name) for name in progress(DESCRIBED, "Peers")})
    show({name: with_useless_columns(folder, name) for name in progress(TABLES, "Tables")})
    tiles, digits = real_data.load_vistex_tiles(folder), real_data.load_mfeat(folder)
    show({"VisTex": by_choice_of_labels(tiles, 20), "mfeat": by_choice_of_labels(digits, 50)})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
