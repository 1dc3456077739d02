from selflabel.analysis.figures.pseudo_labels import draw_pseudo_labels
from selflabel.analysis.figures.style import save_figure
from selflabel.analysis.results import read_result
from selflabel.jobs import logged

with logged(snakemake.log[0]):
    save_figure(*draw_pseudo_labels(read_result(snakemake.input.rounds)), snakemake.output)
