"""What the Snakefile arranges once, before any job."""

import os
import re
import sys
from pathlib import Path

from selflabel.home import HOME, LIBRARY

# Snakemake knows a changed setting only from its records in .snakemake/. If those are lost, this
# file is made anew, and being newer than the results it reruns them all.
RECORDS_SINCE = ".snakemake/records-since"


def prepare_jobs() -> None:
    if not Path(RECORDS_SINCE).exists():
        Path(RECORDS_SINCE).parent.mkdir(exist_ok=True)
        Path(RECORDS_SINCE).touch()
    if LIBRARY.is_relative_to(HOME):  # jobs too must prefer a checkout's library to another
        search_path = [str(LIBRARY.parent), os.environ.get("PYTHONPATH")]
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, search_path))
    # Snakemake puts the interpreter's path into job commands unquoted.
    folder, program = os.path.split(sys.executable)
    if re.search(r"[^\w/.-]", folder):
        os.environ["PATH"] = folder + os.pathsep + os.environ["PATH"]
        sys.executable = program
