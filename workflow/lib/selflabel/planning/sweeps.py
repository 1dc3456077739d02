"""From a sweep in the config to the full settings of each of its variants."""

from typing import Any

from selflabel.errors import InputError
from selflabel.settings import CotrainingVariant, SelftrainingVariant, Settings, Sweep

CEILINGS = {"ceiling_sets", "ceiling_size"}
UNVARIED = Settings.model_fields.keys() - CotrainingVariant.model_fields.keys() | CEILINGS


def variants_of(name: str, sweep: Sweep, settings: Settings) -> dict[str, dict[str, Any]]:
    """By the variant's name. The first is the reference."""
    changes = sweep.variants | {
        f"{key} = {value}": {key: value} for key, values in sweep.vary.items() for value in values
    }
    if len(changes) < 2:
        raise InputError(f"setting sweeps.{name}: give at least two values in vary, or variants.")
    for key in [*sweep.fixed, *(key for change in changes.values() for key in change)]:
        if key in UNVARIED:
            raise InputError(
                f'setting sweeps.{name}: a sweep cannot change "{key}". docs/sweeps.md lists what '
                "it can. For other settings, run the study again under another name=."
            )
    variant = _cotraining if sweep.study == "cotraining" else _selftraining
    return {
        title: variant(sweep.fixed | change, sweep, settings, f"sweeps.{name}")
        for title, change in changes.items()
    }


def palette_repeats(variants: dict[str, dict[str, Any]]) -> list[str]:
    """The variants that differ from the first in nothing but the palette."""
    first = next(iter(variants.values()))
    palette = {key: first[key] for key in ("palette", "colours") if key in first}
    return [title for title, each in variants.items() if each != first and each | palette == first]


def default_test_on(settings: Settings) -> str:
    return "unseen" if settings.group_column else "any"


def _cotraining(
    change: dict[str, Any], sweep: Sweep, settings: Settings, place: str
) -> dict[str, Any]:
    ordinary = settings.cotraining.model_dump() | settings.model_dump(
        include={"palette", "colours"}
    )
    ordinary["test_on"] = default_test_on(settings)
    variant = CotrainingVariant.from_user(ordinary | change, place)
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
