"""Imports run one way, as docs/development.md says."""

import re

import pytest

from checkouts import ROOT

LIBRARY = ROOT / "workflow/lib/selflabel"
MAY_IMPORT = {
    "io": set(),
    "learners": set(),
    "views": {"io"},
    "studies": {"io", "learners"},
    "reports": {"io", "learners", "studies"},
    "labelling": {"io", "learners", "views", "studies", "reports"},
    "planning": {"io", "learners", "studies"},
}


def imported(pattern, files):
    code = "".join(file.read_text() for file in files)
    return set(re.findall(rf"^ *(?:from|import) {pattern}", code, re.MULTILINE))


@pytest.mark.parametrize(
    "package", sorted(init.parent.name for init in LIBRARY.glob("*/__init__.py"))
)
def test_a_package_imports_only_those_below_it(package):
    found = imported(r"selflabel\.(\w+)", (LIBRARY / package).rglob("*.py"))
    assert found & set(MAY_IMPORT) <= MAY_IMPORT[package] | {package}


def test_the_shared_modules_import_only_the_lowest_packages():
    found = imported(r"selflabel\.(\w+)", LIBRARY.glob("*.py"))
    assert found & set(MAY_IMPORT) <= {"io", "learners"}


def test_the_library_never_imports_snakemake():
    modules = imported(r"(\w+)", LIBRARY.rglob("*.py"))
    assert "numpy" in modules
    assert "snakemake" not in modules
