import os
import subprocess
import sys

from selflabel.seeds import rng_for


def test_every_part_of_the_purpose_changes_the_stream():
    purposes = [(0, "a", 1), (1, "a", 1), (0, "b", 1), (0, "a", 2), (0, "a1"), (0, 1, "a"), (0,)]
    assert len({rng_for(*purpose).random() for purpose in purposes}) == len(purposes)


def test_another_process_gets_the_same_stream():
    code = "from selflabel.seeds import rng_for; print(rng_for(3, 'draw', 1).random())"
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    theirs = subprocess.check_output([sys.executable, "-c", code], env=environment)
    assert float(theirs) == rng_for(3, "draw", 1).random()
