import numpy as np

from selflabel.io.versions import load_json
from selflabel.jobs import logged
from selflabel.reports.figures.style import save_figure
from selflabel.reports.figures.typicalness import choose_examples, draw_examples
from selflabel.storage import load_each
from selflabel.studies.corpus import Corpus
from selflabel.studies.typicalness import overall_typicalness

with logged(snakemake.log[0]):
    corpus = Corpus.load(snakemake.input.corpus)
    scores = overall_typicalness(np.load(snakemake.input.typicalness))
    ids = load_json(snakemake.input.listing)["ids"]
    examples = choose_examples(corpus.rows, corpus.codes, corpus.classes, scores, ids)
    pictures = zip(
        ids.values(),
        load_each(snakemake.input.tiles),
        load_each(snakemake.input.palettes),
        strict=True,
    )
    wanted = set(examples["id"])
    tiles = {
        name: palette[tile]
        for names, tiles, palette in pictures
        for name, tile in zip(names, tiles, strict=True)
        if name in wanted
    }
    save_figure(draw_examples, examples, tiles, params=snakemake.params, files=snakemake.output)
