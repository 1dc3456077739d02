import hashlib
from pathlib import Path

import numpy as np

from selflabel.io.book import load_book_set
from selflabel.jobs import logged

with logged(snakemake.log[0]):
    X, truth = load_book_set(snakemake.wildcards.dataset)
    np.savez(snakemake.output.data, X=X, truth=truth)
    Path(snakemake.output.checksum).write_text(
        hashlib.sha256(X.tobytes() + truth.tobytes()).hexdigest()
    )
