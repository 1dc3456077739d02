from selflabel.jobs import logged
from selflabel.reports.figures.methods import draw_methods
from selflabel.reports.figures.style import save_figure
from selflabel.reports.results import read_result

with logged(snakemake.log[0]):
    runs = read_result(snakemake.input.runs)
    save_figure(draw_methods, runs, params=snakemake.params, files=snakemake.output)
