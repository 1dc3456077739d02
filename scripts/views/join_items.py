import numpy as np

from selflabel.dataset import Dataset
from selflabel.io.folder import Listing
from selflabel.jobs import logged
from selflabel.labelling.describing import join_shards, views_from
from selflabel.storage import load_state

with logged(snakemake.log[0]):
    views = load_state(snakemake.input.views)
    fitted = views_from(views)
    if views["is_table"]:
        plain = Dataset.load(snakemake.input.table)
        ids, groups = plain.ids.tolist(), plain.groups.tolist()
        X = np.hstack([plain.X, join_shards(snakemake.input.shards, len(ids))])
        columns = fitted.views_of(X.shape[1])
    else:
        ids, groups = list(Listing.load(snakemake.input.content).checksums), None
        X, columns = join_shards(snakemake.input.shards, len(ids)), fitted.views_
    names = [str(column) for column in range(X.shape[1])]
    Dataset.unlabelled(ids, X, names, columns, groups).save(snakemake.output[0])
