from selflabel.jobs import logged
from selflabel.reports.compare import findings
from selflabel.reports.pages import write_report
from selflabel.reports.results import read_result, read_results

with logged(snakemake.log[0]):
    tables = read_results(snakemake.input.tables)
    found = findings(read_result(snakemake.input.runs), tables, snakemake.params.title)
    write_report(
        "compare",
        snakemake.output,
        snakemake.params,
        snakemake.input.figures,
        tables=tables,
        **found,
    )
