"""Where the Snakefile, scripts, templates and published numbers are."""

from pathlib import Path

LIBRARY = Path(__file__).resolve().parent
# A wheel carries them inside the package; a checkout has them around it.
HOME = LIBRARY / "bundle" if (LIBRARY / "bundle").is_dir() else LIBRARY.parents[2]
