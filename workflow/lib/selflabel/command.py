"""`selflabel ARGS`: Snakemake on the packaged workflow, in the current folder."""

import os
import sys
from pathlib import Path

from selflabel.home import HOME


def main() -> None:
    slurm = "profiles/slurm"  # the packaged profile, unless the user has one there
    words = [str(HOME / w) if w == slurm and not Path(w).exists() else w for w in sys.argv[1:]]
    snakemake = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(HOME / "Snakefile")]
    os.execv(sys.executable, snakemake + words)
