"""Puts the workflow inside the wheel, as selflabel/bundle/."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUNDLED = [
    "Snakefile",
    "config/*.yaml",
    "envs/*",
    "profiles/*/*.yaml",
    "resources/*.csv",
    "scripts/*/*.py",
    "workflow/report/**/*.*",
    "workflow/rules/*.smk",
]


class BundleWorkflow(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # that runs the checkout's own files
            return
        root = Path(self.root)
        for pattern in BUNDLED:
            for file in root.glob(pattern):
                inside = f"selflabel/bundle/{file.relative_to(root).as_posix()}"
                build_data["force_include"][str(file)] = inside
