"""Self-contained HTML pages, and the record of what a study ran on."""

import base64
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from selflabel.home import HOME
from selflabel.io.versions import save_json
from selflabel.reports.results import pair_name
from selflabel.reports.table_formats import as_text


def render(template: str, **values: Any) -> str:
    environment = Environment(
        loader=FileSystemLoader(HOME / "workflow" / "report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"as_text": as_text, "pair_name": pair_name}
    return environment.get_template(f"{template}.html").render(values)


def write_report(
    template: str, output: Any, about: Any, figures: Iterable[str], **values: Any
) -> None:
    """`about` has the run's `settings`, `versions` and `inputs`, and more for the page."""
    about = dict(about.items())
    provenance = {key: about[key] for key in ("settings", "versions", "inputs")}
    save_json(provenance, output["provenance"], indent=2)
    images = {
        path.stem: "data:image/png;base64," + base64.b64encode(path.read_bytes()).decode()
        for path in map(Path, figures)
        if path.suffix == ".png"
    }
    page = render(template, **about, figures=images, **values)
    Path(output["page"]).write_text(page, encoding="utf-8")
    lines = [*values.get("summary", ()), f"  Open {output['page']}"]  # for the terminal
    if (tables := Path(output["page"]).with_name("tables")).is_dir():
        lines.append(f"  For a paper: {tables.with_name('figures')} and {tables}")
    Path(output["summary"]).write_text("\n".join(lines), encoding="utf-8")
