rule describe_pictures:
    """One row of features for each picture, pooled over its tiles."""
    input:
        claimed,
    output:
        "results/{name}/work/pictures.npz",
    log:
        "results/{name}/logs/describe_pictures.log",
    conda:
        "../../envs/pictures.yaml"
    threads: 8
    params:
        code=code("describe_pictures"),
        settings=lambda w: plan.pick("colours", "seed") | {"tile": plan[w.name].tile},
        content=content,
        pictures=pictures,
    script:
        "../../scripts/labelling/describe_pictures.py"


rule suggest_items:
    """Writes to_label.csv and its kin, but never over a file that someone has changed."""
    input:
        lambda w: plan.items(w.name),
    output:
        "results/{name}/work/to_label.json",
    log:
        "results/{name}/logs/suggest_items.log",
    conda:
        "../../envs/labelling.yaml"
    params:
        code=page_code("suggest_items", "sheet"),
        settings=plan.pick("count", "seed"),
        content=content,
        pictures=pictures,
    script:
        "../../scripts/labelling/suggest_items.py"


rule label_items:
    """A label and a confidence for every item."""
    input:
        lambda w: plan.items(w.name),
    output:
        csv="results/{name}/labels.csv",
        xlsx="results/{name}/labels.xlsx",
        result="results/{name}/work/labels.json",
    log:
        "results/{name}/logs/label_items.log",
    conda:
        "../../envs/labelling.yaml"
    params:
        code=code("label_items"),
        method=settings.method,
        settings=plan.pick("seed") if settings.method == "auto" else studies.method_settings(),
    script:
        "../../scripts/labelling/label_items.py"


rule draw_checks:
    """Writes to_check.csv and its kin: random items, by which to judge the labels."""
    input:
        lambda w: plan.items(w.name),
    output:
        "results/{name}/work/to_check.json",
    log:
        "results/{name}/logs/draw_checks.log",
    conda:
        "../../envs/labelling.yaml"
    params:
        code=page_code("draw_checks", "sheet"),
        settings=plan.pick("check_count", "seed"),
        content=content,
        pictures=pictures,
    script:
        "../../scripts/labelling/draw_checks.py"


rule figure_map:
    """The items on a plane, coloured by label."""
    input:
        dataset=lambda w: plan.items(w.name),
        result=rules.label_items.output.result,
    output:
        **figure_files("results/{name}/label/figures/map", "map", "Labels"),
    log:
        "results/{name}/logs/figure_map.log",
    conda:
        "../../envs/report.yaml"
    params:
        code=code("figure_map"),
        title=title,
    script:
        "../../scripts/labelling/figure_map.py"


rule label_report:
    """What was labelled how, and how often it is right."""
    input:
        dataset=lambda w: plan.items(w.name),
        result=rules.label_items.output.result,
        figures=[rules.figure_map.output.png],
        sheets=rules.draw_checks.output[0],
    output:
        **page_files("results/{name}/label", "Labels"),
    log:
        "results/{name}/logs/label_report.log",
    localrule: True
    conda:
        "../../envs/report.yaml"
    params:
        code=page_code("label_report", "label"),
        title=title,
        settings=lambda w: plan.record(w.name, "method", "check_count", "significance"),
        checked=lambda w: plan[w.name].read_typed(settings.checked),
        content=content,
        pictures=pictures,
        inputs=input_checksums,
        versions=package_versions,
    script:
        "../../scripts/labelling/label_report.py"
