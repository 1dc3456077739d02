rule sweep_tables:
    """One sweep's runs, effects and answer."""
    input:
        lambda w: studies.variant_files(plan[w.name], w.sweep),
    output:
        **table_files("results/{name}/sweeps/tables", ["{sweep}"], "Sweeps"),
        runs="results/{name}/sweeps/runs/{sweep}.csv",
        answer="results/{name}/work/answers/{sweep}.json",
    log:
        "results/{name}/logs/sweep_tables.{sweep}.log",
    conda:
        "../../envs/report.yaml"
    params:
        code=code("sweep_tables"),
        sweep=lambda w: studies.describe_sweep(plan[w.name], w.sweep),
        significance=settings.significance,
    script:
        "../../scripts/sweeps_results/sweep_tables.py"


rule sweep_figure:
    """One sweep's figure."""
    input:
        lambda w: studies.variant_files(plan[w.name], w.sweep),
    output:
        **figure_files("results/{name}/sweeps/figures/{sweep}", "sweep", "Sweeps"),
    log:
        "results/{name}/logs/sweep_figure.{sweep}.log",
    conda:
        "../../envs/report.yaml"
    params:
        code=code("sweep_figure"),
        style=settings.figures.model_dump(),
        title=lambda w: studies.describe_sweep(plan[w.name], w.sweep)["data"],
        sweep=lambda w: studies.describe_sweep(plan[w.name], w.sweep),
    script:
        "../../scripts/sweeps_results/sweep_figure.py"


rule sweeps_report:
    """Every question with its answer."""
    input:
        answers=expand(rules.sweep_tables.output.answer, sweep=studies.sweeps, allow_missing=True),
        tables=expand(rules.sweep_tables.output.sweep, sweep=studies.sweeps, allow_missing=True),
        figures=expand(rules.sweep_figure.output.png, sweep=studies.sweeps, allow_missing=True),
    output:
        **page_files("results/{name}/sweeps", "Sweeps"),
    log:
        "results/{name}/logs/sweeps_report.log",
    localrule: True
    conda:
        "../../envs/report.yaml"
    params:
        code=page_code("sweeps_report", "sweeps"),
        title=title,
        views=lambda w: plan.found(w.name, "items").get("views"),
        settings=lambda w: plan.record(
            w.name,
            "palette",
            "runs",
            "splits",
            "significance",
            "figures",
            "cotraining",
            "selftraining",
            "sweeps",
        ),
        inputs=input_checksums,
        versions=package_versions,
    script:
        "../../scripts/sweeps_results/sweeps_report.py"
