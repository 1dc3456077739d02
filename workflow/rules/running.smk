# How every run behaves: what it prints, how its jobs start, and when it distrusts old results.
import os
import re
import sys
from pathlib import Path

from selflabel.home import HOME, LIBRARY
from selflabel.planning import terminal

terminal.take_over(workflow, logger)

if LIBRARY.is_relative_to(HOME):  # jobs too must prefer a checkout's library to another
    search_path = [str(LIBRARY.parent), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, search_path))

# Snakemake puts sys.executable into job commands unquoted, and has no setting for another path.
if re.search(r"[^\w/.-]", sys.executable):
    python_folder, sys.executable = os.path.split(sys.executable)
    os.environ["PATH"] = os.pathsep.join([python_folder, os.environ["PATH"]])

# An input of the first rules. `local` keeps a module's `prefix:` off it.
RECORDS_SINCE = local(".snakemake/records-since")


def records_folder(wildcards):
    """A new .snakemake/ is newer than all results. That counts until start_records has run."""
    folder = local(".snakemake")
    return ancient(folder) if Path(RECORDS_SINCE).exists() else folder


rule start_records:
    """Rerun everything if Snakemake's records were deleted: only they show a changed setting."""
    input:
        records_folder,
    output:
        touch(local(str(RECORDS_SINCE))),
