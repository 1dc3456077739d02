from selflabel.jobs import logged
from selflabel.reports.figures.methods import draw_pseudo_labels
from selflabel.reports.figures.style import save_figure
from selflabel.reports.results import read_result

with logged(snakemake.log[0]):
    rounds = read_result(snakemake.input.rounds)
    save_figure(draw_pseudo_labels, rounds, params=snakemake.params, files=snakemake.output)
