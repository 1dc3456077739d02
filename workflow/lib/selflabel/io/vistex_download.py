"""Puts the thesis's 61 VisTex pictures in a folder, from MIT's archive or the user's copy."""

import io
import tarfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import ncompress
import pooch
from PIL import Image

from selflabel.errors import InputError
from selflabel.io.vistex import VISTEX_PICTURES, VISTEX_URL, has_vistex

ARCHIVE = "VisTex.tar.gz"
SIDE = 512
TERMS = """\
VisTex is copyright 1995 by the Massachusetts Institute of Technology, and was developed by
Rosalind Picard, Chris Graczyk, Steve Mann, Josh Wachman, Len Picard and Lee Campbell at the
Media Laboratory. The pictures may be used for education and research only. They may be passed
on only at no cost, with MIT's copyright and permission notice and the authors' names, and may be
published in scholarly journals to report research. Other commercial distribution or publication
needs MIT's written permission, as does the use of its name in advertising.
This is a summary; the notice that comes with the collection is what binds."""

_OWN_COPY = f"get {ARCHIVE} another way and set vistex_source= to that file."


def fetch_vistex(folder: Path, source: str, sha256: str) -> str:
    """Fill `folder` from a URL, an archive or a folder of pictures. Returns the terms of use."""
    if has_vistex(folder):
        return TERMS
    is_url = "://" in source
    if is_url and (folder / ARCHIVE).is_file():
        source, is_url = str(folder / ARCHIVE), False
    for file in (folder / picture for picture in VISTEX_PICTURES):
        if file.exists() and not _is_full_size(file.read_bytes()):
            raise InputError(f"{file}: not a whole {SIDE}x{SIDE} picture. Move it elsewhere.")
    folder.mkdir(parents=True, exist_ok=True)
    # Everything lands in a scratch folder first, so that a failure leaves no half file.
    with TemporaryDirectory(dir=folder, prefix=".incoming-") as name:
        scratch = Path(name)
        copy = _download(source, scratch / ARCHIVE) if is_url else Path(source).expanduser()
        _extract(copy, source, sha256, scratch)
        for picture in VISTEX_PICTURES:
            if not (folder / picture).exists():
                (scratch / picture).replace(folder / picture)
    return TERMS


def _download(url: str, target: Path) -> Path:
    if not url.lower().startswith(("http://", "https://")):
        raise InputError(f"vistex_source={url}: give an http(s) address, a file or a folder.")
    try:
        pooch.HTTPDownloader(progressbar=True, chunk_size=2**16)(url, target, None)
    except OSError as error:
        if target.exists() and target.stat().st_size or "IncompleteRead" in str(error):
            problem = "the transfer was cut off. Run the command again"
        elif (response := getattr(error, "response", None)) is not None:
            problem = f"the server answered {response.status_code} {response.reason}. Try later"
        else:
            problem = "no connection to the server. Check the network and try again"
        raise InputError(f"{url}: {problem}, or {_OWN_COPY}") from error
    return target


def _extract(copy: Path, source: str, sha256: str, scratch: Path) -> None:
    if not copy.exists():
        raise InputError(
            f"vistex_source={source}: no such file or folder. Name {ARCHIVE}, a folder with "
            f"the pictures, or {VISTEX_URL}."
        )
    if (copy / ARCHIVE).is_file():
        copy /= ARCHIVE
    if copy.is_file() and (found := pooch.file_hash(str(copy))) != sha256.strip().lower():
        raise InputError(
            f"{source}: wrong checksum, so the archive is incomplete or not MIT's. Fetch it "
            f"again or, if you trust this copy, set vistex_sha256={found}."
        )
    try:
        for name, content in _in_folder(copy) if copy.is_dir() else _in_archive(copy.read_bytes()):
            if _is_full_size(content):
                (scratch / name).write_bytes(content)
    except (tarfile.TarError, zlib.error, EOFError, ValueError, OSError) as error:
        raise InputError(f"{source}: cannot be unpacked. Use another copy.") from error
    if missing := [name for name in VISTEX_PICTURES if not (scratch / name).exists()]:
        raise InputError(
            f"{source}: lacks {len(missing)} of the {len(VISTEX_PICTURES)} pictures at "
            f"{SIDE}x{SIDE} pixels, such as {missing[0]}. Set vistex_source= to a complete "
            "copy, or study a folder of pictures as it is with data=."
        )


def _in_folder(folder: Path) -> Iterator[tuple[str, bytes]]:
    for file in sorted(folder.rglob("*")):
        if file.is_file():
            yield from _in_file(file.name, file.read_bytes)


def _in_archive(content: bytes) -> Iterator[tuple[str, bytes]]:
    # Members are read, never extracted, so their paths and links decide nothing.
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        for member in archive:
            if member.isfile() and (file := archive.extractfile(member)):
                yield from _in_file(PurePosixPath(member.name).name, file.read)


def _in_file(name: str, read: Callable[[], bytes]) -> Iterator[tuple[str, bytes]]:
    if name in VISTEX_PICTURES:
        yield name, read()
    elif name.endswith(".tar.Z") and not name.startswith("."):
        yield from _in_archive(ncompress.decompress(read()))


def _is_full_size(content: bytes) -> bool:
    try:
        with Image.open(io.BytesIO(content), formats=["PPM"]) as picture:
            return picture.size == (SIDE, SIDE) and picture.load() is not None
    except (OSError, ValueError):
        return False
