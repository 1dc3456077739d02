from selflabel.jobs import logged
from selflabel.reports.figures.pseudo_labels import draw_pseudo_labels
from selflabel.reports.figures.style import save_figure
from selflabel.reports.results import read_result

with logged(snakemake.log[0]):
    save_figure(*draw_pseudo_labels(read_result(snakemake.input.rounds)), snakemake.output)
