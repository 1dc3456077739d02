rule cotraining_variant:
    """The co-training study under one variant's settings, named by their hash."""
    input:
        lambda w: plan.rows(w.name, plan.variant_by_key[w.variant]),
    output:
        "results/{name}/work/variants/{variant}.json",
    log:
        "results/{name}/logs/cotraining_variant.{variant}.log",
    conda:
        "../../envs/learn.yaml"
    params:
        code=code("cotraining_variant"),
        settings=lambda w: plan.variant_by_key[w.variant],
    script:
        "../../scripts/cotraining_variant.py"


rule selftraining_variant:
    """Self-training under one variant's settings, named by their hash."""
    input:
        lambda w: expand(
            rules.book_set.output.data, dataset=plan.variant_by_key[w.variant]["datasets"]
        ),
    output:
        "results/selftraining/work/variants/{variant}.json",
    log:
        "results/selftraining/logs/selftraining_variant.{variant}.log",
    conda:
        "../../envs/learn.yaml"
    params:
        code=code("selftraining_variant"),
        settings=lambda w: plan.variant_by_key[w.variant],
    script:
        "../../scripts/selftraining_variant.py"


rule sweep_tables:
    """One sweep's runs, effects and answer."""
    input:
        lambda w: plan.variant_files(w.name, w.sweep),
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
        sweep=lambda w: plan.describe_sweep(w.name, w.sweep),
        significance=settings.significance,
    script:
        "../../scripts/sweep_tables.py"


rule sweep_figure:
    """One sweep's figure."""
    input:
        lambda w: plan.variant_files(w.name, w.sweep),
    output:
        **figure_files("results/{name}/sweeps/figures/{sweep}", "sweep", "Sweeps"),
    log:
        "results/{name}/logs/sweep_figure.{sweep}.log",
    conda:
        "../../envs/report.yaml"
    params:
        code=code("sweep_figure"),
        sweep=lambda w: plan.describe_sweep(w.name, w.sweep),
    script:
        "../../scripts/sweep_figure.py"


rule sweeps_report:
    """Every question with its answer."""
    input:
        answers=expand(rules.sweep_tables.output.answer, sweep=plan.sweeps, allow_missing=True),
        tables=expand(rules.sweep_tables.output.sweep, sweep=plan.sweeps, allow_missing=True),
        figures=expand(rules.sweep_figure.output.png, sweep=plan.sweeps, allow_missing=True),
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
        views=lambda w: plan[w.name].views,
        settings=lambda w: plan.record(
            w.name,
            "palette",
            "runs",
            "splits",
            "significance",
            "cotraining",
            "selftraining",
            "sweeps",
        ),
        content=content,
        inputs=input_checksums,
        versions=package_versions,
    script:
        "../../scripts/sweeps_report.py"
