from selflabel.io.tables import read_table
from selflabel.jobs import logged

with logged(snakemake.log[0]):
    read_table(snakemake.params.table, **snakemake.params.settings).save(snakemake.output[0])
