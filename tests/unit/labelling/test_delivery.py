import errno

import pytest

from selflabel.io.folder import Listing
from selflabel.io.versions import checksum
from selflabel.labelling.delivery import deliver, sort_pictures


def put(file, text):
    return deliver(file, lambda draft: draft.write_text(text))


def kept(folder):
    return sorted(file.read_text() for file in folder.glob("labels_edited_*.csv"))


def test_only_an_edited_file_is_kept(tmp_path):
    file = put(put(tmp_path / "labels.csv", "first"), "second")
    assert kept(tmp_path) == []
    for edit in ("mine", "mine again"):
        file.write_text(edit)
        put(file, "third")
    assert (file.read_text(), kept(tmp_path)) == ("third", ["mine", "mine again"])


def test_an_edit_that_is_saved_while_the_new_file_is_written_is_kept(tmp_path):
    file = put(tmp_path / "labels.csv", "first")
    deliver(file, lambda draft: (draft.write_text("second"), file.write_text("mine")))
    assert kept(tmp_path) == ["mine"]


def test_a_full_disk_leaves_the_edited_file_as_it_is(tmp_path):
    def fill_the_disk(draft):
        draft.write_text("hal")
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "labels.csv").write_text("mine")
    with pytest.raises(OSError, match="No space"):
        deliver(tmp_path / "labels.csv", fill_the_disk)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"labels.csv": "mine"}


def test_pictures_are_copied_by_class_and_a_rearranged_folder_is_kept(tmp_path):
    labels = {"a/1.png": "../up", "b/1.png": "../up", "b/2.png": "oak"}
    for name in labels:
        (tmp_path / "photos" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "photos" / name).write_text(name)
    checksums = {name: checksum(tmp_path / "photos" / name) for name in labels}
    listing, folder = Listing(str(tmp_path / "photos"), checksums, [], None), tmp_path / "r/sorted"
    for _ in range(2):
        sort_pictures(listing, labels, folder)
    copies = {str(file.relative_to(folder)): file.read_text() for file in folder.rglob("*.png")}
    up = "%2E.%2Fup"
    assert copies == {
        f"{up}/a/1.png": "a/1.png",
        f"{up}/b/1.png": "b/1.png",
        "oak/2.png": "b/2.png",
    }
    assert not list(folder.parent.glob("sorted_edited_*"))
    (folder / "oak").rename(folder / "elm")
    sort_pictures(listing, labels, folder)
    assert len(list(folder.parent.glob("sorted_edited_*/elm/2.png"))) == 1
    assert len(list(listing.files())) == 3  # the originals are as they were
