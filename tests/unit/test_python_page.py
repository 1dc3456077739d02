import inspect
import re
from pathlib import Path

import selflabel

PAGE = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")


def test_the_examples_run_and_learn_the_digits():
    names = {}
    for example in re.findall(r"```python\n(.*?)```", PAGE, flags=re.DOTALL):
        exec(example, names)
    for model in ("auto", "cotraining", "selftraining"):
        assert names[model].score(names["X"], names["truth"]) > 0.75
    assert (names["y"][names["next_rows"]] == -1).all()
    assert names["router"].predict(names["new"]).tolist() == ["billing", "account"]
    assert {"refund", "reset"} <= names["router"].estimators_[1][0].vocabulary_.keys()


def test_the_page_names_everything_public_and_every_argument_of_the_estimators():
    public = [getattr(selflabel, name) for name in selflabel.__all__]
    arguments = [
        name
        for each in public
        if inspect.isclass(each)
        for name in inspect.signature(each).parameters
    ]
    assert [name for name in [*selflabel.__all__, *arguments] if f"`{name}`" not in PAGE] == []
