from selflabel.jobs import logged
from selflabel.sources.tables import read_table

with logged(snakemake.log[0]):
    read_table(snakemake.params.table, **snakemake.params.settings).save(snakemake.output[0])
