import pytest

from selflabel.errors import InputError
from selflabel.io import folder
from selflabel.io.folder import SAMPLE_LABELS, implied_labels, list_pictures, sample_pictures
from selflabel.io.spelling import unify_labels


def fill(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return root


def test_pictures_are_found_at_any_depth_among_clutter(tmp_path):
    pictures = ["a/deep/x.JPG", "b.WebP", "c/y.tif"]
    clutter = ["._b.png", ".git/x.png", "__MACOSX/x.png", "a/@eaDir/x.jpg", "Thumbs.db", "n.txt"]
    found = list_pictures(fill(tmp_path, *clutter, *pictures))
    assert list(found.items()) == [(name, tmp_path / name) for name in pictures]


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
    with pytest.raises(InputError, match="no such folder"):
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
        ("Oak/a.png oak/x/b.png elm/c.png loose.png", "Oak,Oak,elm,"),
        ("Bark.0.ppm bark.1.ppm Fur.0.ppm Fur.1.ppm x.ppm", "Bark,Bark,Fur,Fur,"),
        ("img.1.png img.2.png img.3.png", ",,"),
        ("a7.1.png b3.1.png c9.1.png", ",,"),
        ("1.1.png 1.2.png 2.1.png 2.2.png", ",,,"),
    ],
)
def test_implied_labels(ids, labels):
    assert list(implied_labels(ids.split()).values()) == labels.split(",")


def test_a_class_takes_its_most_frequent_spelling():
    assert unify_labels([" OAK", "oak ", "oak", " ", "NA"]) == ["oak", "oak", "oak", "", "NA"]
    assert unify_labels(["é", "e\u0301", "1", "1.0", "01"]) == ["é", "é", "1", "1", "01"]


def test_the_sample_is_installed():
    assert [name for name, file in sample_pictures().items() if file.is_file()] == [*SAMPLE_LABELS]
