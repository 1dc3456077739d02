import json
import shutil
import subprocess
import sys

import pandas as pd
import pytest
import yaml

from checkouts import ROOT, SMALL, jobs, make_table, numbers, run, scripts_in
from selflabel.planning.fingerprint import code_of
from vistex_archive import build_archive, checksum

pytestmark = pytest.mark.skipif(not shutil.which("conda"), reason="conda is not installed")


def test_every_rule_runs_in_its_env_and_gives_the_same_numbers(studied, fresh):
    # With equal versions, even the host's compiled packages would work in the jobs.
    assert "python={}.{}.".format(*sys.version_info) not in (ROOT / "envs/core.yaml").read_text()
    ran = set()

    def in_conda(*targets, settings):
        output = run(fresh, *targets, "--sdm", "conda", "--config", *settings)
        assert "Activating conda environment" in output
        ran.update(job.partition(".")[0].partition("/")[0] for job in jobs(output))

    in_conda(settings=SMALL)
    for ours, theirs in zip(numbers(fresh), numbers(studied), strict=True):
        pd.testing.assert_frame_equal(ours, theirs)

    sweeps = dict.fromkeys(yaml.safe_load((ROOT / "config/config.yaml").read_text())["sweeps"])
    del sweeps["choosing_labels"], sweeps["selftraining_labels"]
    in_conda("sweeps", "suggest", settings=[*SMALL, f"sweeps={json.dumps(sweeps)}"])

    table = make_table()
    table.assign(label=table["label"][:100]).to_excel(fresh / "rows.xlsx", index=False)
    in_conda("label", "compare", settings=["data=rows.xlsx", "splits=2"])

    (fresh / "VisTex.tar.gz").write_bytes(build_archive())
    source = ["vistex_source=VisTex.tar.gz", f"vistex_sha256={checksum(build_archive())}"]
    in_conda("resources/vistex/TERMS.txt", settings=source)

    logs = {"shards": "run_conditions", "download": "download_vistex"}
    scripts = {file.stem for file in (ROOT / "scripts").glob("*.py")}
    assert {logs.get(job, job) for job in ran} == scripts
    assert_envs_stand_alone(fresh)


def assert_envs_stand_alone(folder):
    """Snakemake puts the host's packages on a job's path, where they fill an env's gaps."""
    built = {
        file.read_text(): file.with_suffix("") for file in folder.glob(".snakemake/conda/*.yaml")
    }
    for env in folder.glob("envs/*.yaml"):
        modules = {module for script in scripts_in(env.stem) for module in code_of(script)[1]}
        python = built[env.read_text()] / "bin/python"
        subprocess.run([python, "-I", "-c", f"import {', '.join(modules)}"], check=True)
