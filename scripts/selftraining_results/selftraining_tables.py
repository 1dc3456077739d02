from selflabel.jobs import logged
from selflabel.reports.results import read_result
from selflabel.reports.selftraining import selftraining_tables
from selflabel.reports.table_formats import write_tables

with logged(snakemake.log[0]):
    tables = selftraining_tables(
        read_result(snakemake.input.runs), snakemake.params.overlap, snakemake.params.significance
    )
    write_tables(tables, snakemake.output)
