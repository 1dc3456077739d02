"""Learning from a handful of labels."""

from importlib import import_module
from typing import Any

# Loaded on first use: most jobs need no scikit-learn, whose import outlasts their work.
_HOMES = {
    "AutoClassifier": "selflabel.learners.auto",
    "CoTrainingClassifier": "selflabel.learners.cotraining",
    "ReinforcedSelfTrainingClassifier": "selflabel.learners.selftraining",
    "knn_conf": "selflabel.learners.cotraining",
    "PictureViews": "selflabel.views.pictures",
    "TableViews": "selflabel.views.tables",
    "load_model": "selflabel.labelling.model",
    "suggest_rows": "selflabel.learners.suggest",
    "svm_conf": "selflabel.learners.cotraining",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'selflabel' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
