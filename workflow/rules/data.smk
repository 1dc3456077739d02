rule download_vistex:
    """Fetch the thesis's 61 pictures. The terms of use stand in for them as output."""
    output:
        terms=str(targets.VISTEX_TERMS),
    log:
        "resources/vistex/download.log",
    localrule: True
    conda:
        "../../envs/download.yaml"
    params:
        settings=untracked(lambda w: plan.pick("vistex_source", "vistex_sha256")),
    script:
        "../../scripts/data/download_vistex.py"


rule claim_folder:
    """Record whose results these are, so that other data of the same name is refused."""
    output:
        "results/{name}/source.json",
    log:
        "results/{name}/logs/claim_folder.log",
    localrule: True
    conda:
        "../../envs/core.yaml"
    params:
        identity=untracked(lambda w: checked_identity(plan[w.name])),
    script:
        "../../scripts/data/claim_folder.py"


rule read_table:
    """A user's table as numbers."""
    input:
        claimed,
    output:
        "results/{name}/work/table.npz",
    log:
        "results/{name}/logs/read_table.log",
    localrule: True
    conda:
        "../../envs/tables.yaml"
    params:
        code=code("read_table"),
        content=content,
        table=untracked(lambda w: str(plan[w.name].path)),
        settings=plan.pick(*sorted(TABLE_SETTINGS)),
    script:
        "../../scripts/data/read_table.py"


rule attach_labels:
    """Labels join late, so that new ones recompute no features."""
    input:
        "results/{name}/work/{stem}.npz",
    output:
        "results/{name}/work/{stem}.labelled.npz",
    log:
        "results/{name}/logs/attach_labels.{stem}.log",
    localrule: True
    conda:
        "../../envs/core.yaml"
    params:
        code=code("attach_labels"),
        digest=lambda w: digest(plan[w.name].labels),
        labels=untracked(lambda w: plan[w.name].labels),
    script:
        "../../scripts/data/attach_labels.py"
