"""The classes that the names of subfolders and files give to pictures."""

import re
from collections import defaultdict
from collections.abc import Sequence

from selflabel.errors import InputError
from selflabel.io.spelling import folded, unify_labels

CURE = "Set folder_labels=true if these names are classes, and folder_labels=false if they are not."

# Folders that hold a part of the data, or all of it, whatever the class.
_CONTAINER = re.compile(
    r"(train(ing)?|val(id(ation)?)?|test(ing)?|dev|eval|predict|label+ed)([ _-]?(set|data|\d+))?"
    r"|data(set)?|images|imgs?|photos|pictures"
)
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
    folders, doubt = _inside_containers({name: name.split("/")[:-1] for name in ids})
    if not folders:
        return _by_file_name(ids)
    if are_classes is None and (doubt := doubt or _doubt({tuple(p) for p in folders.values()})):
        names = ", ".join(sorted({parts[0] for parts in folders.values()})[:4])
        raise InputError(f"data: the subfolders ({names}) may not be classes: {doubt}. {CURE}")
    return {name: parts[0] for name, parts in folders.items()}


def _inside_containers(folders: dict[str, list[str]]) -> tuple[dict[str, list[str]], str]:
    """Each picture's folders from the level of the classes down, and any doubt about that level."""
    is_inside = False
    while True:
        in_folders = {
            picture: parts
            for picture, parts in folders.items()
            if parts and not _NO_CLASS.fullmatch(folded(parts[0]))
        }
        names = {parts[0] for parts in in_folders.values()}
        containers = {name for name in names if _CONTAINER.fullmatch(folded(name))}
        holds_all = len(names) == 1 and len(in_folders) == len(folders)
        if not (names and (names == containers or holds_all)):
            break
        is_inside = is_inside or bool(containers)
        folders = {picture: parts[1:] for picture, parts in in_folders.items()}
    if is_inside:  # as in test/images/, beside train/oak/
        images = {"images", "imgs", "img"} & containers
        in_folders = {
            picture: parts for picture, parts in in_folders.items() if parts[0] not in images
        }
        containers -= images
    if containers:
        return in_folders, f'"{min(containers)}" may just hold a part of the data'
    if len(names) == 1 < len({parts[1] for parts in in_folders.values() if len(parts) > 1}):
        return in_folders, "the folders inside it may be the classes"
    return in_folders, ""


def _doubt(folders: set[tuple[str, ...]]) -> str:
    names = {folded(parts[0]) for parts in folders}
    if 2 * sum(bool(_DATE.fullmatch(name)) for name in names) > len(names):
        return "they look like dates"
    stems = {re.sub(r"\d+", "", name) for name in names}
    if len(stems) == 1 < len(names) and not _NUMBERED_CLASS.fullmatch(min(stems)):
        return "they look like numbered batches"
    parents = defaultdict(set)
    for outer, inner in (parts[:2] for parts in folders if len(parts) > 1):
        if not re.search(r"\d", inner) and not _CONTAINER.fullmatch(folded(inner)):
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
