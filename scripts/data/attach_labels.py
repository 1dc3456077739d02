from selflabel.dataset import Dataset
from selflabel.jobs import logged

with logged(snakemake.log[0]):
    is_tiles = snakemake.wildcards.stem.endswith("tiles")  # a tile has its picture's label
    Dataset.load(snakemake.input[0]).with_labels(snakemake.params.labels, by_group=is_tiles).save(
        snakemake.output[0]
    )
