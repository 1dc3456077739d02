"""The studies' jobs, each with just the settings that it uses."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from selflabel.learners.method_names import METHODS
from selflabel.planning.source import Source, digest
from selflabel.planning.sweeps import default_test_on, palette_repeats, variants_of
from selflabel.settings import Settings
from selflabel.studies.conditions import learner_kinds

SPLITS_PER_SHARD = 25  # with one long job for each of five sets, cores would stand idle
LOOP = ("first_labels", "buffer_size", "rounds", "picks", "picks_in_ratio")
BAGS = ("typical_from", "untypical_up_to", "smallest_bag", "first_labels")
LEARNERS = {"svm": ("svm_c", "svm_gamma", "svm_sigma"), "knn": ("k", "confidence_neighbours")}


class StudyPlan:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.sweeps = {name: sweep for name, sweep in settings.sweeps.items() if sweep}

    def pick(self, *keys: str) -> dict[str, Any]:
        return {key: getattr(self.settings, key) for key in keys}

    def study(self, *keys: str) -> dict[str, Any]:
        """Just these co-training settings, so that a change to another reruns nothing."""
        return self.settings.cotraining.model_dump(include=set(keys)) | self.pick("seed")

    def shard_settings(self, shard: str) -> dict[str, Any]:
        own = self._learner_settings(learner_kinds(shard), *LOOP, *BAGS)
        return own | self.pick("runs") | {"score_every_round": True}

    def ceiling_settings(self, kind: str) -> dict[str, Any]:
        return self._learner_settings([kind], "ceiling_sets", "ceiling_size")

    def _learner_settings(self, kinds: Collection[str], *keys: str) -> dict[str, Any]:
        own = [key for kind in kinds for key in LEARNERS[kind]]
        return self.study(*keys, *own) | {"test_on": default_test_on(self.settings)}

    def method_settings(self, method: str | None = None) -> dict[str, Any]:
        """What `fit_method` reads for this method; by default for the one in the settings."""
        method = method or self.settings.method
        if method == "cotraining":
            return self.study("rounds", "buffer_size", "picks", "k", "svm_c", "svm_gamma")
        own = set() if method in ("auto", "svm") else {"k", "batch_size", "svm_c", "svm_gamma"}
        return self.settings.selftraining.model_dump(include=own) | self.pick("seed")

    def split_settings(self) -> dict[str, Any]:
        own = self.settings.selftraining.model_dump(exclude={"datasets"})
        return own | self.pick("seed")

    @cached_property
    def split_blocks(self) -> dict[int, list[int]]:
        """The splits of each of a set's shards, by the first of them."""
        end = self.settings.splits + 1
        return {
            first: list(range(first, min(first + SPLITS_PER_SHARD, end)))
            for first in range(1, end, SPLITS_PER_SHARD)
        }

    def compare_settings(self) -> dict[str, Any]:
        own = self.settings.compare
        splits = min(self.settings.splits, own.most_splits)
        methods = {method: self.method_settings(method) for method in METHODS}
        return self.pick("seed") | {
            "splits": splits,
            "most_rows": own.most_rows,
            "methods": methods,
        }

    def variants(self, sweep: str) -> dict[str, dict[str, Any]]:
        return variants_of(sweep, self.sweeps[sweep], self.settings)

    @cached_property
    def variant_by_key(self) -> dict[str, dict[str, Any]]:
        """Sweeps that share a variant share its job."""
        return {digest(each): each for name in self.sweeps for each in self.variants(name).values()}

    def variant_files(self, source: Source, sweep: str) -> list[str]:
        owner = source.name if self.sweeps[sweep].study == "cotraining" else "selftraining"
        keys = self._variant_keys(source, sweep).values()
        return [f"results/{owner}/work/variants/{key}.json" for key in keys]

    def _variant_keys(self, source: Source, sweep: str) -> dict[str, str]:
        variants = self.variants(sweep)
        repeats = palette_repeats(variants) if source.is_table else []
        return {title: digest(each) for title, each in variants.items() if title not in repeats}

    def describe_sweep(self, source: Source, sweep: str) -> dict[str, Any]:
        entry = self.sweeps[sweep]
        is_cotraining = entry.study == "cotraining"
        keys = self._variant_keys(source, sweep)
        left_out = [title for title in self.variants(sweep) if title not in keys]
        return entry.model_dump(include={"study", "also"}) | {
            "question": entry.question or sweep,
            # With the keys, since Snakemake misses inputs that only change places.
            "variants": keys,
            "skipped": dict.fromkeys(left_out, "A table has no palette."),
            "data": source.title if is_cotraining else "the paper's benchmark sets",
        }
