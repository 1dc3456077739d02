"""Clocks for work in this process and for runs of the workflow."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from selflabel.home import HOME


def side_by_side(*works: Callable[[], object], repeats: int = 5) -> list[float]:
    """The least CPU time of each, in seconds. They take turns, so all meet the same load."""
    best = [float("inf")] * len(works)
    for _ in range(repeats):
        for place, work in enumerate(works):
            started = time.process_time()
            work()
            best[place] = min(best[place], time.process_time() - started)
    return best


def run_workflow(folder: Path, *arguments: str, snakefile: Path = HOME / "Snakefile") -> float:
    """Seconds on the wall clock, on two cores."""
    folder.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "snakemake", "-s", str(snakefile), "--cores", "2", *arguments]
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - started
