"""Us against the peers, side by side: benchmarks/run DATA"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from skimage.feature import graycomatrix, graycoprops
from sklearn.neighbors import KNeighborsClassifier
from sklearn.semi_supervised import SelfTrainingClassifier

from benchmarks.thesis_runs import Run, thesis_runs
from benchmarks.timing import run_workflow, side_by_side
from selflabel import ReinforcedSelfTrainingClassifier
from selflabel.io.book import load_book_set
from selflabel.io.pictures import read_picture
from selflabel.reports.table_formats import markdown
from selflabel.views.correlogram import correlogram_features
from selflabel.views.palette import palettes_for, quantize
from selflabel.views.tiles import cut

Row = tuple[str, str, float, float]  # the work, the peer, its seconds and ours
COLOURS, TILE = 32, 64


def one_run(work: Path) -> Iterator[Row]:
    def timed(run: Run) -> list[float]:
        return side_by_side(
            run.study,
            lambda: run.scored(run.fit_sslearn()),
            lambda: run.scored(run.fit_mvlearn()),
            run.fit_ours,
            run.fit_sslearn,
            run.fit_mvlearn,
            repeats=3,
        )

    times = np.mean([timed(run) for run in thesis_runs(work, 1)], axis=0).reshape(2, 3)
    for what, (ours, *peers) in zip(("One thesis run", "fit alone"), times, strict=True):
        for peer, theirs in zip(("sslearn", "mvlearn"), peers, strict=True):
            yield what, peer, theirs, ours


def whole_study(scratch: Path, study: list[str], work: Path) -> Iterator[Row]:
    def peer() -> float:
        started = time.perf_counter()
        for run in thesis_runs(work, 20):
            run.scored(run.fit_sslearn())
        return time.perf_counter() - started

    packings = {"shard_by=bag": ["shard_by=bag"], "64 jobs": []}
    turns = [
        [
            peer(),
            *(run_workflow(scratch / f"{n} {jobs}", *study, *packings[jobs]) for jobs in packings),
        ]
        for n in range(3)
    ]
    theirs, *times = np.min(turns, axis=0)
    for jobs, ours in zip(packings, times, strict=True):
        yield f"Pictures to figures, {jobs}", "a bare sslearn loop", theirs, ours


def correlogram(data: Path) -> Iterator[Row]:
    originals = [read_picture(file) for file in sorted(data.glob("vistex-512/*.ppm"))[::4]]
    palettes = palettes_for(originals, len(originals), "kmeans", COLOURS, 0)
    pictures = map(quantize, originals, palettes)
    tiles = np.concatenate([cut(picture, TILE) for picture in pictures])

    def peer() -> None:
        for tile in tiles:
            counts = graycomatrix(tile, [1], np.arange(4) * np.pi / 4, COLOURS, symmetric=True)
            summed = counts.sum(axis=3, keepdims=True)
            for name in ("ASM", "entropy", "homogeneity", "contrast", "correlation"):
                graycoprops(summed, name)

    theirs, ours = side_by_side(peer, lambda: correlogram_features(tiles, COLOURS))
    yield (
        "Correlogram of a tile",
        "scikit-image, 5 of the 8",
        theirs / len(tiles),
        ours / len(tiles),
    )


def self_training() -> Iterator[Row]:
    X, truth = load_book_set("Digit1")
    rows = np.random.default_rng(0).permutation(len(X))[:1100]
    X, y = X[rows], np.where(np.arange(len(rows)) < 400, truth[rows], -1)
    knn = KNeighborsClassifier(3)
    peer = SelfTrainingClassifier(knn, criterion="k_best", k_best=20, max_iter=None)
    model = ReinforcedSelfTrainingClassifier(knn, batch_size=20)
    theirs, ours = side_by_side(lambda: peer.fit(X, y), lambda: model.fit(X, y))
    yield (
        f"k-NN self-training, {model.n_iter_} rounds",
        f"scikit-learn, {peer.n_iter_}",
        theirs,
        ours,
    )


def nothing_to_do(scratch: Path, finished: Path, study: list[str]) -> Iterator[Row]:
    empty = scratch / "Snakefile"
    # With no input at all, the rule itself would run each time.
    empty.write_text(f"rule all:\n    input: {str(empty)!r}\n")
    times = [
        (run_workflow(scratch / "empty", snakefile=empty), run_workflow(finished, *study))
        for _ in range(7)
    ]
    theirs, ours = np.min(times, axis=0)
    yield "A run with nothing to do", "an empty Snakefile", theirs, ours


def main(data: Path) -> None:
    study = ["cotraining", "--config", f"data={data / 'vistex-128'}", "tile=16"]
    with TemporaryDirectory() as name:
        scratch = Path(name)
        run_workflow(scratch / "study", *study)
        work = scratch / "study/results/vistex-128/work"
        rows = [
            *one_run(work),
            *whole_study(scratch, study, work),
            *correlogram(data),
            *self_training(),
            *nothing_to_do(scratch, scratch / "study", study),
        ]
    table = pd.DataFrame(rows, columns=["work", "peer", "theirs", "ours"])
    table["times_faster"] = (table["theirs"] / table["ours"]).map("{:.2f}".format)
    table[["theirs", "ours"]] = table[["theirs", "ours"]].map(
        lambda seconds: f"{seconds:.3g} s" if seconds > 0.3 else f"{1000 * seconds:.3g} ms"
    )
    print(markdown(table))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
