from pathlib import Path

from selflabel.jobs import logged
from selflabel.reports.pages import write_report
from selflabel.reports.results import read_results
from selflabel.reports.selftraining import findings

with logged(snakemake.log[0]):
    tables = read_results(snakemake.input.tables)
    checksums = {path.stem: path.read_text() for path in map(Path, snakemake.input.checksums)}
    about = {**dict(snakemake.params.items()), "inputs": {"sha256": checksums}}
    write_report(
        "selftraining",
        snakemake.output,
        about,
        snakemake.input.figures,
        tables=tables,
        **findings(tables),
    )
