"""What a run prints."""

import ast
import os
import pty
import re
import shutil
import subprocess
import termios

import pytest

from checkouts import ROOT, SNAKEMAKE
from toy_workflow import REFUSAL, said, toy_workflow


def printed(folder, *arguments, status=0):
    command = [*SNAKEMAKE, "--cores", "2", "--scheduler", "greedy", *arguments]
    run = subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert run.returncode == status, run.stdout
    return run.stdout


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    """The folder, and what a terminal received."""
    folder = toy_workflow(tmp_path_factory.mktemp("toy"))
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [*SNAKEMAKE, "--cores", "2", "--nocolor", "--config", "summary=tells"]
    subprocess.run(command, cwd=folder, stdout=terminal, stderr=terminal, check=True)
    received = os.read(screen, 4096).decode()
    os.close(screen), os.close(terminal)
    return folder, received


@pytest.fixture
def done(first_run, tmp_path):
    return shutil.copytree(first_run[0], tmp_path / "toy")


def test_a_terminal_has_one_bar_that_follows_checkpoints_and_leaves_no_trace(first_run):
    folder, received = first_run
    assert "0 of 4 steps" in received
    assert "4 of 6 steps, summary" in received
    rows = [row.split("\r")[-1].removeprefix("\033[K") for row in received.split("\r\n")]
    assert said("\n".join(rows)) == ["read writes", "summary tells", "summary tells"]
    (log,) = folder.glob(".snakemake/log/*")
    assert "log: part2.log" in log.read_text()
    ending = r"Warning: a library's warning\nFinished in [\d.]+ s, with at most \d+ MB.\n"
    assert re.fullmatch(ending, (folder / "part2.log").read_text())


def test_with_nothing_to_do_the_findings_are_printed_again(done):
    note, *findings = said(printed(done, "--config", "summary=tells"))
    assert note.startswith("Nothing to be done")
    assert findings == ["read writes", "summary tells"]


def test_verbose_keeps_the_detail_and_what_was_read_comes_before_a_new_finding(done):
    output = printed(done, "--verbose")
    assert "log: summary.log" in output
    assert re.findall(r"^\w+ writes", output, re.MULTILINE) == ["read writes", "summary writes"]


def test_bad_input_is_one_message_for_all_shards_with_no_retry_and_no_old_finding(done):
    (done / "attempts").unlink()
    assert said(printed(done, "--retries", "2", "--config", "part=refuses", status=1)) == REFUSAL
    assert sorted((done / "attempts").read_text().split()) == ["part1", "part2"]


def test_bad_input_that_planning_finds_after_a_checkpoint_is_one_line(tmp_path):
    output = printed(toy_workflow(tmp_path), "--config", "part=refused while planning", status=1)
    assert said(output) == ["read writes", "Error: too few labels."]


def test_any_other_error_is_in_full_view(done):
    output = printed(done, "--config", "summary=crashes", status=1)
    for part in ("Traceback", "1 / 0", "ZeroDivisionError", "Error in rule summary", "summary.log"):
        assert part in output
    assert "summary tells" not in output


def test_without_records_a_dry_run_plans_everything_and_changes_nothing(done):
    shutil.rmtree(done / ".snakemake")
    before = {file: file.stat().st_mtime_ns for file in done.glob("[!.]*")}
    output = printed(done, "--dry-run")
    assert "log: read.log" in output
    assert "summary tells" not in output
    assert before == {file: file.stat().st_mtime_ns for file in done.glob("[!.]*")}
    assert not (done / ".snakemake/records-since").exists()


def test_a_host_workflow_keeps_its_terminal_and_may_give_a_prefix(tmp_path):
    toy_workflow(tmp_path)
    (tmp_path / "host.smk").write_text(
        'module toy:\n snakefile: "Snakefile"\n prefix: "mine"\n config: {"part": "refuses"}\n'
        "use rule * from toy"
    )
    output = printed(
        tmp_path, "--snakefile=host.smk", "-k", "mine/read.txt", "mine/part1.txt", status=1
    )
    assert "log: mine/read.log" in output
    assert "\n".join(REFUSAL) in output
    assert (tmp_path / "mine/read.txt").exists()
    assert (tmp_path / ".snakemake/records-since").exists()


def test_no_job_imports_a_module_that_only_unix_has():
    unix = {"fcntl", "grp", "posix", "pty", "pwd", "resource", "syslog", "termios", "tty"}
    for file in [*ROOT.glob("scripts/**/*.py"), *ROOT.glob("workflow/lib/**/*.py")]:
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [getattr(node, "module", None) or alias.name for alias in node.names]
                assert not unix.intersection(names), file
