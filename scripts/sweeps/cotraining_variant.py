import numpy as np

from selflabel.dataset import Dataset
from selflabel.io.versions import save_json
from selflabel.jobs import logged
from selflabel.studies.variants import rows_or_reason, with_pretrained_view

with logged(snakemake.log[0]):
    dataset = Dataset.load(snakemake.input.dataset)
    if shards := snakemake.input.pretrained:
        dataset = with_pretrained_view(dataset, np.vstack([np.load(shard) for shard in shards]))
    save_json(rows_or_reason(dataset, snakemake.params.settings), snakemake.output[0])
