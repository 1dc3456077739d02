"""Which pictures a folder holds."""

import hashlib
import io
import os
import re
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from selflabel.errors import InputError
from selflabel.io.vistex import VISTEX_PICTURES

VISTEX_FOLDER = Path("resources/vistex")
BUILT_IN = {"sample": None, "vistex": VISTEX_FOLDER, "sample_tiles": Path("resources/sample_tiles")}
MAX_PICTURES = 500_000
FORMATS = "PPM, PGM, PNG, JPEG, TIFF, BMP, GIF, AVIF or WebP"
SAMPLE_LABELS = {
    "brick.png": "brick",
    "grass.png": "grass",
    "gravel.png": "gravel",
    "ihc.png": "immunohistochemistry",
}

_READABLE = re.compile(r".*\.(p[pgbn]m|png|jpe?g|jpe|jfif|tiff?|bmp|gif|avif|webp)", re.IGNORECASE)
_UNREADABLE = re.compile(
    r".*\.(hei[cf]|hif|jxl|jp2|j2k|psd|xcf|tga|exr|dcm|dng|cr[23]|nef|arw|orf|raf|rw2|pef|srw)",
    re.IGNORECASE,
)
_CLUTTER = re.compile(
    r"\..*|__MACOSX|@eaDir|@Recycle|#recycle|\$RECYCLE\.BIN|System Volume Information|lost\+found",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Listing:
    """The pictures as `read_items` found them."""

    data: str  # the setting of that name
    checksums: dict[str, str]  # by id
    sizes: list[list[int]]  # height and width
    levels: tuple[float, float] | None  # black and white in pictures of more than 8 bits

    @classmethod
    def load(cls, path: str | Path) -> "Listing":
        from selflabel.storage import load_state  # planning starts faster without NumPy

        return cls(**load_state(path))

    def tile_counts(self, tile: int | str) -> dict[str, int]:
        return {
            name: int(height * width > 1)
            if isinstance(tile, str)
            else (height // tile) * (width // tile)
            for name, (height, width) in zip(self.checksums, self.sizes, strict=True)
        }

    @property
    def paths(self) -> dict[str, str]:
        folder = folder_of(self.data)
        return {name: f"{folder}/{name}" for name in self.checksums}

    def files(self, ids: Collection[str] | None = None) -> Iterator[io.BytesIO]:
        """Each picture's bytes, if they are still those that were listed."""
        folder = folder_of(self.data)
        for name in self.checksums if ids is None else ids:
            path = folder / name
            file = io.BytesIO(path.read_bytes() if path.is_file() else b"")
            if hashlib.sha256(file.getbuffer()).hexdigest() != self.checksums[name]:
                raise InputError(f"{path} changed during the run. Run the command again.")
            file.name = str(path)
            yield file


def folder_of(data: str) -> Path:
    """What the setting `data` points to."""
    if data != "sample":
        return BUILT_IN.get(data) or Path(data).expanduser()
    package = find_spec("skimage")  # found without its slow import
    if package is None or package.origin is None:
        raise InputError("The sample comes with scikit-image. Install it, or set data=.")
    return Path(package.origin).parent / "data"


def files_of(data: str) -> dict[str, str]:
    """The table, or each picture by its id."""
    path = folder_of(data)
    if names := {"sample": SAMPLE_LABELS, "vistex": VISTEX_PICTURES}.get(data):
        return {name: f"{path}/{name}" for name in names}
    return {path.name: str(path)} if path.is_file() else list_pictures(path, [Path("results")])


def model_file(model: str | None) -> dict[str, str]:
    """Under a name that no picture can have."""
    return {"/model": str(Path(model).expanduser())} if model else {}


def identity(data: str) -> dict[str, str]:
    """Both ways to the data: one of them survives a move of the checkout, with the data or not."""
    if data in BUILT_IN:
        return {"built_in": data}
    path = folder_of(data).resolve()
    return {"absolute": str(path), "relative": os.path.relpath(path)}


def list_pictures(folder: Path, skip: Collection[Path] = ()) -> dict[str, str]:
    """Each picture's id (its path inside `folder`) and file, by id. `skip` names folders."""
    pictures: dict[str, str] = {}
    unreadable = []
    for name, entry in _files(folder, skip):
        if _READABLE.fullmatch(entry.name):
            if (shown := name.encode(errors="replace").decode()) != name:
                raise InputError(f"{folder}/{shown}: the name is not valid UTF-8. Rename the file.")
            if not entry.is_file():
                raise InputError(f"{entry.path}: a broken link, or no regular file. Remove it.")
            pictures[name] = entry.path
        elif _UNREADABLE.fullmatch(entry.name):
            unreadable.append(name)
        if len(pictures) > MAX_PICTURES:
            raise InputError(f"{folder}: more than {MAX_PICTURES:,} pictures. Use a part of them.")
    # Cameras save a RAW file beside each JPEG, and converters leave the original in place.
    converted = {name.rpartition(".")[0] for name in pictures} if unreadable else set()
    if lost := sorted(name for name in unreadable if name.rpartition(".")[0] not in converted):
        others = f" (and {len(lost) - 1:,} more)" if len(lost) > 1 else ""
        raise InputError(
            f"{folder / lost[0]}{others}: {Path(lost[0]).suffix} pictures cannot be read. Save a "
            "JPEG or PNG of the same name beside each, or move them out of the folder."
        )
    if not pictures:
        raise InputError(f"{folder}: no pictures found. Name a folder with {FORMATS} files.")
    return dict(sorted(pictures.items()))


def _files(folder: Path, skip: Collection[Path]) -> Iterator[tuple[str, os.DirEntry[str]]]:
    seen = {path.resolve() for path in skip} - {folder.resolve()}
    waiting = deque([(folder, "")])
    while waiting:
        current, prefix = waiting.popleft()
        if (real := current.resolve()) in seen:
            continue
        seen.add(real)
        try:
            entries = sorted(os.scandir(current), key=lambda entry: entry.name)
        except OSError as error:
            raise InputError(f"{current}: {error.strerror}. Check the path in data=.") from error
        for entry in entries:
            if _CLUTTER.fullmatch(entry.name):
                continue
            if not entry.is_dir():
                yield prefix + entry.name, entry
            elif not entry.is_symlink():
                waiting.appendleft((Path(entry), f"{prefix}{entry.name}/"))
            elif not real.is_relative_to(Path(entry).resolve()):
                # Last, so that a folder is found under its own name first.
                waiting.append((Path(entry), f"{prefix}{entry.name}/"))
