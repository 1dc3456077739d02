from pathlib import Path

import pytest

from selflabel.errors import InputError
from selflabel.io import folder
from selflabel.io.folder import SAMPLE_LABELS, Listing, files_of, list_pictures
from selflabel.io.folder_labels import implied_labels
from selflabel.io.versions import checksum


def fill(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return root


def test_pictures_are_found_at_any_depth_among_clutter(tmp_path):
    pictures = ["a/deep/x.JPG", "b.WebP", "c/y.tif"]
    clutter = ["._b.png", ".git/x.png", "__MACOSX/x.png", "a/@eaDir/x.jpg", "Thumbs.db", "n.txt"]
    found = list_pictures(fill(tmp_path, *clutter, *pictures))
    assert list(found.items()) == [(name, str(tmp_path / name)) for name in pictures]


def test_skipped_folders_are_left_out(tmp_path, monkeypatch):
    monkeypatch.chdir(fill(tmp_path, "a.png", "results/figure.png"))
    assert list(list_pictures(tmp_path.relative_to(tmp_path), [tmp_path / "results"])) == ["a.png"]


def test_links_are_followed_but_no_folder_is_read_twice(tmp_path):
    root = fill(tmp_path, "data/oak/a.png", "outside/b.png") / "data"
    for link, target in {"oak/loop": ".", "up": "..", "alias": "oak", "elm": "../outside"}.items():
        (root / link).symlink_to(root / target)
    assert list(list_pictures(root)) == ["elm/b.png", "oak/a.png"]


def test_a_broken_link_is_named(tmp_path):
    (tmp_path / "a.png").symlink_to("gone.png")
    with pytest.raises(InputError, match="a.png: a broken link"):
        list_pictures(tmp_path)


def test_missing_empty_and_overfull_folders_are_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="No such file"):
        list_pictures(tmp_path / "gone")
    with pytest.raises(InputError, match="no pictures"):
        list_pictures(fill(tmp_path, "notes.txt"))
    monkeypatch.setattr(folder, "MAX_PICTURES", 1)
    with pytest.raises(InputError, match="more than 1 pictures"):
        list_pictures(fill(tmp_path, "a.png", "b.png"))


def test_an_unreadable_format_is_refused_until_it_has_a_converted_twin(tmp_path):
    with pytest.raises(InputError, match="b.HEIC"):
        list_pictures(fill(tmp_path, "a.png", "b.HEIC"))
    assert list(list_pictures(fill(tmp_path, "b.jpg"))) == ["a.png", "b.jpg"]


@pytest.mark.parametrize(
    ("ids", "labels"),
    [
        ("oak/a.png oak/x/b.png elm/c.png loose.png", "oak,oak,elm,"),
        ("oak/2024/a.png elm/2024/b.png oak/2025/c.png elm/2025/d.png", "oak,elm,oak,elm"),
        ("oak/a.png elm/b.png _unlabeled/c.png Unsorted/d.png to_label/e.png", "oak,elm,,,"),
        ("train/oak/a.png train/elm/b.png val/oak/c.png test/d.png e.png", "oak,elm,oak,,"),
        ("export/oak/a.png export/elm/b.png export/c.png", "oak,elm,"),
        ("ds/train/oak/a.png ds/train/elm/b.png ds/test/c.png", "oak,elm,"),
        ("train/oak/a.png train/elm/b.png test/images/c.png predict/d.png", "oak,elm,,"),
        ("labelled/oak/a.png labelled/elm/b.png unlabelled/c.png", "oak,elm,"),
        ("images/oak/a.png images/elm/b.png c.png", "oak,elm,"),
        ("oak/a.png c.png", "oak,"),
        ("images/a.png images/b.png", ","),
        ("0/a.png 1/b.png c.png", "0,1,"),
        ("grade1/a.png grade2/b.png c.png", "grade1,grade2,"),
        ("Bark.0.ppm Bark.1.ppm Fur.0.ppm Fur.1.ppm x.ppm", "Bark,Bark,Fur,Fur,"),
        ("img.1.png img.2.png img.3.png", ",,"),
        ("a7.1.png b3.1.png c9.1.png", ",,"),
        ("1.1.png 1.2.png 2.1.png 2.2.png", ",,,"),
    ],
)
def test_names_that_are_plainly_classes(ids, labels):
    found = implied_labels(ids.split())
    assert [found.get(name, "") for name in ids.split()] == labels.split(",")


@pytest.mark.parametrize(
    "ids",
    [
        "2024-05-01/a.png 2024-06-12/b.png c.png",
        "test/a.png control/b.png mutant/c.png d.png",
        "trees/oak/a.png trees/elm/b.png c.png",
        "plate_1/a.png plate_2/b.png",
        "north/oak/a.png north/elm/b.png south/oak/c.png south/elm/d.png",
    ],
)
def test_names_that_may_not_be_classes_stop_the_run_until_the_user_decides(ids):
    with pytest.raises(InputError, match="folder_labels=false"):
        implied_labels(ids.split())
    assert implied_labels(ids.split(), False) == {}
    first = ids.split()[0]
    assert implied_labels(ids.split(), True)[first] == first.split("/")[0]


def test_a_picture_that_changed_since_it_was_listed_is_not_read(tmp_path):
    (tmp_path / "a.png").write_bytes(b"one")
    listing = Listing(str(tmp_path), {"a.png": checksum(tmp_path / "a.png")}, [[1, 1]], None)
    assert [file.read() for file in listing.files()] == [b"one"]
    (tmp_path / "a.png").write_bytes(b"two")
    with pytest.raises(InputError, match="a.png changed during the run"):
        list(listing.files())


def test_the_sample_is_installed():
    found = [name for name, file in files_of("sample").items() if Path(file).is_file()]
    assert found == [*SAMPLE_LABELS]
