import re
import sys
import time
from pathlib import Path

# A checkout runs its own library, even if another selflabel is installed.
library = Path(str(workflow.current_basedir)).resolve().parent / "lib"
if library.is_dir():
    sys.path.insert(0, str(library))

from selflabel.io.folder import BUILT_IN
from selflabel.planning import targets
from selflabel.planning.fingerprint import fingerprint, installed, versions
from selflabel.planning.plan import Plan, without_traceback
from selflabel.planning.studies import BAGS

plan = Plan(config, checkpoints)
settings, studies = plan.settings, plan.studies
in_conda = "CONDA" in {method.name for method in workflow.deployment_settings.deployment_method}


wildcard_constraints:
    name="|".join(map(re.escape, plan.sources)),
    palette=r"[a-z_]+-\d+",
    sweep=r"[\w-]+",
    kind="picture|text",


def code(script, *files):
    return lambda wildcards: fingerprint(script, *files)


def page_code(script, page, *files):
    return code(script, "workflow/report/base.html", f"workflow/report/{page}.html", *files)


def title(wildcards):
    return plan[wildcards.name].title


def as_inputs(files):
    """The param `version` follows their content, so their dates are ignored.

    A name with braces or angle brackets is left to that param: Snakemake would fill them in.
    """
    return [local(ancient(file)) for file in files if not re.search("[{<]", file)]


def users_files(what):
    def files(wildcards):
        with without_traceback():
            return as_inputs(plan[wildcards.name].inputs(what))

    return files


def item_files():
    """What `Items.load` reads."""
    return {"about": "results/{name}/work/items.json", "content": "results/{name}/work/items.npz"}


def table_outputs():
    """A table's features, without the pretrained ones."""
    return {"table": "results/{name}/work/table.npz"} if plan.source.is_table else {}


def built_in_data(wildcards):
    made_by = {"vistex": rules.download_vistex, "sample_tiles": rules.cut_sample}
    maker = made_by.get(plan[wildcards.name].data)
    return [local(ancient(str(maker.output[0])))] if maker else []


def plain_table(wildcards):
    return {"table": f"results/{wildcards.name}/work/table.npz"} if plan.source.is_table else {}


def describing_shards(wildcards):
    count = plan.describing_shards(wildcards.name)
    return [
        f"results/{wildcards.name}/work/described/{n}-of-{count}.npy" for n in range(1, count + 1)
    ]


def model_file(wildcards):
    """model= is an input of read_items, whose outputs change with it."""
    return [] if settings.model else f"results/{wildcards.name}/model.npz"


def described(wildcards):
    return {"dataset": plan.described(wildcards.name)["dataset"]}


def usable_label_counts(source):
    return targets.usable_label_counts(plan, source)


def input_checksums(wildcards):
    return plan.found(wildcards.name, "inputs")


def package_versions(wildcards):
    return versions(in_conda)


# Long jobs wait until the labels are found to be in order, but new labels do not rerun them.
LABELS_READ = ancient("results/{name}/work/counts.json")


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
