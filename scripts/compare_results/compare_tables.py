from selflabel.jobs import logged
from selflabel.reports.compare import compare_tables
from selflabel.reports.results import read_result
from selflabel.reports.table_formats import write_tables

with logged(snakemake.log[0]):
    runs = read_result(snakemake.input.runs)
    tables = compare_tables(runs, snakemake.params.significance)
    write_tables(tables, snakemake.output)
