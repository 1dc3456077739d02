"""Runs on a real Slurm, with an `sbatch` in front of it that records what it is asked for."""

import os
import re
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from checkouts import ROOT, SMALL, SNAKEMAKE, assert_same_numbers, run
from small_inputs import assert_labelled, few_sweeps, make_items
from toy_workflow import REFUSAL, said, toy_workflow

pytestmark = [
    pytest.mark.skipif(
        not os.environ.get("SELFLABEL_TEST_SLURM"),
        reason="this submits jobs, so it runs only if SELFLABEL_TEST_SLURM is set",
    ),
    pytest.mark.xdist_group("slurm"),
]
PROFILE = ("--profile", ROOT / "profiles/slurm")
# Snakemake ignores SIGTERM while it waits for Slurm.
WITH_TIME_LIMIT = ("timeout", "-s", "KILL", "900", *SNAKEMAKE)
IMPATIENT = (
    "--latency-wait=1",
    "--slurm-init-seconds-before-status-checks=1",
    "--seconds-between-status-checks=1",
)


class Request(NamedTuple):
    minutes: int
    megabytes: int
    processors: int = 1


def on_slurm(folder, *arguments, refusing="^$", **options):
    """What the run printed. `sbatch` turns down the calls that match `refusing`."""
    sbatch = folder / "bin/sbatch"
    sbatch.parent.mkdir(exist_ok=True)
    sbatch.write_text(
        f'#!/bin/sh\necho "$*" > "{folder}/bin/call.$$"\n'
        f'echo "$*" | grep -q "{refusing}" && exit 1\nexec {shutil.which("sbatch")} "$@"\n'
    )
    sbatch.chmod(0o755)
    env = {"PATH": f"{sbatch.parent}{os.pathsep}{os.environ['PATH']}"}
    arguments = (*arguments, *PROFILE, *IMPATIENT)
    return run(folder, *arguments, command=WITH_TIME_LIMIT, env=env, **options)


def packs(folder):
    """For each call of sbatch, its request and its steps, each as a rule and its wildcards."""
    for call in map(Path.read_text, folder.glob("bin/call.*")):
        asked = re.search(r" -t (\d+) .*--mem (\d+) .*--cpus-per-task=(\d+)", call)
        assert asked, f"time or memory is missing: {call[:400]}"
        steps = shlex.split(re.search("--target-jobs (.*?) --", call)[1])
        named = (step.partition(":") for step in steps)
        steps = [(rule, frozenset(wildcards.split(","))) for rule, _, wildcards in named]
        yield Request(*map(int, asked.groups())), steps


def needs(folder, *arguments):
    """What the profile gives each step on its own, once its inputs exist."""
    alone = (
        "--executor=local",
        "--dry-run",
        "--forcerun",
        *{s[0] for _, steps in packs(folder) for s in steps},
    )
    found = {}
    for block in re.split(r"^ *\[", run(folder, *arguments, *PROFILE, *alone), flags=re.M):
        if rule := re.search(r"^ *rule (\w+):", block, re.M):
            wildcards = "".join(re.findall("wildcards: (.*)", block)).split(", ")
            figures = re.findall(r"runtime=(\d+)", block) + re.findall(r"mem_mb=(\d+)", block)
            found[rule[1], frozenset(wildcards)] = figures
    return found


def assert_each_pack_asks_enough(folder, *arguments):
    need = needs(folder, *arguments)
    for asked, steps in packs(folder):
        own = [Request(*map(int, need[step])) for step in steps]
        minutes = [step.minutes for step in own]
        assert asked.minutes >= max(*minutes, sum(minutes) / asked.processors), steps
        assert asked.megabytes >= max(step.megabytes for step in own), steps


def test_the_studies_and_sweeps_go_out_in_packs_and_give_the_same_numbers(studied, fresh):
    arguments = ("all", "sweeps", "--config", *SMALL, few_sweeps())
    on_slurm(fresh, *arguments)
    assert_same_numbers(fresh, studied)
    assert (fresh / "results/photos/sweeps/report.html").is_file()
    sizes = [len(steps) for _, steps in packs(fresh)]
    assert len(sizes) < sum(sizes) / 2
    assert_each_pack_asks_enough(fresh, *arguments)


def test_500_splits_are_spread_over_packs_that_ask_enough(fresh):
    config = ("--config", "splits=500", "selftraining={datasets: [Digit1]}")
    arguments = ("selftraining", *config)
    on_slurm(fresh, *arguments, "--keep-going", "--retries=0", refusing="run_set:", succeeds=False)
    shards = [sum(rule == "run_set" for rule, _ in steps) for _, steps in packs(fresh)]
    assert sum(shards) == 20 and max(shards) <= 4
    assert_each_pack_asks_enough(fresh, *arguments)


@pytest.mark.parametrize("kind", ["pictures", "texts"])
def test_label_spreads_its_shards_with_the_default_models(fresh, kind):
    arguments = ("label", "--config", *make_items(fresh, kind))
    output = on_slurm(fresh, *arguments)
    assert_labelled(fresh, kind)
    assert len(output.splitlines()) <= 30
    rules = [[rule for rule, _ in steps] for _, steps in packs(fresh)]
    assert rules.count(["describe_items"]) == 2
    assert ["download_model"] not in rules  # only the login node is sure to have a network
    assert_each_pack_asks_enough(fresh, *arguments)


def test_bad_input_in_a_pack_is_one_message_and_is_not_tried_again(tmp_path):
    packed = ("--groups", "part=parts", "--group-components", "parts=2")
    arguments = (*packed, "--config", "part=refuses")
    output = on_slurm(toy_workflow(tmp_path), *arguments, succeeds=False)
    assert said(output) == ["read writes", *REFUSAL]
    assert len(list(packs(tmp_path))) == 1


def test_what_a_job_tells_and_a_traceback_come_back_from_the_node(tmp_path):
    arguments = ("--retries=0", "--keep-going", "--config", "part=tells", "part2=crashes")
    output = on_slurm(toy_workflow(tmp_path), *arguments, succeeds=False)
    assert "part1 tells" in said(output)
    assert "ZeroDivisionError: division by zero" in said(output)
