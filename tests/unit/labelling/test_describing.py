import numpy as np
import pytest

from selflabel.labelling.describing import cached


def lengths(keys, cache, seen, dies_at=None):
    def describe(places):
        if dies_at in [keys[place] for place in places]:
            raise KeyboardInterrupt
        seen.extend(keys[place] for place in places)
        return np.array([[len(keys[place])] for place in places], np.float32)

    return cached(keys, describe, cache, part_size=2).ravel().tolist()


def test_only_new_items_are_described_and_each_of_them_once(tmp_path):
    lengths(["a", "bb", "ccc"], tmp_path, [])
    seen = []
    assert lengths(["dddd", "ccc", "a", "dddd"], tmp_path, seen) == [4, 3, 1, 4]
    assert seen == ["dddd"]


def test_a_killed_job_keeps_its_finished_parts(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        lengths(["a", "bb", "ccc"], tmp_path, [], dies_at="ccc")
    seen = []
    assert lengths(["a", "bb", "ccc"], tmp_path, seen) == [1, 2, 3]
    assert seen == ["ccc"]
