"""Tables set by pdfLaTeX in a plain `article`, which loads no package."""

import re
import shutil
import subprocess

import pytest

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def typesetting_faults(files, folder, in_floats=False):
    """Errors, and whatever is too wide or too high for the page, or is missing from the font."""
    assert files
    frame = r"\begin{table}[p]\centering\caption{A caption.}%s\end{table}" if in_floats else "%s"
    body = [frame % rf"\input{{{file}}}" + r"\clearpage" for file in files]
    lines = [r"\documentclass{article}", r"\begin{document}", *body, r"\end{document}"]
    (folder / "article.tex").write_text("\n".join(lines))
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "article"]
    finished = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    log = (folder / "article.log").read_text(errors="replace")
    faults = re.findall(r"^(?:!|Overfull|Missing character|.*Float too large).*", log, re.MULTILINE)
    return faults or ["pdflatex failed"] * bool(finished.returncode)
