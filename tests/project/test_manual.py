"""The manual, the settings and the published configuration stay in step."""

import re

import pytest
import yaml

from checkouts import ROOT, SMALL, run
from selflabel.settings import (
    Cotraining,
    CotrainingVariant,
    Selftraining,
    SelftrainingVariant,
    Settings,
    Sweep,
)

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
PUBLISHED = yaml.safe_load((ROOT / "config/config.yaml").read_text())


def documented_defaults(text):
    rows = re.findall(r"^\| `(\w+)` \| `(.*?)` \|", text, re.MULTILINE)
    return {key: yaml.safe_load(default) for key, default in rows}


def test_the_configuration_and_the_settings_page_have_every_default():
    defaults = Settings().model_dump(exclude={"sweeps"})
    assert {key: PUBLISHED[key] for key in PUBLISHED.keys() - {"sweeps"}} == defaults
    flat, *sections = (ROOT / "docs/settings.md").read_text().split("\n## `")
    documented = {text.partition("`")[0]: documented_defaults(text) for text in sections}
    assert documented_defaults(flat) | documented == defaults


def test_the_sweeps_page_names_every_key_of_a_sweep():
    page = (ROOT / "docs/sweeps.md").read_text()
    keys = {
        key
        for model in (Sweep, CotrainingVariant, SelftrainingVariant)
        for key in model.model_fields
    }
    keys -= {*Cotraining.model_fields, *Selftraining.model_fields}
    assert [key for key in keys if f"`{key}`" not in page] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!http)(.*?)\)", page.read_text()):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.xdist_group("studied")
def test_the_pipeline_diagram_is_the_rule_graph(studied):
    graph = run(studied, "cotraining", "--rulegraph", "--config", *SMALL)
    drawn = (ROOT / "docs/images/pipeline.svg").read_text()
    assert set(re.findall(r">(\w+)</text>", drawn)) == set(re.findall(r'label = "(\w+)"', graph))
    assert drawn.count('class="edge"') == graph.count(" -> ")
