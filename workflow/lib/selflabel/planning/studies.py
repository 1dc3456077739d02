"""The jobs of the studies and sweeps, each with just the settings that it uses."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from selflabel.errors import InputError
from selflabel.io.versions import digest
from selflabel.learners.method_names import METHODS
from selflabel.planning.source import Source
from selflabel.settings import CotrainingVariant, SelftrainingVariant, Settings, Sweep
from selflabel.studies.conditions import learner_kinds

SPLITS_PER_SHARD = 25  # with one long job for each of five sets, cores would stand idle
LOOP = ("buffer_size", "rounds", "picks", "picks_in_ratio")
BAGS = ("typical_from", "untypical_up_to", "smallest_bag", "first_labels")
LEARNERS = {"svm": ("svm_c", "svm_gamma", "svm_sigma"), "knn": ("k", "confidence_neighbours")}
CEILINGS = {"ceiling_sets", "ceiling_size"}
UNVARIED = Settings.model_fields.keys() - CotrainingVariant.model_fields.keys() | CEILINGS


class StudyPlan:
    TILE_SHARDS = 8  # the jobs in which a pretrained model describes the tiles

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
        return self._learner_settings([kind], *CEILINGS)

    def _learner_settings(self, kinds: Collection[str], *keys: str) -> dict[str, Any]:
        own = [key for kind in kinds for key in LEARNERS[kind]]
        return self.study(*keys, *own) | {"test_on": _default_test_on(self.settings)}

    def method_settings(self, method: str | None = None) -> dict[str, Any]:
        """What `fit_method` reads for this method; by default for the one in the settings."""
        method = method or self.settings.method
        if method == "cotraining":
            return self.study("rounds", "buffer_size", "picks", "k", "svm_c", "svm_gamma")
        own = set() if method in ("auto", "svm") else {"k", "batch_size", "svm_c", "svm_gamma"}
        return self.settings.selftraining.model_dump(include=own) | self.pick("seed")

    def split_settings(self) -> dict[str, Any]:
        return self.settings.selftraining.model_dump(exclude={"datasets"}) | self.pick("seed")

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
        sizes = {"splits": min(self.settings.splits, own.most_splits), "most_rows": own.most_rows}
        methods = {method: self.method_settings(method) for method in METHODS}
        return self.pick("seed") | sizes | {"methods": methods}

    def variants(self, sweep: str) -> dict[str, dict[str, Any]]:
        """Each variant's full settings, by its name. The first is the reference."""
        entry, place = self.sweeps[sweep], f"sweeps.{sweep}"
        changes = entry.variants | {
            f"{key} = {value}": {key: value}
            for key, values in entry.vary.items()
            for value in values
        }
        if len(changes) < 2:
            raise InputError(f"setting {place}: give at least two values in vary, or variants.")
        for key in [*entry.fixed, *(key for change in changes.values() for key in change)]:
            if key in UNVARIED:
                raise InputError(
                    f'setting {place}: a sweep cannot change "{key}". docs/sweeps.md lists what '
                    "it can. For other settings, run the study again under another name=."
                )
        variant = _cotraining if entry.study == "cotraining" else _selftraining
        return {
            title: variant(entry.fixed | change, entry, self.settings, place)
            for title, change in changes.items()
        }

    @cached_property
    def variant_by_key(self) -> dict[str, dict[str, Any]]:
        """Sweeps that share a variant share its job."""
        return {digest(each): each for name in self.sweeps for each in self.variants(name).values()}

    def tile_shards(self, key: str) -> range:
        """Those that a variant waits for. Without the pretrained view it needs no network."""
        is_pretrained = "pretrained" in (self.variant_by_key[key].get("tile_views") or ())
        return range(self.TILE_SHARDS if is_pretrained else 0)

    def variant_files(self, source: Source, sweep: str) -> list[str]:
        owner = source.name if self.sweeps[sweep].study == "cotraining" else "selftraining"
        keys = self.describe_sweep(source, sweep)["variants"].values()
        return [f"results/{owner}/work/variants/{key}.json" for key in keys]

    def describe_sweep(self, source: Source, sweep: str) -> dict[str, Any]:
        entry, variants, keys, skipped = self.sweeps[sweep], self.variants(sweep), {}, {}
        first = next(iter(variants.values()))
        palette = {key: first[key] for key in ("palette", "colours") if key in first}
        for title, each in variants.items():
            if source.is_table and each.get("tile_views"):
                skipped[title] = "A table has no tiles."
            elif source.is_table and each != first and each | palette == first:
                skipped[title] = "A table has no palette."
            else:
                keys[title] = digest(each)
        return entry.model_dump(include={"study", "also"}) | {
            "question": entry.question or sweep,
            # With the keys, since Snakemake misses inputs that only change places.
            "variants": keys,
            "skipped": skipped,
            "data": source.title if entry.study == "cotraining" else "the paper's benchmark sets",
        }


def _default_test_on(settings: Settings) -> str:
    return "unseen" if settings.group_column else "any"


def _cotraining(
    change: dict[str, Any], sweep: Sweep, settings: Settings, place: str
) -> dict[str, Any]:
    ordinary = settings.cotraining.model_dump() | {"test_on": _default_test_on(settings)}
    ordinary |= settings.model_dump(include={"palette", "colours"})
    variant = CotrainingVariant.from_user(ordinary | change, place)
    if "pretrained" in (variant.tile_views or ()) and settings.picture_model == "none":
        raise InputError(f"setting {place}: the pretrained view needs a picture_model, not none.")
    return variant.model_dump(exclude=CEILINGS) | {
        "seed": settings.seed,
        "runs": min(settings.runs, sweep.most_repeats or settings.runs),
        "score_every_round": "recovery" in sweep.also,
    }


def _selftraining(
    change: dict[str, Any], sweep: Sweep, settings: Settings, place: str
) -> dict[str, Any]:
    if set(sweep.also) - {"gain"}:
        raise InputError(f'setting {place}.also: a self-training sweep can only add "gain".')
    variant = SelftrainingVariant.from_user(settings.selftraining.model_dump() | change, place)
    splits = min(settings.splits, sweep.most_repeats or settings.splits)
    derived = {"seed": settings.seed, "splits": splits, "overlap": variant.overlap}
    return variant.model_dump() | derived
