"""A copy of the project in a temporary folder, small data for it, and real Snakemake runs."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from selflabel.io.tables import read_table
from selflabel.labelling.items import Items

ROOT = Path(__file__).resolve().parents[1]
PARTS = ("Snakefile", "config", "envs", "profiles", "resources", "scripts", "workflow")
RULES = "".join(file.read_text() for file in (ROOT / "workflow/rules").glob("*.smk"))
SNAKEMAKE = (sys.executable, "-m", "snakemake")
# Both studies, small enough for a test. The pictures come from `make_pictures`.
SMALL = (
    "data=photos",
    "tile=8",
    "runs=3",
    "splits=2",
    "shard_by=pair",
    "selftraining={datasets: [Digit1]}",
)


def scripts_in(env):
    """Those whose rule names `envs/ENV.yaml`."""
    bodies = re.split(r"^(?:rule|checkpoint) ", RULES, flags=re.MULTILINE)[1:]
    own = [body for body in bodies if f"envs/{env}.yaml" in body]
    return [re.search(r"scripts/\w+/(\w+)", body)[1] for body in own]


def checkout(folder, *more):
    folder.mkdir(parents=True, exist_ok=True)
    for part in (*PARTS, *more):
        if (ROOT / part).is_dir():
            shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("vistex"))
        else:
            shutil.copy2(ROOT / part, folder / part)
    return folder


def start(folder, *arguments, command=SNAKEMAKE, env=None):
    return subprocess.Popen(
        [*command, "--cores", "2", *map(str, arguments)],
        cwd=folder,
        env=os.environ | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def run(folder, *arguments, succeeds=True, **options):
    """What the run printed."""
    process = start(folder, *arguments, **options)
    output = process.communicate()[0]
    assert (process.returncode == 0) == succeeds, output[-6000:]
    return output


def refusal(folder, *arguments):
    """The one-line message of a run that stops on bad input."""
    output = run(folder, *arguments, succeeds=False)
    assert "Traceback" not in output, output
    return re.search(r"^Error: (.*)", output, re.MULTILINE)[1]


def jobs(output):
    """The jobs that a dry or verbose run lists, by the names of their logs: `ceilings.svm`."""
    return set(re.findall(r"^ +log: .*?/(?:logs|vistex)/(.*)\.log$", output, re.MULTILINE))


def make_pictures(folder, classes=("bark", "moss", "sand"), each=2, side=64):
    """Noisy pictures in a subfolder for each class, which has a tint of its own."""
    rng = np.random.default_rng(0)
    for place, name in enumerate(classes):
        (folder / name).mkdir(parents=True)
        for number in range(each):
            tint = np.roll([150, 120, 100], place) + rng.normal(0, 4, 3)
            pixels = rng.normal(tint, 20 + 5 * place, (side, side, 3)).clip(0, 255)
            Image.fromarray(pixels.astype(np.uint8)).save(folder / name / f"{number}.png")
    return folder


def make_table(classes=("a", "b"), each=60):
    """Well-separated classes in the views `left_*` and `right_*`."""
    rng = np.random.default_rng(0)
    codes = np.tile(np.arange(len(classes)), each)
    X = rng.normal(0, 4, (len(classes), 6))[codes] + rng.normal(size=(len(codes), 6))
    table = pd.DataFrame(X, columns=[f"{side}_{n}" for side in ("left", "right") for n in "123"])
    table.insert(0, "id", [f"{row:03d}" for row in range(len(codes))])
    return table.assign(label=np.array(classes)[codes])


def write_table(path, table, **options):
    """Returns the items as the workflow reads them."""
    table.to_csv(path, index=False)
    return Items(path.stem, table=read_table(path, **options))


def numbers(folder, name="photos"):
    """The long tables of both studies."""
    files = (f"{name}/cotraining/runs.csv", f"{name}/cotraining/ceilings.csv")
    return [pd.read_csv(folder / "results" / file) for file in (*files, "selftraining/runs.csv")]


def assert_same_numbers(folder, reference):
    for ours, theirs in zip(numbers(folder), numbers(reference), strict=True):
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True)
