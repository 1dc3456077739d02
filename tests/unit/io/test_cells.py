from itertools import product

import pytest

from selflabel.io.cells import guarded, unguarded


@pytest.mark.parametrize("text", ["=1+1", "+a", "-1-1", "@x", "\tx", " =1", "-", "'=1"])
def test_formulas_get_an_apostrophe(text):
    assert guarded(text) == "'" + text


@pytest.mark.parametrize("text", ["", "oak", "-1", "+2.5", "-1e-3", "007", "a=b", "'t Hooft"])
def test_other_text_stays_raw(text):
    assert guarded(text) == unguarded(text) == text


def test_every_short_string_comes_back():
    for length in range(6):
        for text in map("".join, product("'=-1a \t", repeat=length)):
            assert unguarded(guarded(text)) == text
