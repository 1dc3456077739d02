"""The methods that `label` offers and `compare` compares, and the settings that they take."""

from typing import TypedDict

METHODS = {
    "knn": "k-NN",
    "svm": "supervised SVM",
    "self_training": "self-training",
    "self_training_svm": "self-training with the SVM",
    "cotraining": "co-training",
    "auto": "auto",
}


class MethodSettings(TypedDict, total=False):
    """Each method gets the seed, and those of the others that it reads."""

    seed: int
    k: int
    svm_c: float
    svm_gamma: float
    batch_size: int
    helpers: list[str]
    rounds: int
    buffer_size: int
    picks: int
