from pathlib import Path

from selflabel.io.versions import save_json
from selflabel.io.vistex import VISTEX_SHA256, VISTEX_URL
from selflabel.io.vistex_download import fetch_vistex
from selflabel.jobs import logged, tell

with logged(snakemake.log[0]):
    marker, settings = Path(snakemake.output.terms), snakemake.params.request
    source = settings["vistex_source"] or VISTEX_URL
    terms = fetch_vistex(marker.parent, source, settings["vistex_sha256"] or VISTEX_SHA256)
    tell(terms)
    marker.write_text(terms + "\n", encoding="utf-8")
    save_json(settings, marker.parent / "request.json")
