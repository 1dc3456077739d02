import shutil

import pytest

from checkouts import make_table, refusal


def empty(photos):
    shutil.rmtree(photos)
    photos.mkdir()


def one_class(photos):
    shutil.rmtree(photos / "moss")
    shutil.rmtree(photos / "sand")


def no_picture(photos):
    (photos / "moss/1.png").write_text("not a picture")


def cut_short(photos):
    file = photos / "moss/1.png"
    file.write_bytes(file.read_bytes()[:3000])


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (shutil.rmtree, "photos: there is no such folder"),
        (empty, "photos: no pictures found"),
        (one_class, "from 2 to 100 classes"),
        (no_picture, "moss/1.png: this picture cannot be read"),
        (cut_short, "moss/1.png: this picture cannot be read"),
    ],
)
def test_a_bad_folder_is_named(fresh, damage, words):
    damage(fresh / "photos")
    assert words in refusal(fresh, "cotraining", "--config", "data=photos", "tile=8")
    assert not list(fresh.glob("results/**/*.npys"))


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("tile=100", "bark/0.png has too few pixels for tile=100"),
        ("tile=32", 'class "bark" has too few tiles'),
        ("rusn=3", '"rusn" is not a setting. Did you mean runs?'),
        ("cotraining={rounds: -1}", "setting cotraining.rounds"),
        ("name=007", "it was not read as text"),
        ("data=[a, b]", "it takes one name, not several"),
        ("name=" + "x" * 300, "at most 60"),
        ("model=model.npz", 'model= is for the targets "predict" and "sort"'),
    ],
)
def test_a_bad_setting_is_named_before_any_long_job(fresh, setting, words):
    assert words in refusal(fresh, "--config", "data=photos", "tile=8", setting)
    assert not list(fresh.glob("results/*/work/**/*.npys")) + list(
        fresh.glob("results/*/*/shards/*")
    )


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("000,a\n999,b", '"999"'),
        ("000,oak\n001,Oak ", 'only one class, "oak"'),
        ("000,\n001,", "the label column is empty"),
    ],
)
def test_a_bad_labels_file_is_named(fresh, typed, words):
    make_table().drop(columns="label").to_csv(fresh / "rows.csv", index=False)
    (fresh / "mine.csv").write_text(f"id,label\n{typed}\n")
    message = refusal(fresh, "label", "--config", "data=rows.csv", "labels=mine.csv")
    assert message.startswith("mine.csv")
    assert words in message


def test_folders_that_leave_nothing_to_suggest_may_not_be_classes(fresh):
    assert "folder_labels=false" in refusal(fresh, "suggest", "--config", "data=photos")
    assert not list(fresh.glob("results/photos/logs/d*"))  # no download, and no describing


def test_checks_that_were_not_drawn_at_random_are_refused(fresh):
    table = make_table()
    table.assign(label=table["label"][:2]).to_csv(fresh / "rows.csv", index=False)
    (fresh / "mine.csv").write_text("id,label\n002,a\n003,b\n")
    settings = ("data=rows.csv", "checked=mine.csv", "check_count=1")
    assert "not among the 1" in refusal(fresh, "label", "--config", *settings)
