"""Imports run one way, as docs/development.md says."""

import re

import pytest

from checkouts import ROOT

LIBRARY = ROOT / "workflow/lib/selflabel"
MAY_IMPORT = {
    "sources": set(),
    "learners": set(),
    "design": {"learners"},
    "features": {"sources", "design"},
    "studies": {"design", "learners"},
    "analysis": {"sources", "design", "learners"},
    "labelling": {"sources", "features", "design", "learners", "analysis"},
    "planning": {"sources", "design", "labelling"},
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


def test_the_shared_modules_import_no_package():
    assert not imported(r"selflabel\.(\w+)", LIBRARY.glob("*.py")) & set(MAY_IMPORT)


def test_the_library_never_imports_snakemake():
    modules = imported(r"(\w+)", LIBRARY.rglob("*.py"))
    assert "numpy" in modules
    assert "snakemake" not in modules
