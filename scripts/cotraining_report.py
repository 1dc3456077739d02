from selflabel.analysis.claims import judge_claims
from selflabel.analysis.cotraining_findings import findings
from selflabel.analysis.pages import write_report
from selflabel.analysis.results import read_result, read_results
from selflabel.jobs import logged

with logged(snakemake.log[0]):
    runs, tables = (
        read_result(snakemake.input.runs),
        read_results([*snakemake.input.tables, *snakemake.input.figures]),
    )
    write_report(
        "cotraining",
        snakemake.output,
        snakemake.params,
        snakemake.input.figures,
        tables=tables,
        claims=judge_claims(runs, tables) if snakemake.params.is_vistex else [],
        **findings(runs, tables),
    )
