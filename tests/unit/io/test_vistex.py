import pytest

from selflabel.errors import InputError
from selflabel.io.vistex import VISTEX_PICTURES, has_vistex
from selflabel.io.vistex_download import fetch_vistex
from vistex_archive import build_archive, checksum, picture, serve, tar


@pytest.fixture
def target(tmp_path):
    return tmp_path / "resources" / "vistex"


@pytest.fixture
def dead_url():
    with serve(b"") as url:
        return url


def names(folder):
    return sorted(file.name for file in folder.iterdir())


def test_a_download_keeps_just_the_61_large_pictures(target, dead_url, capsys):
    with serve(build_archive()) as url:
        terms = fetch_vistex(target, url, checksum(build_archive()))
    assert names(target) == list(VISTEX_PICTURES) and len(VISTEX_PICTURES) == 61
    assert (target / "Bark.0003.ppm").read_bytes() == picture("Bark.0003.ppm")
    assert "education and research only" in terms
    assert "100%" in capsys.readouterr().err
    assert fetch_vistex(target, dead_url, "") == terms


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cut_at": 10}, "cut off"),
        ({"cut_at": 100_000}, "cut off"),
        ({"status": 404}, "answered 404"),
        ({}, "wrong checksum.*vistex_sha256="),
    ],
)
def test_a_failed_download_says_why_and_leaves_nothing(target, options, message):
    with serve(bytes(200_000), **options) as url, pytest.raises(InputError, match=message):
        fetch_vistex(target, url, "0" * 64)
    assert names(target) == []


def test_no_network(target, dead_url):
    with pytest.raises(InputError, match="no connection.*vistex_source="):
        fetch_vistex(target, dead_url, "")
    assert names(target) == []


def test_an_archive_dropped_in_the_folder_is_used_and_kept(target, dead_url):
    target.mkdir(parents=True)
    (target / "VisTex.tar.gz").write_bytes(build_archive())
    fetch_vistex(target, dead_url, checksum(build_archive()))
    assert has_vistex(target)
    assert (target / "VisTex.tar.gz").read_bytes() == build_archive()


def test_a_folder_of_pictures_must_be_complete(tmp_path, target):
    own = tmp_path / "own" / "deep"
    own.mkdir(parents=True)
    for name in VISTEX_PICTURES:
        (own / name).write_bytes(picture(name, 128 if name == "Bark.0002.ppm" else 512))
    with pytest.raises(InputError, match="lacks 1 of the 61 .* Bark.0002.ppm"):
        fetch_vistex(target, str(own.parent), "")
    assert names(target) == []
    (own / "Bark.0002.ppm").write_bytes(picture("Bark.0002.ppm"))
    fetch_vistex(target, str(own.parent), "")
    assert names(target) == names(own)


def test_paths_in_the_archive_decide_nothing(tmp_path, target):
    members = {f"../../{name}": picture(name) for name in VISTEX_PICTURES}
    archive = tar({"link": str(tmp_path), "link/stray": b"x", "../../stray": b"x", **members})
    (tmp_path / "own.tar").write_bytes(archive)
    fetch_vistex(target, str(tmp_path / "own.tar"), checksum(archive))
    assert names(target) == list(VISTEX_PICTURES)
    assert (names(tmp_path), names(target.parent)) == (["own.tar", "resources"], ["vistex"])


def test_bad_local_copies_are_named(tmp_path, target):
    with pytest.raises(InputError, match="no such file"):
        fetch_vistex(target, str(tmp_path / "own"), "")
    (tmp_path / "own").write_bytes(b"junk")
    with pytest.raises(InputError, match=r"cannot be unpacked. Use another"):
        fetch_vistex(target, str(tmp_path / "own"), checksum(b"junk"))
    (target / "Bark.0000.ppm").write_bytes(b"mine")
    with pytest.raises(InputError, match="Bark.0000.ppm: not a whole"):
        fetch_vistex(target, str(tmp_path / "own"), "")
