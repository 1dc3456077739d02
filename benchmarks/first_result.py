"""From a fresh clone to both reports, beside release 0.1.0: benchmarks/run DATA first_result

Each side clones its commit and runs the README's first command on two cores, with empty package
caches. It needs a quiet machine and about ten minutes. DATA is not read.
"""

import os
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from selflabel.home import HOME

COMMITS = {"0.1.0": "d63c4c1", "now": "HEAD"}
ROUNDS = 2
MILESTONES = {
    "environment": ".venv/built",
    "thesis's report": "results/sample/cotraining/report.html",
    "paper's report": "results/selftraining/report.html",
}
# What benchmarks/run sets, and a new user would not have.
OURS = {"PYTHONPATH", "VIRTUAL_ENV", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"}


def first_run(commit: str, scratch: Path) -> dict[str, float]:
    """Seconds until each milestone and the end, and the number of lines printed."""
    clone = scratch / "selflabel"
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", HOME, clone], check=True)
    subprocess.run(["git", "checkout", "--quiet", commit], cwd=clone, check=True)
    env = {key: value for key, value in os.environ.items() if key not in OURS}
    env |= {"PIP_CACHE_DIR": str(scratch / "pip"), "UV_CACHE_DIR": str(scratch / "uv")}
    command, started = ["./run", "snakemake", "--cores", "2"], time.time()
    done = subprocess.run(command, cwd=clone, env=env, capture_output=True, text=True)
    seconds, output = time.time() - started, done.stdout + done.stderr
    if done.returncode:
        raise SystemExit(output)
    reached = {name: (clone / file).stat().st_mtime - started for name, file in MILESTONES.items()}
    return reached | {"end": seconds, "lines": len(output.splitlines())}


def main() -> None:
    best: dict[str, float] = {}
    for _ in range(ROUNDS):  # the sides take turns, so that both meet the same load
        for side, commit in COMMITS.items():
            with TemporaryDirectory() as scratch:
                found = first_run(commit, Path(scratch))
            print(side, *(f"{name}: {value:.0f}" for name, value in found.items()), sep="; ")
            best[side] = min(found["end"], best.get(side, found["end"]))
    print(f"{best['0.1.0']:.0f} s against {best['now']:.0f} s: {best['0.1.0'] / best['now']:.1f}x")


if __name__ == "__main__":
    main()
