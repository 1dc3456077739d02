from selflabel.jobs import logged
from selflabel.labelling.describing import describe_pictures

with logged(snakemake.log[0]):
    describe_pictures(snakemake.params.pictures, snakemake.params.settings, snakemake.threads).save(
        snakemake.output[0]
    )
