import re
import sys
from pathlib import Path

# A checkout runs its own library, even if another selflabel is installed.
library = Path(str(workflow.current_basedir)).resolve().parent / "lib"
if library.is_dir():
    sys.path.insert(0, str(library))

from selflabel.planning import targets
from selflabel.planning.checks import usable_label_counts
from selflabel.planning.fingerprint import fingerprint, installed
from selflabel.planning.ownership import checked_identity
from selflabel.planning.plan import Plan, untracked, versions
from selflabel.planning.studies import BAGS
from selflabel.planning.source import TABLE_SETTINGS, digest

plan = Plan(config)
settings, studies = plan.settings, plan.studies
in_conda = "CONDA" in {method.name for method in workflow.deployment_settings.deployment_method}


wildcard_constraints:
    name="|".join(map(re.escape, plan.names)),
    palette=r"[a-z_]+-\d+",
    sweep=r"[\w-]+",


def code(script, *files):
    return lambda wildcards: fingerprint(script, *files)


def page_code(script, page, *files):
    return code(script, "workflow/report/base.html", f"workflow/report/{page}.html", *files)


def title(wildcards):
    return plan[wildcards.name].title


def content(wildcards):
    """Changes with the user's files, even if a new one carries an old date."""
    return digest(plan[wildcards.name].checksums)


def claimed(wildcards):
    """What every rule that reads the user's files waits for."""
    download = [ancient(str(targets.VISTEX_TERMS))] * (plan[wildcards.name].data == "vistex")
    return [RECORDS_SINCE, ancient(f"results/{wildcards.name}/source.json"), *download]


pictures = untracked(lambda w: {} if plan[w.name].is_table else plan[w.name].pictures)
input_checksums = untracked(lambda w: plan.inputs(w.name))
package_versions = untracked(lambda w: versions(in_conda))


def figure_files(stem, caption, category):
    """A figure as PNG and PDF and the numbers behind it, with the PNG in `snakemake --report`."""
    labels = {"figure": Path(stem).name}
    png = report(f"{stem}.png", f"../report/captions/{caption}.rst", category, labels=labels)
    return {"png": png, "pdf": f"{stem}.pdf", "csv": f"{stem}.csv"}


def table_files(folder, tables, category):
    """Each table as CSV, Markdown and LaTeX, with the CSV in `snakemake --report`."""
    files = {}
    for table in tables:
        stem, caption = f"{folder}/{table}", "../report/captions/table.rst"
        files[table.strip("{}")] = report(f"{stem}.csv", caption, category, labels={"table": table})
        files |= {f"{table.strip('{}')}_{kind}": f"{stem}.{kind}" for kind in ("md", "tex")}
    return files


def page_files(folder, category):
    caption, labels = "../report/captions/page.rst", {"page": "report"}
    page = report(f"{folder}/report.html", caption, category, labels=labels)
    return {
        "page": page,
        "provenance": f"{folder}/provenance.json",
        "summary": f"{folder}/summary.txt",
    }
