import os
import re

import pytest

from checkouts import SMALL, SNAKEMAKE, assert_same_numbers, jobs, run

pytestmark = pytest.mark.skipif(
    not os.environ.get("SELFLABEL_TEST_SLURM"),
    reason="this submits jobs, so it runs only if SELFLABEL_TEST_SLURM is set",
)
# Snakemake ignores SIGTERM while it waits for Slurm.
WITH_TIME_LIMIT = ("timeout", "-s", "KILL", "420", *SNAKEMAKE)


def test_slurm_packs_the_jobs_and_gives_the_same_numbers(studied, fresh):
    profile = ("--profile", "profiles/slurm")
    output = run(fresh, *profile, "--config", *SMALL, command=WITH_TIME_LIMIT)
    submitted = len(re.findall("has been submitted with SLURM jobid", output))
    assert 0 < submitted < len(jobs(output)) / 3
    assert_same_numbers(fresh, studied)
