rule figure_curves:
    """Learning curves."""
    input:
        runs=rules.collect_comparison.output.runs,
    output:
        **figure_files("results/{name}/compare/figures/curves", "curves", "Comparison"),
    log:
        "results/{name}/logs/figure_curves.log",
    conda:
        "../../envs/report.yaml"
    params:
        code=code("figure_curves"),
        style=settings.figures.model_dump(),
        title=title,
    script:
        "../../scripts/compare_results/figure_curves.py"


rule compare_tables:
    """Mean scores, and paired tests against the supervised baselines."""
    input:
        runs=rules.collect_comparison.output.runs,
    output:
        **table_files("results/{name}/compare/tables", ["scores", "tests"], "Comparison"),
    log:
        "results/{name}/logs/compare_tables.log",
    conda:
        "../../envs/report.yaml"
    params:
        code=code("compare_tables"),
        significance=settings.significance,
    script:
        "../../scripts/compare_results/compare_tables.py"


rule compare_report:
    """Would unlabelled rows help, and with which method?"""
    input:
        runs=rules.collect_comparison.output.runs,
        tables=rules.compare_tables.output,
        figures=[rules.figure_curves.output.png],
    output:
        **page_files("results/{name}/compare", "Comparison"),
    log:
        "results/{name}/logs/compare_report.log",
    localrule: True
    conda:
        "../../envs/report.yaml"
    params:
        code=page_code("compare_report", "compare"),
        title=title,
        settings=lambda w: plan.record(w.name, "significance", "figures", "compare")
        | studies.compare_settings(),
        inputs=input_checksums,
        versions=package_versions,
    script:
        "../../scripts/compare_results/compare_report.py"
