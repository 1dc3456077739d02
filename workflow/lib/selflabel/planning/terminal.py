"""What a run prints: what it read, one progress bar, any error, and each target's main finding.

A logger plug-in would have to be installed, which a checkout is not. So this is a plain logging
handler that reads the same events, and stands in front of the one that Snakemake prints with.
"""

import logging
import os
import re
import sys
from pathlib import Path
from typing import Any

from tqdm import tqdm

from selflabel.errors import InputError
from selflabel.jobs import BAD_INPUT, LOGS_ARE_READ, TOLD

# Of Snakemake's notes, only these say why a run waits or ends.
NOTES = ("Nothing to be done", "Creating conda", "Trying to restart", "Terminating", "Will exit")
# The Slurm plug-in warns of this again and again. Where an account is needed, sbatch says so.
NO_ACCOUNT = ("No SLURM account given", "No account was given", "Unable to guess SLURM account")
AFTER_FAILURE = re.compile("Exiting because a job|At least one job did not|Removing output files")
BAR = "{percentage:3.0f}%|{bar:20}| {n} of {total} steps{postfix}"

_shown: list[Path] = []


def show(file: Path) -> None:
    """Print this text file once: when its job has finished, or at the end if it is up to date."""
    _shown.append(file)


def take_over(workflow: Any, logger: logging.Logger) -> None:
    """Leaves alone a host workflow, a dry run, a run inside a Slurm job, and `--logger`."""
    if workflow.modifier.is_main_snakefile() and workflow.is_main_process:
        for handler in list(logger.handlers):
            if handler.name == "DefaultStreamHandler" and not workflow.output_settings.dryrun:
                logger.removeHandler(handler)
                logger.addHandler(Terminal(workflow, handler))


class Terminal(logging.Handler):
    def __init__(self, workflow: Any, default: logging.Handler) -> None:
        super().__init__()
        self.workflow, self.default = workflow, default
        asked = workflow.output_settings
        self.brief = not (asked.verbose or asked.quiet or asked.printshellcmds or asked.debug_dag)
        self.bar = tqdm(disable=True)
        self.running: dict[int, Any] = {}  # the event that announced each job
        self.printed: set[Path | str] = set()
        self.started = self.succeeded = self.refused = False
        os.environ[LOGS_ARE_READ] = "1"

    def emit(self, record: Any) -> None:
        event, text = getattr(record, "event", None), str(record.msg)
        self.started |= event == "workflow_started"  # --list, --unlock and the like never start
        self.succeeded |= text.startswith("Nothing to be done")
        if self._is_about_bad_input(record, event):
            return
        is_warning = record.levelno >= logging.WARNING and not text.startswith(NO_ACCOUNT)
        if is_warning or text.startswith(NOTES) or not (self.brief and self.started):
            with tqdm.external_write_mode(sys.stderr):
                self.default.handle(record)
        self._follow(record, event)

    def close(self) -> None:
        self.bar.close()
        if self.succeeded:
            self._print_files(_shown)

    def _follow(self, record: Any, event: str | None) -> None:
        if event == "run_info" and self.brief:
            self._print(f"Snakemake's log: {self.workflow.logger_manager.get_logfile()[0]}")
            self.bar = tqdm(total=record.stats["total"], bar_format=BAR, leave=False, disable=None)
        elif event == "job_info":
            self.running[record.jobid] = record
            for log in [] if record.local else record.log:  # if it never starts, none is left over
                Path(log).unlink(missing_ok=True)
        elif event == "job_finished":
            job = self.running.pop(record.job_id)
            if not job.local:
                self._print("\n".join(_find(f"^{TOLD}(.*?)$", job)))
            for place, file in enumerate(_shown):
                if str(file) in job.output:  # what was read comes first, even if it is not new
                    self._print_files([*filter(self._is_current, _shown[:place]), file])
        elif event == "job_error" and not self.running[record.jobid].local:
            self._print("".join(_find("^Traceback.*", self.running[record.jobid])))
        elif event == "progress":
            self.bar.n, self.bar.total = record.done, record.total
            self.succeeded = record.done == record.total
        if event in ("job_info", "progress"):
            rules = {job.rule_name for job in self.running.values()}
            self.bar.set_postfix_str(", ".join(sorted(rules)))

    def _is_about_bad_input(self, record: Any, event: str | None) -> bool:
        """Prints an InputError's message, in place of all that Snakemake says about it."""
        if event in ("job_error", "group_error"):
            failed = getattr(record, "job_error_info", [vars(record)])
            jobs = [self.running[job["jobid"]] for job in failed]
            messages = [message for job in jobs for message in _find(r"^Error: .*", job)]
            if not messages or any(_find("^Traceback", job) for job in jobs):
                return self.refused and getattr(record, "indent", False)  # the rest of its group
            for job in jobs:  # another attempt would meet the same input
                self.workflow.get_rule(job.rule_name).restart_times = 0
        else:
            error = sys.exception()  # the one that Snakemake is now handling
            while error and not isinstance(error, InputError):
                if getattr(error, "returncode", None) == BAD_INPUT:
                    return True
                error = error.__context__
            if not error:
                return self.refused and bool(AFTER_FAILURE.search(str(record.msg)))
            messages = [f"Error: {error}"]
        self.refused, self.succeeded = True, False
        self._print(messages[0], once=messages[0])
        return True

    def _is_current(self, file: Path) -> bool:
        dag = self.workflow.dag
        return any(str(file) in job.output and not dag.needrun(job) for job in dag.jobs)

    def _print_files(self, files: list[Path]) -> None:
        for file in filter(Path.exists, files):
            self._print(file.read_text("utf-8"), once=file)

    def _print(self, text: str, once: Path | str = "") -> None:
        if text.strip() and (not once or once not in self.printed):
            tqdm.write(text.rstrip(), sys.stderr)
            self.printed.add(once)


def _find(pattern: str, job: Any) -> list[str]:
    text = "".join(log.read_text("utf-8", "replace") for log in map(Path, job.log) if log.exists())
    return re.findall(pattern, text, re.MULTILINE | re.DOTALL)
