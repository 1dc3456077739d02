"""Keeps text in a CSV file from running as a formula when a spreadsheet opens it."""

import re

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_PLAIN_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")


def guarded(text: str) -> str:
    """`=1+1` becomes `'=1+1`. Other text, and plain numbers such as `-1`, stay as they are."""
    return f"'{text}" if _needs_guard(text) else text


def unguarded(text: str) -> str:
    """Undo `guarded`. An apostrophe that guards nothing, as in `'s-Hertogenbosch`, stays."""
    return text[1:] if text.startswith("'") and _needs_guard(text) else text


def _needs_guard(text: str) -> bool:
    # Text that only looks guarded gets a guard too, or reading would take off its own apostrophe.
    bare = text.lstrip("'")
    return bool(_FORMULA.match(bare)) and not _PLAIN_NUMBER.fullmatch(bare)
