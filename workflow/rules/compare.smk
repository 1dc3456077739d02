rule compare_methods:
    """One shard: every method on every split, from one number of labels."""
    input:
        lambda w: plan.items(w.name),
    output:
        "results/{name}/work/compare/{labels}.json",
    log:
        "results/{name}/logs/compare_methods.{labels}.log",
    conda:
        "../../envs/learn.yaml"
    params:
        code=code("compare_methods"),
        settings=plan.compare_settings(),
    script:
        "../../scripts/compare_methods.py"


rule collect_comparison:
    """The shards as one long table."""
    input:
        lambda w: expand(
            rules.compare_methods.output, name=w.name, labels=usable_label_counts(plan[w.name])
        ),
    output:
        runs="results/{name}/compare/runs.csv",
    log:
        "results/{name}/logs/collect_comparison.log",
    localrule: True
    conda:
        "../../envs/tables.yaml"
    params:
        code=code("collect_comparison"),
    script:
        "../../scripts/collect_comparison.py"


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
        title=title,
    script:
        "../../scripts/figure_curves.py"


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
        "../../scripts/compare_tables.py"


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
        settings=lambda w: plan.record(w.name, "significance", "compare") | plan.compare_settings(),
        content=content,
        inputs=input_checksums,
        versions=package_versions,
    script:
        "../../scripts/compare_report.py"
