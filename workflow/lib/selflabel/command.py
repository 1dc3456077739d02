"""`selflabel ARGS`: Snakemake on the packaged workflow, in the current folder."""

import os
import sys
from pathlib import Path

from selflabel.home import HOME

PACKAGED_PROFILE = "profiles/slurm"


def main() -> None:
    arguments = [
        str(HOME / word) if word == PACKAGED_PROFILE and not Path(word).exists() else word
        for word in sys.argv[1:]
    ]
    snakemake = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(HOME / "Snakefile")]
    os.execv(sys.executable, snakemake + arguments)
