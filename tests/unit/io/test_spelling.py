import pytest

from selflabel.io.spelling import merge_notes, near_misses, unify_labels, without_placeholders


def test_spellings_merge_and_each_merge_is_announced():
    labels = ["red oak", "red oak", "Red  Oak", "red\xa0oak\u200b", "1", "1.0", "", "\u200b"]
    assert unify_labels(labels) == ["red oak"] * 4 + ["1", "1", "", ""]
    notes = merge_notes(labels[:6])
    assert len(notes) == 3 and 'The label "Red  Oak" was read as "red oak".' in notes
    assert merge_notes(["oak", " oak", "elm"]) == []


def test_single_letters_keep_their_case():
    assert unify_labels(["a", "A", "b", "No", "no"]) == ["a", "A", "b", "No", "No"]


@pytest.mark.parametrize("typo", ["brich", "birh", "birchh", "burch", "birhc", "irch"])
def test_one_typo_apart(typo):
    assert near_misses(["birch", "elm", typo]) == [tuple(sorted(["birch", typo]))]


def test_numbers_and_short_codes_are_no_typos():
    assert near_misses(["class 1", "class 2", "type a", "type b", "x", "y", "male", "female"]) == []
    assert near_misses(["y", "Y"]) == [("Y", "y")]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("oak NA ? #N/A - none Na", "oak _ _ _ _ none Na"),
        ("+ - NA", "+ - _"),
        ("0 1 2 -1", "0 1 2 _"),
        ("oak elm -1", "oak elm _"),
        ("0 1 -1 -1 -1.0", "0 1 _ _ _"),
        ("1 -1 -1 -1", "1 -1 -1 -1"),
        ("-1 0 1 -1", "-1 0 1 -1"),
        ("-2 -1 0 1 2", "-2 -1 0 1 2"),
        ("0 1 2 -1 _", "0 1 2 -1 _"),
    ],
)
def test_placeholders_are_no_labels_and_never_go_without_a_note(typed, read):
    labels, notes = without_placeholders([w.strip("_") for w in typed.split()], exported=True)
    assert labels == [word.strip("_") for word in read.split()]
    assert len(notes) == len(set(typed.split()) - set(read.split()))
