from selflabel.analysis.figures.methods import draw_methods
from selflabel.analysis.figures.style import save_figure
from selflabel.analysis.results import read_result
from selflabel.jobs import logged

with logged(snakemake.log[0]):
    save_figure(*draw_methods(read_result(snakemake.input.runs)), snakemake.output)
