import numpy as np
import pytest

from selflabel.errors import InputError
from selflabel.studies.draws import Draw, label_some, split_groups
from selflabel.studies.starts import class_counts, draw_from_bag, split_rest


def rng(seed=0):
    return np.random.default_rng(seed)


def test_the_thesis_split_has_its_sizes_and_uses_each_row_once():
    rows = np.arange(3904)
    draw = split_rest(rng().choice(rows, 20, replace=False), rows, rng())
    assert [len(part) for part in draw] == [20, 20 + 1912, 1952]
    assert sorted(np.concatenate(draw)) == rows.tolist()


def test_first_labels_come_from_the_bag_in_the_numbers_asked_for():
    truth, bag = np.arange(200) % 2, np.arange(50, 100)
    first = draw_from_bag(bag, truth, [16, 4], rng())
    assert len(set(first) & set(bag)) == 20
    assert np.bincount(truth[first]).tolist() == [16, 4]
    assert set(first) != set(draw_from_bag(bag, truth, [16, 4], rng(1)))


@pytest.mark.parametrize(
    ("sizes", "distribution", "counts"),
    [
        ([3072, 832], "matching", [16, 4]),
        ([3072, 832], "nonmatching", [4, 16]),
        ([300, 600, 100], "matching", [6, 12, 2]),
        ([300, 600, 100], "nonmatching", [6, 2, 12]),
        ([998, 1, 1], "matching", [18, 1, 1]),
    ],
)
def test_twenty_first_labels_are_shared_out_as_worked(sizes, distribution, counts):
    assert class_counts(np.array(sizes), 20, distribution) == counts


def test_fewer_first_labels_than_classes_are_refused():
    with pytest.raises(InputError, match="2 first labels cannot cover 3 classes"):
        class_counts(np.array([5, 5, 5]), 2, "matching")


def test_the_checksum_depends_on_which_rows_are_first_and_not_on_their_order():
    one, same, other = (Draw(np.array(rows), [], []).checksum for rows in ([1, 2], [2, 1], [1, 3]))
    assert one == same != other


def test_labelling_some_rows_makes_room_for_a_rare_class():
    codes = np.array([0, 0, 0, 0, 0, 1, 1])
    first, unlabelled, test = label_some(np.array([4, 3, 2, 1, 5]), np.array([0, 6]), codes, 3)
    assert (set(first), set(unlabelled), set(test)) == ({4, 3, 5}, {2, 1}, {0, 6})


@pytest.mark.parametrize("mixed", [False, True])
def test_a_group_stays_on_one_side_and_every_class_is_on_both(mixed):
    for seed in range(30):
        groups = rng(seed).permutation(np.repeat(np.arange(8), rng(seed).integers(3, 12, size=8)))
        codes = rng(seed).integers(3, size=len(groups)) if mixed else groups % 3
        training, test = split_groups(groups, codes, "abc", 0.25, rng(seed))
        assert sorted([*training, *test]) == list(range(len(groups)))
        assert not set(groups[training]) & set(groups[test])
        assert set(codes[training]) == set(codes[test]) == {0, 1, 2}


def test_the_test_side_gets_its_share_of_each_class():
    codes = np.repeat([0, 1], [80, 20])
    _, test = split_groups(np.arange(100), codes, "ab", 0.25, rng())
    assert np.bincount(codes[test]).tolist() == [20, 5]


def test_a_class_from_a_single_group_is_refused_by_name():
    groups, codes = np.repeat([0, 1, 2], 5), np.repeat([0, 0, 1], 5)
    with pytest.raises(InputError, match='"leaves" comes from a single picture'):
        split_groups(groups, codes, ["bark", "leaves"], 0.5, rng())
