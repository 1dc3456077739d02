import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from checkouts import ROOT, SMALL, make_table, numbers, run, scripts_in
from selflabel.planning.fingerprint import code_of
from small_inputs import assert_labelled, few_sweeps, make_items
from vistex_archive import build_archive, checksum

pytestmark = pytest.mark.skipif(not shutil.which("conda"), reason="conda is not installed")


def test_every_rule_runs_in_its_env_and_gives_the_same_numbers(studied, fresh):
    # With equal versions, even the host's compiled packages would work in the jobs.
    assert "python={}.{}.".format(*sys.version_info) not in (ROOT / "envs/core.yaml").read_text()

    def in_conda(*targets, settings):
        output = run(fresh, *targets, "--sdm", "conda", "--config", *settings)
        assert len([line for line in output.splitlines() if "conda" not in line]) <= 30, output

    in_conda(settings=SMALL)
    for ours, theirs in zip(numbers(fresh), numbers(studied), strict=True):
        pd.testing.assert_frame_equal(ours, theirs)

    in_conda("sweeps", settings=[*SMALL, few_sweeps()])

    in_conda("suggest", "sort", settings=make_items(fresh, "pictures"))
    assert_labelled(fresh, "pictures")
    in_conda("label", settings=make_items(fresh, "texts"))
    assert_labelled(fresh, "texts")

    table = make_table()
    table.assign(label=table["label"][:100]).to_excel(fresh / "rows.xlsx", index=False)
    in_conda("compare", settings=["data=rows.xlsx", "splits=2"])

    (fresh / "VisTex.tar.gz").write_bytes(build_archive())
    source = ["vistex_source=VisTex.tar.gz", f"vistex_sha256={checksum(build_archive())}"]
    in_conda("download_vistex", "cut_sample", settings=source)

    logs = "".join(log.read_text() for log in fresh.glob(".snakemake/log/*"))
    assert "Activating conda environment" in logs
    ran = set(re.findall(r"^Finished jobid: .* \(Rule: (\w+)", logs, re.MULTILINE))
    # The page waits for a person, and the tiles' view is opt-in. Their imports are checked below.
    scripts = {file.stem for file in ROOT.glob("scripts/*/*.py")}
    assert scripts - ran == {"serve_page", "embed_tiles"}
    assert_envs_stand_alone(fresh)


def assert_envs_stand_alone(folder):
    """Snakemake puts the host's packages on a job's path, where they fill an env's gaps."""
    built = {
        file.read_text(): file.with_suffix("") for file in folder.glob(".snakemake/conda/*.yaml")
    }
    for env in folder.glob("envs/*.yaml"):
        modules = {module for script in scripts_in(env.stem) for module in code_of(script)[1]}
        python = built[env.read_text()] / "bin/python"
        # NumPy before onnxruntime, as in the library. On its own, onnxruntime's wheel would load
        # the system's C++ library, which may be too old for conda's SciPy.
        subprocess.run([python, "-I", "-c", f"import {', '.join(sorted(modules))}"], check=True)
