from selflabel.analysis.compare_tables import compare_tables
from selflabel.analysis.results import read_result
from selflabel.analysis.table_formats import write_tables
from selflabel.jobs import logged

with logged(snakemake.log[0]):
    write_tables(
        compare_tables(read_result(snakemake.input.runs), snakemake.params.significance),
        snakemake.output,
    )
