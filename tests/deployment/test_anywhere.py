"""The workflow outside its checkout: installed, with --directory, and as a module."""

import re
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from checkouts import ROOT, SMALL, checkout, make_pictures, run

PIP = (sys.executable, "-m", "pip", "--quiet")
OFFLINE = ("--no-deps", "--no-build-isolation", "--no-index")


@pytest.fixture
def source(tmp_path):
    more = ("pyproject.toml", "hatch_build.py", "README.md", ".gitignore")
    return checkout(tmp_path / "source", *more)


def install(what, folder):
    """A new environment with selflabel itself, which borrows the dependencies of this one."""
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    command = [*PIP, "--python", folder / "bin/python", "install", "--ignore-installed"]
    subprocess.run([*command, *OFFLINE, what], check=True)
    return folder / "bin/selflabel"


def state_of(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    return {file: file.stat().st_mtime_ns for file in files if "__pycache__" not in file.parts}


def from_wheel(source):
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", source / "dist", source], check=True)
    return next(source.glob("dist/*.whl"))


def from_git(source):
    git = ("git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@localhost")
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "All"]):
        subprocess.run([*git, *step], check=True)
    return f"git+{source.as_uri()}"


def test_the_wheel_carries_every_file_of_the_workflow(source):
    inside = {Path(name) for name in zipfile.ZipFile(from_wheel(source)).namelist()}
    for folder in ("config", "envs", "profiles", "scripts", "workflow/report", "workflow/rules"):
        for file in (source / folder).rglob("*.*"):
            if file.suffix != ".pyc":
                assert "selflabel/bundle" / file.relative_to(source) in inside


def test_the_installed_command_runs_in_an_empty_folder(source, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    installation, folder = tmp_path / "mon environnement", tmp_path / "dossier vidé"
    command = install(from_git(source), installation)
    source.rename(tmp_path / "gone")
    folder.mkdir()
    before = state_of(installation)

    small = [setting for setting in SMALL if not setting.startswith(("data", "tile"))]
    output = run(folder, "--config", *small, command=[command])

    assert len(output.splitlines()) <= 30
    assert "Open results/sample/cotraining/report.html" in output
    assert "Open results/selftraining/report.html" in output
    assert "not VisTex" in output
    assert str(installation) in next(folder.glob(".snakemake/log/*")).read_text()
    assert (folder / "results/sample/cotraining/report.html").is_file()
    assert (folder / "results/selftraining/report.html").is_file()
    assert "Nothing to be done" in run(folder, "--config", *small, command=[command])
    assert state_of(installation) == before


def features_in(folder):
    return pd.read_csv(folder / "results/photos/features.csv")


def test_directory_holds_the_data_and_the_results(studied, source, tmp_path):
    folder = make_pictures(tmp_path / "l'été 2" / "photos").parent
    run(source, "features", "--directory", folder, "--config", *SMALL)
    assert features_in(folder).equals(features_in(studied))
    assert not (source / "results").exists()


def test_the_manuals_module_runs_from_another_workflow_below_its_prefix(studied, tmp_path):
    checkout(tmp_path / "selflabel")
    folder = make_pictures(tmp_path / "other" / "photos").parent
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/install.md").read_text(), re.S)[1]
    (folder / "Snakefile").write_text(example)
    profile = ("--workflow-profile", "../selflabel/profiles/default")
    assert "Job stats" in run(folder, "selflabel_cotraining", *profile)  # the host's own output
    assert features_in(folder / "textures").equals(features_in(studied))
    assert (folder / "textures/results/photos/cotraining/report.html").is_file()
    assert not (folder / "results").exists()
    assert "Nothing to be done" in run(folder, "selflabel_cotraining", *profile)


def test_run_says_at_once_which_python_it_needs(tmp_path):
    folder, old = checkout(tmp_path, "run", "pyproject.toml"), tmp_path / "old_python"
    old.write_text(
        f"#!{sys.executable}\nimport sys\nsys.version_info = (3, 10, 0)\nexec(sys.argv[2])\n"
    )
    old.chmod(0o755)
    output = run(folder, command=["./run", "true"], env={"PYTHON": str(old)}, succeeds=False)
    assert output.startswith("./run needs Python 3.11 to 3.14.")
    assert not (folder / ".venv").exists()
