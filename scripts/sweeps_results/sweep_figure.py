from selflabel.jobs import logged
from selflabel.reports.figures.style import save_figure
from selflabel.reports.figures.sweep import draw_sweep
from selflabel.reports.sweep_runs import load_sweep

with logged(snakemake.log[0]):
    sweep = snakemake.params.sweep
    runs, skipped = load_sweep(sweep, snakemake.input)
    save_figure(draw_sweep, runs, skipped, sweep, params=snakemake.params, files=snakemake.output)
