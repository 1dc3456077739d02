import pandas as pd

from selflabel.io.spreadsheets import write_csv
from selflabel.io.versions import load_json
from selflabel.jobs import logged

with logged(snakemake.log[0]):
    shards = [load_json(path) for path in snakemake.input]
    write_csv(
        pd.DataFrame([row for shard in shards for row in shard["runs"]]), snakemake.output.runs
    )
    rounds = [row for shard in shards for row in shard["rounds"]]
    columns = ["dataset", "method", "split", "round", "added", "right"]
    write_csv(pd.DataFrame(rounds, columns=columns), snakemake.output.rounds)
