import numpy as np

from selflabel.io.versions import digest
from selflabel.jobs import logged
from selflabel.labelling.describing import describe_shard
from selflabel.labelling.items import Items, results_folder
from selflabel.storage import load_state

with logged(snakemake.log[0]):
    items, views = Items.load(snakemake.input), load_state(snakemake.input.views)
    method = [snakemake.params.code, views["pretrained"], None if items.table else views["state"]]
    cache = results_folder(snakemake.output[0]) / "work" / "cache" / digest(method)
    shard = slice(int(snakemake.wildcards.shard) - 1, None, int(snakemake.wildcards.shards))
    np.save(snakemake.output[0], describe_shard(items, views, shard, cache))
