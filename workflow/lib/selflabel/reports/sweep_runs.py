"""The runs of a sweep's variants as one table, and each run's score on each part of the study."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from selflabel.io.versions import load_json
from selflabel.reports.results import start_name

MEASURES = ["accuracy", "balanced_accuracy"]
EVERYTHING = "all starts"


def load_sweep(
    sweep: Mapping[str, Any], paths: Iterable[str]
) -> tuple[pd.DataFrame, dict[str, str]]:
    """The runs, and why each missing variant could not run. No runs if nothing can be compared."""
    results = dict(zip(sweep["variants"], map(load_json, paths), strict=True))
    skipped = {name: result["skipped"] for name, result in results.items() if not result["rows"]}
    skipped |= sweep["skipped"]
    tables = {
        name: pd.DataFrame(result["rows"]) for name, result in results.items() if result["rows"]
    }
    if len(tables) < 2:
        return pd.DataFrame(columns=["variant"]), skipped
    return pd.concat(tables, names=["variant"]).reset_index(0).reset_index(drop=True), skipped


def by_part(runs: pd.DataFrame) -> pd.DataFrame:
    """One row for each variant, part, round and run: the mean over the pairs and classes.

    A part is a kind of start, or all of them; in a self-training sweep it is a data set.
    """
    if "dataset" in runs:
        parts = runs.assign(part=runs["dataset"])
    else:
        joint = runs[runs["learner"] == "joint"].assign(overlap=0.0)
        starts = joint.assign(part=list(map(start_name, joint["bag"], joint["distribution"])))
        parts = pd.concat([joint.assign(part=EVERYTHING), starts])
        # A start is shown apart only where it can be compared with itself, and isn't all there is.
        if starts.groupby("variant")["part"].nunique().max() == 1:
            parts = parts[parts["part"] == EVERYTHING]
    means = [*MEASURES, "pseudo_labels", "pseudo_right", "overlap"]
    grouped = parts.groupby(["variant", "part", "round", "run"], sort=False)
    draws = grouped["draw"].agg(lambda draws: hash(frozenset(draws)))
    return grouped[means].mean().assign(draws=draws).reset_index()


def last_round(parts: pd.DataFrame) -> pd.DataFrame:
    return parts[parts["round"] == parts.groupby("variant")["round"].transform("max")]


def remove_dropped(answers: Sequence[str], folder: Path) -> None:
    """Files of sweeps that the settings no longer list would pass for current results."""
    current = set(map(Path, answers))  # beside them lie the answers of earlier sweeps
    for answer in set(Path(answers[0]).parent.glob("*.json")) - current:
        for part in ("figures", "tables", "runs"):
            for kind in ("csv", "md", "tex", "png", "pdf"):
                (folder / part / f"{answer.stem}.{kind}").unlink(missing_ok=True)
        answer.unlink()
