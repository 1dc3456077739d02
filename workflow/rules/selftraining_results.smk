rule figure_methods:
    """Box plots of every method on every set."""
    input:
        runs=rules.collect_sets.output.runs,
    output:
        **figure_files("results/selftraining/figures/methods", "methods", "Self-training"),
    log:
        "results/selftraining/logs/figure_methods.log",
    conda:
        "../../envs/report.yaml"
    params:
        code=code("figure_methods", "resources/paper_*.csv"),
        style=settings.figures.model_dump(),
    script:
        "../../scripts/selftraining_results/figure_methods.py"


rule figure_pseudo_labels:
    """The share of right pseudo-labels in each round."""
    input:
        rounds=rules.collect_sets.output.rounds,
    output:
        **figure_files(
            "results/selftraining/figures/pseudo_labels", "pseudo_labels", "Self-training"
        ),
    log:
        "results/selftraining/logs/figure_pseudo_labels.log",
    conda:
        "../../envs/report.yaml"
    params:
        code=code("figure_pseudo_labels"),
        style=settings.figures.model_dump(),
    script:
        "../../scripts/selftraining_results/figure_pseudo_labels.py"


rule selftraining_tables:
    """Table 2 beside the paper's, and the paired tests."""
    input:
        runs=rules.collect_sets.output.runs,
    output:
        **table_files("results/selftraining/tables", ["table2", "tests", "stops"], "Self-training"),
    log:
        "results/selftraining/logs/selftraining_tables.log",
    conda:
        "../../envs/report.yaml"
    params:
        code=code("selftraining_tables", "resources/paper_*.csv"),
        significance=settings.significance,
        overlap=settings.selftraining.overlap,
    script:
        "../../scripts/selftraining_results/selftraining_tables.py"


rule selftraining_report:
    """The study as one page."""
    input:
        tables=rules.selftraining_tables.output,
        figures=[rules.figure_methods.output.png, rules.figure_pseudo_labels.output.png],
        checksums=expand(rules.book_set.output.checksum, dataset=settings.selftraining.datasets),
    output:
        **page_files("results/selftraining", "Self-training"),
    log:
        "results/selftraining/logs/selftraining_report.log",
    localrule: True
    conda:
        "../../envs/report.yaml"
    params:
        code=page_code("selftraining_report", "selftraining"),
        settings=plan.record(None, "splits", "significance", "figures", "selftraining"),
        versions=package_versions,
    script:
        "../../scripts/selftraining_results/selftraining_report.py"
