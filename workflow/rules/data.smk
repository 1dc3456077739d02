rule download_vistex:
    """Fetch the thesis's 61 pictures. The terms of use stand in for them as output."""
    output:
        terms=local(f"{BUILT_IN['vistex']}/TERMS.txt"),
    log:
        local(f"{BUILT_IN['vistex']}/download.log"),
    localrule: True
    conda:
        "../../envs/download.yaml"
    params:
        request=lambda w: plan.vistex_request(),
    script:
        "../../scripts/data/download_vistex.py"


rule cut_sample:
    """Small unlabelled pictures, for trying the labelling targets without data of one's own."""
    output:
        local(directory(str(BUILT_IN["sample_tiles"]))),
    log:
        local("resources/sample_tiles.log"),
    localrule: True
    conda:
        "../../envs/labelling.yaml"
    script:
        "../../scripts/data/cut_sample.py"


checkpoint read_items:
    """List the pictures, or parse the table and turn it into numbers. No other job parses it."""
    input:
        RECORDS_SINCE,
        users_files("items"),
        built_in_data,
    output:
        **item_files(),
        **table_outputs(),
        views="results/{name}/work/plain_views.npz",
    log:
        "results/{name}/logs/read_items.log",
    priority: 100
    localrule: True
    conda:
        "../../envs/labelling.yaml"
    params:
        code=code("read_items"),
        version=lambda w: plan.input_version(w.name, "items"),
        settings=lambda w: plan.reading_settings(w.name),
    script:
        "../../scripts/data/read_items.py"


plan.root = Path(rules.read_items.output.about).parents[3]


checkpoint read_labels:
    """Every label that people gave: in the data, in label and check files, and on the page."""
    input:
        users_files("labels"),
        **item_files(),
    output:
        labels="results/{name}/work/given.json",
        from_files="results/{name}/work/given_in_files.json",
        counts="results/{name}/work/counts.json",
        inputs="results/{name}/work/inputs.json",
        read="results/{name}/work/read.txt",
    log:
        "results/{name}/logs/read_labels.log",
    priority: 100
    localrule: True
    conda:
        "../../envs/labelling.yaml"
    params:
        code=code("read_labels"),
        version=lambda w: plan.input_version(w.name, "labels"),
        files=lambda w: plan[w.name].files_of("labels"),
        annotations=lambda w: str(plan[w.name].annotations),
        tile=lambda w: plan[w.name].tile,
        settings=plan.label_settings(),
    script:
        "../../scripts/data/read_labels.py"


rule attach_labels:
    """Labels join late, so that new ones recompute no features."""
    input:
        dataset="results/{name}/work/{stem}.npz",
        labels=rules.read_labels.output.labels,
    output:
        "results/{name}/work/{stem}.labelled.npz",
    log:
        "results/{name}/logs/attach_labels.{stem}.log",
    localrule: True
    conda:
        "../../envs/core.yaml"
    params:
        code=code("attach_labels"),
    script:
        "../../scripts/data/attach_labels.py"
