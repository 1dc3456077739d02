"""Time and memory of each target as its input grows: benchmarks/run DATA scale"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

from benchmarks.timing import run_workflow
from selflabel.home import HOME
from selflabel.planning.plan import Plan
from selflabel.planning.studies import BAGS
from selflabel.reports.table_formats import markdown
from selflabel.studies.corpus import Corpus
from selflabel.studies.typicalness import (
    EXACT_UP_TO,
    fill_bags,
    overall_typicalness,
    typicalness_by_view,
)

# Jobs run here, and list the memory that they would ask Slurm for.
AS_ON_SLURM = ("--profile", str(HOME / "profiles/slurm"), "--executor", "local", "--jobs", "2")
LABELS = 100
Case = tuple[str, str, list[str]]  # the input, the target and the settings


def cost(folder: Path, target: str, settings: list[str]) -> dict[str, Any]:
    seconds = run_workflow(folder, target, *AS_ON_SLURM, "--config", *settings)
    listing = max((folder / ".snakemake/log").iterdir()).read_text()
    jobs = re.findall(r" +log: (.*)\n(?: .*\n)*? +resources: .*?mem_mb=(\d+)", listing)
    asked = np.array([int(request) for _, request in jobs])
    # On Linux a job's peak starts at that of Snakemake, its parent.
    logs = [(folder / log).read_text() for log, _ in jobs]
    used = np.array([int(re.findall(r"at most (\d+) MB", log)[-1]) for log in logs])
    share = f"{(used / asked).max():.0%}"
    return {"seconds": round(seconds), "peak MB": used.max(), "of the request": share}


def studies(data: Path) -> Iterator[Case]:
    small, large = (f"data={data / name}" for name in ("vistex-128", "vistex-512"))
    yield "the sample", "cotraining", ["data=sample"]
    yield "vistex-128, 3,904 tiles", "cotraining", [small, "tile=16"]
    yield "vistex-512, 2,176 tiles", "cotraining", [large]
    yield "vistex-512, 34,816 tiles", "cotraining", [large, "tile=16", "name=large"]
    yield "five sets, 50 splits", "selftraining", ["data=sample"]
    yield "vistex-128, 3,904 tiles", "sweeps", [small, "tile=16"]


def own_data(folder: Path) -> Iterator[Case]:
    X, y = make_classification(100_000, 50, n_informative=20, n_classes=5, random_state=0)
    table = pd.DataFrame(X.round(6)).add_prefix("x").assign(label=y.astype(str))
    table.to_csv(folder / "labelled.csv", index_label="id")
    table.assign(label=table["label"][:LABELS]).to_csv(folder / "few.csv", index_label="id")
    # A folder for each, so that each pays for reading the input.
    for target, file in (("suggest", "few"), ("label", "few"), ("compare", "labelled")):
        yield "100,000 × 50", target, [f"data={file}.csv", f"name={target}"]


def sampling_error(corpus: Corpus) -> Iterator[dict[str, Any]]:
    """Of typicalness, in the classes that are large enough to be sampled."""
    exact, sampled = (
        overall_typicalness(typicalness_by_view(corpus.views, corpus.codes, 0, limit))
        for limit in (len(corpus.codes), EXACT_UP_TO)
    )
    settings: Any = Plan({}).studies.study(*BAGS)
    bags = [fill_bags(each, corpus.codes, corpus.classes, settings) for each in (exact, sampled)]
    for code, name in enumerate(corpus.classes):
        members = corpus.codes == code
        if members.sum() > EXACT_UP_TO:
            errors = abs(exact - sampled)[members]
            row = {"class": name, "tiles": members.sum()}
            row |= {"mean error": errors.mean(), "largest error": errors.max()}
            for bag in ("typical", "untypical"):
                rows = bags[0][bag]
                row[f"{bag} bag kept"] = np.isin(rows[members[rows]], bags[1][bag]).mean()
            yield row


def main(data: Path) -> None:
    with TemporaryDirectory() as name:
        folder, rows = Path(name), []
        for cases in (studies(data), own_data(folder)):
            for given, target, settings in cases:
                rows.append({"input": given, "target": target} | cost(folder, target, settings))
                print(*rows[-1].values(), sep="; ", file=sys.stderr)
        print(markdown(pd.DataFrame(rows)))
        corpus = Corpus.load(folder / "results/large/work/corpus.npz")
        print(markdown(pd.DataFrame(sampling_error(corpus))))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
