"""The classes that the names of subfolders and files give to pictures."""

import re
from collections import defaultdict
from collections.abc import Sequence

from selflabel.errors import InputError
from selflabel.io.spelling import folded, unify_labels

CURE = "Set folder_labels=true if these names are classes, and folder_labels=false if they are not."

_SPLIT = re.compile(r"(train(ing)?|val(id(ation)?)?|test(ing)?|dev|eval)([ _-]?(set|data|\d+))?")
_NO_CLASS = re.compile(
    r"[\W_]*(un(label+ed|sorted|classified)"
    r"|(no|not|to)[ _-]?(be[ _-]?)?(label+(ed|s)?|sort(ed)?|do))"
    r"([ _-]?(data|images|photos|pictures))?[\W_]*"
)
_DATE = re.compile(r".*((19|20)\d\d|\d\d?[._-]\d\d?[._-]\d\d).*")
_NUMBERED_CLASS = re.compile(
    r"[\W_]*(c|n|class|category|grade|label|level|score|stage|type)?[\W_]*"
)
_CLASS_AND_NUMBER = re.compile(r"([^.]*[^\W\d_][^.]*)\.\d+\.\w+")


def implied_labels(ids: Sequence[str], are_classes: bool | None = None) -> dict[str, str]:
    """The class of each picture that has one. Unless `are_classes` is set, doubt stops the run."""
    if are_classes is False:
        return {}
    folders = {name: _class_folders(name) for name in ids}
    while all(folders.values()) and len({parts[0] for parts in folders.values()}) == 1:
        folders = {name: parts[1:] for name, parts in folders.items()}  # one that holds them all
    folders = {
        name: parts
        for name, parts in folders.items()
        if parts and not _NO_CLASS.fullmatch(folded(parts[0]))
    }
    if not folders:
        return _by_file_name(ids)
    if are_classes is None and (doubt := _doubt({tuple(parts) for parts in folders.values()})):
        names = ", ".join(sorted({parts[0] for parts in folders.values()})[:4])
        raise InputError(f"data: the subfolders ({names}) may not be classes: {doubt}. {CURE}")
    return {name: parts[0] for name, parts in folders.items()}


def _class_folders(picture: str) -> list[str]:
    parts = picture.split("/")[:-1]
    return parts[1:] if parts and _SPLIT.fullmatch(folded(parts[0])) else parts


def _doubt(folders: set[tuple[str, ...]]) -> str:
    names = {folded(parts[0]) for parts in folders}
    if 2 * sum(bool(_DATE.fullmatch(name)) for name in names) > len(names):
        return "they look like dates"
    stems = {re.sub(r"\d+", "", name) for name in names}
    if len(stems) == 1 < len(names) and not _NUMBERED_CLASS.fullmatch(min(stems)):
        return "they look like numbered batches"
    parents = defaultdict(set)
    for outer, inner in (parts[:2] for parts in folders if len(parts) > 1):
        if not re.search(r"\d", inner) and not _SPLIT.fullmatch(folded(inner)):
            parents[folded(inner)].add(outer)
    if sum(len(outer) > 1 for outer in parents.values()) > 1:
        return "the folders inside them repeat, as classes would"
    return ""


def _by_file_name(ids: Sequence[str]) -> dict[str, str]:
    """As in `Bark.0003.ppm`. Prefixes that hardly repeat name single pictures, not classes."""
    matches = {name: _CLASS_AND_NUMBER.fullmatch(name.rpartition("/")[2]) for name in ids}
    prefixes = {name: match[1] for name, match in matches.items() if match}
    classes = set(unify_labels(list(prefixes.values())))
    return prefixes if 2 <= len(classes) <= len(prefixes) / 2 else {}
