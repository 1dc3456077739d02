from selflabel.jobs import logged
from selflabel.reports.claims import judge_claims
from selflabel.reports.cotraining import findings
from selflabel.reports.pages import write_report
from selflabel.reports.results import read_result, read_results

with logged(snakemake.log[0]):
    runs = read_result(snakemake.input.runs)
    tables = read_results([*snakemake.input.tables, *snakemake.input.figures])
    write_report(
        "cotraining",
        snakemake.output,
        snakemake.params,
        snakemake.input.figures,
        tables=tables,
        claims=judge_claims(runs, tables) if snakemake.params.is_vistex else [],
        **findings(runs, tables, snakemake.params.title),
    )
