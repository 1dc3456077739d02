rule figure2:
    """The most and the least typical tiles of each class."""
    input:
        unpack(lambda w: plan.tile_files(w.name)),
        corpus=rules.corpus.output[0],
        typicalness=rules.typicalness.output[0],
    output:
        **figure_files("results/{name}/cotraining/figures/figure2", "figure2", "Co-training"),
    log:
        "results/{name}/logs/figure2.log",
    conda:
        "../../envs/report.yaml"
    params:
        code=code("figure2"),
        style=settings.figures.model_dump(),
        title=title,
    script:
        "../../scripts/cotraining_results/figure2.py"


rule figure5:
    """Typicalness in each view, and how the views agree."""
    input:
        corpus=rules.corpus.output[0],
        typicalness=rules.typicalness.output[0],
    output:
        **figure_files("results/{name}/cotraining/figures/figure5", "figure5", "Co-training"),
    log:
        "results/{name}/logs/figure5.log",
    conda:
        "../../envs/report.yaml"
    params:
        code=code("figure5"),
        style=settings.figures.model_dump(),
        title=title,
    script:
        "../../scripts/cotraining_results/figure5.py"


rule figure8:
    """How a kernel makes classes separable."""
    input:
        RECORDS_SINCE,
    output:
        **figure_files("results/{name}/cotraining/figures/figure8", "figure8", "Co-training"),
    log:
        "results/{name}/logs/figure8.log",
    conda:
        "../../envs/report.yaml"
    params:
        code=code("figure8"),
        style=settings.figures.model_dump(),
        seed=settings.seed,
    script:
        "../../scripts/cotraining_results/figure8.py"


rule figure9:
    """Where SVM_CONF is high."""
    input:
        RECORDS_SINCE,
    output:
        **figure_files("results/{name}/cotraining/figures/figure9", "figure9", "Co-training"),
    log:
        "results/{name}/logs/figure9.log",
    conda:
        "../../envs/report.yaml"
    params:
        code=code("figure9"),
        style=settings.figures.model_dump(),
        seed=settings.seed,
    script:
        "../../scripts/cotraining_results/figure9.py"


rule figure10:
    """Accuracy after the last round."""
    input:
        **rules.collect_runs.output,
    output:
        **figure_files("results/{name}/cotraining/figures/figure10", "figure10", "Co-training"),
    log:
        "results/{name}/logs/figure10.log",
    conda:
        "../../envs/report.yaml"
    params:
        code=code("figure10"),
        style=settings.figures.model_dump(),
        title=title,
    script:
        "../../scripts/cotraining_results/figure10.py"


rule figure11:
    """The change in accuracy since round 0."""
    input:
        runs=rules.collect_runs.output.runs,
    output:
        **figure_files("results/{name}/cotraining/figures/figure11", "figure11", "Co-training"),
    log:
        "results/{name}/logs/figure11.log",
    conda:
        "../../envs/report.yaml"
    params:
        code=code("figure11"),
        style=settings.figures.model_dump(),
        title=title,
    script:
        "../../scripts/cotraining_results/figure11.py"


rule cotraining_tables:
    """Tables 3 to 6, the bags, and every comparison behind them."""
    input:
        **rules.collect_runs.output,
        bags=rules.bags.output.sizes,
    output:
        **table_files(
            "results/{name}/cotraining/tables",
            ["table3", "table4", "table5", "table6", "bags", "comparisons", "gains"],
            "Co-training",
        ),
    log:
        "results/{name}/logs/cotraining_tables.log",
    conda:
        "../../envs/report.yaml"
    params:
        code=code("cotraining_tables"),
        significance=settings.significance,
    script:
        "../../scripts/cotraining_results/cotraining_tables.py"


rule cotraining_report:
    """The study as one page."""
    input:
        runs=rules.collect_runs.output.runs,
        tables=rules.cotraining_tables.output,
        figures=lambda w: expand(
            "results/{name}/cotraining/figures/figure{number}.{kind}",
            name=w.name,
            number=[2] * (not plan[w.name].is_table) + [5, 8, 9, 10, 11],
            kind=["png", "csv"],
        ),
    output:
        **page_files("results/{name}/cotraining", "Co-training"),
    log:
        "results/{name}/logs/cotraining_report.log",
    localrule: True
    conda:
        "../../envs/report.yaml"
    params:
        code=page_code("cotraining_report", "cotraining", "resources/thesis_*.csv"),
        title=title,
        is_vistex=lambda w: plan[w.name].is_vistex,
        settings=lambda w: plan.record(
            w.name, "palette", "runs", "significance", "figures", "cotraining"
        ),
        inputs=input_checksums,
        versions=package_versions,
    script:
        "../../scripts/cotraining_results/cotraining_report.py"
