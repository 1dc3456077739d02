"""The user's settings, laid over the published ones."""

from collections.abc import Mapping
from typing import Any

import yaml

from selflabel.errors import InputError
from selflabel.home import HOME
from selflabel.settings import Settings

PUBLISHED = HOME / "config" / "config.yaml"


def load_settings(overrides: Mapping[str, Any]) -> Settings:
    """Sections merge one level deep, so a sweep of the user's replaces ours of the same name."""
    # Read here, not by `configfile:`, which Snakemake skips when the workflow is a module.
    try:
        with PUBLISHED.open("rb") as file:
            merged = yaml.load(file, getattr(yaml, "CSafeLoader", yaml.SafeLoader)) or {}
    except yaml.YAMLError as error:
        raise InputError(f"The settings are not valid YAML: {error}") from None
    for key, value in overrides.items():
        is_section = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = {**merged[key], **value} if is_section else value
    return Settings.from_user(_with_nulls(merged))


def _with_nulls(value: Any) -> Any:
    """On the command line, a null arrives as text."""
    if isinstance(value, Mapping):
        return {key: _with_nulls(inner) for key, inner in value.items()}
    return None if value == "null" else value
