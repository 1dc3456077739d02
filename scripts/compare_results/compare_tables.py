from selflabel.jobs import logged
from selflabel.reports.compare_tables import compare_tables
from selflabel.reports.results import read_result
from selflabel.reports.table_formats import write_tables

with logged(snakemake.log[0]):
    write_tables(
        compare_tables(read_result(snakemake.input.runs), snakemake.params.significance),
        snakemake.output,
    )
