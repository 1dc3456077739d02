from pathlib import Path

from selflabel.io.versions import load_json
from selflabel.jobs import logged
from selflabel.reports.pages import write_report
from selflabel.reports.results import read_results
from selflabel.reports.sweep_runs import remove_dropped
from selflabel.reports.sweeps import summary

with logged(snakemake.log[0]):
    remove_dropped(snakemake.input.answers, Path(snakemake.output.page).parent)
    tables = read_results(snakemake.input.tables)
    write_report(
        "sweeps",
        snakemake.output,
        snakemake.params,
        snakemake.input.figures,
        tables=tables,
        summary=summary(tables, snakemake.params.title),
        sweeps={Path(path).stem: load_json(path) for path in snakemake.input.answers},
    )
