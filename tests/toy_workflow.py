"""A small workflow around running.smk, whose jobs fail or speak as a test tells them to."""

from checkouts import ROOT

SNAKEFILE = f"""
import sys
sys.path.insert(0, {str(ROOT / "workflow/lib")!r})
include: {str(ROOT / "workflow/rules/running.smk")!r}
from selflabel.errors import InputError

def target(wildcards):
    terminal.show(Path("read.txt"))
    terminal.show(Path("summary.txt"))
    return "summary.txt"

def parts(wildcards):
    checkpoints.read.get()
    if config.get("part") == "refused while planning":
        raise InputError("too few labels.")
    return ["part1.txt", "part2.txt"]

rule all:
    default_target: True
    input: target

checkpoint read:
    input: RECORDS_SINCE
    output: "read.txt"
    log: "read.log"
    localrule: True
    params: act="writes"
    script: "job.py"

rule part:
    input: "read.txt"
    output: "part{{number}}.txt"
    log: "part{{number}}.log"
    params: act=lambda w: config.get("part" + w.number, config.get("part", "writes"))
    script: "job.py"

rule summary:
    input: parts
    output: "summary.txt"
    log: "summary.log"
    localrule: True
    params: act=config.get("summary", "writes")
    script: "job.py"
"""
JOB = """
import warnings
from pathlib import Path
from selflabel.errors import InputError
from selflabel.jobs import logged, tell

with logged(snakemake.log[0]):
    act, name = snakemake.params.act, Path(snakemake.output[0]).stem
    with open("attempts", "a") as attempts:
        print(name, file=attempts)
    warnings.warn("a library's warning")
    if act == "refuses":
        raise InputError("leaves.csv, line 14: not a number.\\nLeave the cell empty.")
    if act == "crashes":
        1 / 0
    if act == "tells":
        tell(f"{name} tells")
    Path(snakemake.output[0]).write_text(f"{name} {act}\\n")
"""
REFUSAL = ["Error: leaves.csv, line 14: not a number.", "Leave the cell empty."]


def toy_workflow(folder):
    (folder / "Snakefile").write_text(SNAKEFILE)
    (folder / "job.py").write_text(JOB)
    return folder


def said(output):
    """The lines of a run, without those that open every one."""
    opening = ("Using ", "Assuming unrestricted", "Snakemake's log: ")
    return [line for line in output.splitlines() if not line.startswith(opening)]
