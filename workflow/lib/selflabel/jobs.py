"""The frame around every script."""

import resource
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from selflabel.errors import InputError

_PEAK_UNITS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


@contextmanager
def logged(path: str) -> Iterator[None]:
    """Send what the job prints to its log. Errors go to the log and to the terminal."""
    started = time.perf_counter()
    with Path(path).open("w", encoding="utf-8") as log, redirect_stdout(log):
        try:
            yield
        except InputError as error:
            print(f"Error: {error}")
            sys.exit(f"\nError: {error}\n")
        except Exception:
            traceback.print_exc(file=log)
            raise
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // _PEAK_UNITS_PER_MB
        print(f"Finished in {time.perf_counter() - started:.2f} s, with at most {peak} MB.")


def tell(message: str) -> None:
    """For the person at the terminal, as well as for the log."""
    print(message)
    print(message, file=sys.stderr)
