# How every run behaves: what it prints, how its jobs start, and when it distrusts old results.
import os
import re
import sys
from pathlib import Path

from selflabel.home import HOME, LIBRARY
from selflabel.planning import terminal

terminal.take_over(workflow, logger)

first_in = {}  # search paths that jobs inherit, with the folder that each must start with
if LIBRARY.is_relative_to(HOME):  # jobs too must prefer a checkout's library to another
    first_in["PYTHONPATH"] = str(LIBRARY.parent)
# Snakemake puts sys.executable into job commands unquoted, and has no setting for another path.
if re.search(r"[^\w/.-]", sys.executable):
    first_in["PATH"], sys.executable = os.path.split(sys.executable)
for variable, folder in first_in.items():
    os.environ.update({variable: os.pathsep.join(filter(None, [folder, os.getenv(variable)]))})

# An input of the first rules. `local` keeps a module's `prefix:` off it.
RECORDS_SINCE = local(".snakemake/records-since")


onstart:
    # The limit of 100 submissions a second is for clusters. Here it would only keep the scheduler
    # busy, since each finished job leaves a timer that wakes it again every second.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


rule start_records:
    """Rerun everything if Snakemake's records were deleted: only they show a changed setting."""
    input:
        # A new .snakemake/ is newer than all results. That counts until this rule has run.
        local(ancient(".snakemake") if Path(RECORDS_SINCE).exists() else ".snakemake"),
    output:
        touch(local(str(RECORDS_SINCE))),
