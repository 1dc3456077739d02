from selflabel.dataset import Dataset
from selflabel.io.versions import load_json
from selflabel.jobs import logged

with logged(snakemake.log[0]):
    labels = load_json(snakemake.input.labels)
    is_tiles = snakemake.wildcards.stem.endswith("tiles")  # a tile has its picture's label
    dataset = Dataset.load(snakemake.input.dataset)
    dataset.with_labels(labels["checked"] | labels["given"], is_tiles).save(snakemake.output[0])
