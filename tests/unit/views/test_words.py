import numpy as np
import pytest

from selflabel.views import words
from selflabel.views.words import WordView, terms_of


def test_terms_are_words_stems_and_pairs_in_any_letter_case():
    assert terms_of("Lost, my ＷALLET!") == [
        *["lost", "my", "wallet", "walle"],
        *[" lost", "lost my", "my wallet"],
    ]


@pytest.mark.parametrize(
    "texts",
    [
        ["my card is lost", "lost the card", "rain falls today", "today it will rain"],
        ["我的银行卡丢了", "银行卡不见了", "今天下雨", "明天会下雨吗"],
        ["บัตรของฉันหาย", "บัตรหายแล้ว", "วันนี้ฝนตก", "พรุ่งนี้ฝนตก"],
        ["मेरा कार्ड खो गया", "कार्ड नहीं मिला", "आज बारिश है", "कल बारिश होगी"],
    ],
)
def test_texts_on_one_topic_are_nearest_in_any_script(texts):
    rows = WordView().fit_transform(texts)
    assert (rows @ rows.T - 2 * np.eye(4)).argmax(axis=1).tolist() == [1, 0, 3, 2]


def test_a_row_depends_on_its_text_and_the_state_alone(monkeypatch):
    monkeypatch.setattr(words, "MAX_TEXTS", 50)
    rng = np.random.default_rng(0)
    texts = [" ".join(map(str, rng.integers(30, size=8))) for _ in range(80)]
    view = WordView().fit(texts)
    restored = WordView.from_state(view.state())
    one_by_one = np.vstack([restored.transform([text]) for text in texts])
    assert one_by_one.dtype == np.float32 and np.array_equal(one_by_one, view.transform(texts))


@pytest.mark.parametrize("texts", [["a b", "a b"], ["a", "b"], [""]])
def test_an_empty_missing_or_unknown_text_gives_zeros(texts):
    assert not WordView().fit(texts).transform(["", None, np.nan, "other"]).any()
