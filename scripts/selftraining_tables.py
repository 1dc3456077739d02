from selflabel.analysis.results import read_result
from selflabel.analysis.selftraining_tables import selftraining_tables
from selflabel.analysis.table_formats import write_tables
from selflabel.jobs import logged

with logged(snakemake.log[0]):
    tables = selftraining_tables(
        read_result(snakemake.input.runs), snakemake.params.overlap, snakemake.params.significance
    )
    write_tables(tables, snakemake.output)
