# Files that people may type into are no outputs: Snakemake would delete them before a job starts.
# The jobs write them beside their outputs, and the param `version` rises when one is missing.


rule suggest_items:
    """Writes to_label.csv, .xlsx and .html, but never over a file that someone has changed."""
    input:
        unpack(described),
        **item_files(),
        labels=rules.read_labels.output.labels,
    output:
        summary="results/{name}/work/to_label.txt",
    log:
        "results/{name}/logs/suggest_items.log",
    conda:
        "../../envs/labelling.yaml"
    params:
        code=page_code("suggest_items", "sheet"),
        settings=plan.pick("count", "seed", "find"),
        version=lambda w: plan.output_version(w.name, "to_label"),
    script:
        "../../scripts/labelling/suggest_items.py"


checkpoint serve_page:
    """The labelling page. On "Finish" it brings the output of read_labels up to date."""
    input:
        unpack(described),
        **item_files(),
        from_files=rules.read_labels.output.from_files,
    output:
        touch("results/{name}/work/finished_page"),
    log:
        "results/{name}/logs/serve_page.log",
    localrule: True
    conda:
        "../../envs/labelling.yaml"
    params:
        code=code("serve_page"),
        data=lambda w: plan.source.data,
        started=time.time(),  # so that every call opens the page
        annotations=lambda w: str(plan[w.name].annotations),
        tile=lambda w: plan[w.name].tile,
        settings=plan.pick("seed", "port", "find", "check_count", "significance"),
    script:
        "../../scripts/labelling/serve_page.py"


rule fit_model:
    """Learn from the labels, and keep all that labelling new items takes."""
    input:
        unpack(lambda w: plan.described(w.name)),
        labels=rules.read_labels.output.labels,
    output:
        model="results/{name}/model.npz",
        about="results/{name}/work/fit.json",
    log:
        "results/{name}/logs/fit_model.log",
    wildcard_constraints:
        name="(?!)" if settings.model else re.escape(plan.source.name),  # never replace model=
    conda:
        "../../envs/labelling.yaml"
    params:
        code=code("fit_model"),
        method=settings.method,
        settings=studies.method_settings(),
    script:
        "../../scripts/labelling/fit_model.py"


rule label_items:
    """Writes labels.csv and labels.xlsx, for `label` and for `predict`."""
    input:
        unpack(described),
        **item_files(),
        labels=rules.read_labels.output.labels,
        model=model_file,
    output:
        probabilities="results/{name}/probabilities.csv",
        answers="results/{name}/work/answers.npz",
        summary="results/{name}/work/answers.txt",
    log:
        "results/{name}/logs/label_items.log",
    conda:
        "../../envs/labelling.yaml"
    params:
        code=code("label_items"),
        model=lambda w: settings.model and str(Path(settings.model).expanduser()),
        version=lambda w: plan.output_version(w.name, "answers"),
    script:
        "../../scripts/labelling/label_items.py"


rule labels_by_name:
    """Lets a command or another workflow ask for labels.csv. `update` spares the file."""
    input:
        rules.label_items.output.answers,
    output:
        touch(update("results/{name}/labels.{format,csv|xlsx}")),


rule draw_checks:
    """Writes to_check.csv, .xlsx and .html: random items, by which to judge the labels."""
    input:
        **item_files(),
        labels=rules.read_labels.output.labels,
    output:
        "results/{name}/work/to_check.json",
    log:
        "results/{name}/logs/draw_checks.log",
    localrule: True
    conda:
        "../../envs/labelling.yaml"
    params:
        code=page_code("draw_checks", "sheet"),
        settings=plan.pick("check_count", "seed"),
        version=lambda w: plan.output_version(w.name, "to_check"),
    script:
        "../../scripts/labelling/draw_checks.py"


rule label_report:
    """How right the labels are, what gets confused, and examples."""
    input:
        **item_files(),
        labels=rules.read_labels.output.labels,
        read=rules.read_labels.output.read,
        answers=rules.label_items.output.answers,
        fit=rules.fit_model.output.about,
        sheets=rules.draw_checks.output[0],
    output:
        **page_files("results/{name}/label", "Labels"),
    log:
        "results/{name}/logs/label_report.log",
    localrule: True
    conda:
        "../../envs/labelling.yaml"
    params:
        code=page_code("label_report", "label"),
        title=title,
        settings=lambda w: plan.record(
            w.name, "method", "check_count", "significance", f"{plan[w.name].kind}_model"
        ),
        inputs=input_checksums,
        versions=package_versions,
    script:
        "../../scripts/labelling/label_report.py"


rule sort_pictures:
    """Copies the pictures to sorted/CLASS/."""
    input:
        content=rules.read_items.output.content,
        answers=rules.label_items.output.answers,
    output:
        summary="results/{name}/work/sorted.txt",
    log:
        "results/{name}/logs/sort_pictures.log",
    conda:
        "../../envs/labelling.yaml"
    params:
        code=code("sort_pictures"),
        version=lambda w: plan.output_version(w.name, "sorted"),
    script:
        "../../scripts/labelling/sort_pictures.py"
