"""The frame around every script."""

import os
import sys
import time
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from textwrap import indent

from selflabel.errors import InputError

BAD_INPUT = 65  # a job's exit status after an InputError, as in sysexits.h
TOLD = "> "  # in a log, starts the lines that are meant for the terminal too
# Set by a run that prints a failed job's message from its log, once for all shards and attempts.
LOGS_ARE_READ = "SELFLABEL_LOGS_ARE_READ"


@contextmanager
def logged(path: str) -> Iterator[None]:
    """Send what the job prints, and its warnings, to its log. Errors reach the terminal too."""
    started = time.perf_counter()
    with Path(path).open("w", buffering=1, encoding="utf-8") as log, redirect_stdout(log):
        try:
            warnings.showwarning = lambda message, *_, **__: print(f"Warning: {message}")
            yield
        except InputError as error:
            print(f"\nError: {error}")  # on a line of its own, also after a progress bar
            if LOGS_ARE_READ not in os.environ:
                _to_terminal(f"Error: {error}\n")
            sys.exit(BAD_INPUT)
        except Exception:
            print(f"\n{traceback.format_exc()}")
            _to_terminal("")
            raise
        print(f"Finished in {time.perf_counter() - started:.2f} s{_peak_memory()}.")


def tell(message: str) -> None:
    """For the person at the terminal, as well as for the log."""
    print(indent(message, TOLD))
    _to_terminal(f"{message}\n")


def _to_terminal(text: str) -> None:
    """Wipes the progress bar first. The run draws it again when the next step starts or ends."""
    print("\r\033[K" * sys.stderr.isatty() + text, end="", file=sys.stderr, flush=True)


def _peak_memory() -> str:
    """Linux, which clusters run, keeps this figure in a file."""
    with suppress(OSError, IndexError):
        kilobytes = Path("/proc/self/status").read_bytes().split(b"VmHWM:")[1].split()[0]
        return f", with at most {int(kilobytes) // 1024} MB"
    return ""
