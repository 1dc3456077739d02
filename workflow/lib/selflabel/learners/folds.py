from selflabel.learners.base import FOLDS, stratified_folds  # noqa: F401
