import numpy as np

from selflabel.jobs import logged
from selflabel.reports.figures.style import save_figure
from selflabel.reports.figures.typicalness import draw_typicalness
from selflabel.studies.corpus import Corpus

with logged(snakemake.log[0]):
    corpus = Corpus.load(snakemake.input.corpus)
    classes = np.array(corpus.classes)[corpus.codes]
    inputs = np.load(snakemake.input.typicalness), classes, list(corpus.views)
    save_figure(draw_typicalness, *inputs, params=snakemake.params, files=snakemake.output)
