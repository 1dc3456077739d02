"""Every setting, with its type and range. docs/settings.md says what each one means."""

import difflib
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)

from selflabel.errors import InputError
from selflabel.io.models import DEFAULT_PICTURE_MODEL, DEFAULT_TEXT_MODEL
from selflabel.learners.method_names import METHODS


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _as_files(value: Any) -> Any:
    return [] if value is None else value if isinstance(value, list) else [value]


def _as_words(value: Any) -> Any:
    if value in (None, "none"):
        return []
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _as_typed(value: Any) -> Any:
    if isinstance(value, list | Mapping):
        raise ValueError("it takes one name, not several")
    if not isinstance(value, str | None):
        raise ValueError(
            "it was not read as text, which may have changed it. Write a path as ./2024_01, "
            "and quote a name twice: \"name='007'\""
        )
    return value


Text = Annotated[str, BeforeValidator(_as_typed), Field(min_length=1)]
Files = Annotated[list[Text], BeforeValidator(_as_files)]
Column = Annotated[str, Field(coerce_numbers_to_str=True, min_length=1)]
Repeats = Annotated[int, Field(ge=1, le=10_000)]
Palette = Literal["kmeans", "uniform", "per_picture"]
Colours = Annotated[int, Field(ge=2, le=128)]
Factor = Literal["pair", "positive", "bag", "distribution"]
BookSet = Literal["g241c", "g241d", "Digit1", "USPS", "COIL2"]
Method = Literal[*METHODS]  # type: ignore[valid-type]
BOOK_ROWS = 1500
_TYPE_NAME = re.compile(r"\[|^constrained-")


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, Mapping) else ():
            if key not in cls.model_fields:
                close = difflib.get_close_matches(str(key), cls.model_fields, n=1)
                cure = f"Did you mean {close[0]}?" if close else "See docs/settings.md"
                raise ValueError(f'"{key}" is not a setting. {cure}')
        return given

    @classmethod
    def from_user(cls, given: Mapping[str, Any], place: str = "") -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            first = error.errors()[0]
            # The place of a union's error ends with the name of a type.
            parts = [str(part) for part in first["loc"] if not _TYPE_NAME.search(str(part))]
            key = ".".join(filter(None, [place, *parts]))
            value = "" if isinstance(first["input"], Mapping) else f" = {first['input']!r}"
            problem = first["msg"].removeprefix("Value error, ")
            ending = "" if problem.endswith("?") else "."
            where = f"setting {key}{value}" if key else "settings"
            raise InputError(f"{where}: {problem}{ending}") from None


class Cotraining(Section):
    scaling: Literal["standard", "none"] = "standard"
    typical_from: float = Field(default=1.8, ge=0, le=2)
    untypical_up_to: float = Field(default=0.6, ge=0, le=2)
    smallest_bag: PositiveInt = 25
    first_labels: int = Field(default=20, ge=2, le=1000)
    buffer_size: PositiveInt = 20
    rounds: int = Field(default=5, ge=0, le=200)
    picks: int = Field(default=1, ge=1, le=50)
    picks_in_ratio: bool = False
    k: int = Field(default=3, ge=1, le=99)
    confidence_neighbours: PositiveInt = 7
    svm_c: PositiveFloat = 10
    svm_gamma: PositiveFloat = 1
    svm_sigma: float | None = Field(default=None, ge=1e-9, le=1e12)  # it gets squared
    ceiling_sets: Repeats = 100
    ceiling_size: int = Field(default=40, ge=2, le=1000)

    @model_validator(mode="after")
    def _bags_apart(self) -> Self:
        if self.untypical_up_to >= self.typical_from:
            raise ValueError("untypical_up_to must be below typical_from")
        return self


class Selftraining(Section):
    datasets: Annotated[list[BookSet], BeforeValidator(_as_words), Field(min_length=1)] = [
        "g241c",
        "g241d",
        "Digit1",
        "USPS",
        "COIL2",
    ]
    labelled: int = Field(default=400, ge=2)
    tested: int = Field(default=400, ge=20)
    k: int = Field(default=3, ge=1, le=99)
    batch_size: PositiveInt = 100
    svm_c: PositiveFloat = 10
    svm_gamma: PositiveFloat = 4

    @property
    def overlap(self) -> float:
        """Test rows per training row, by which the resampled tests are corrected."""
        return self.tested / (BOOK_ROWS - self.tested)

    @field_validator("datasets")
    @classmethod
    def _each_once(cls, names: list[BookSet]) -> list[BookSet]:
        return list(dict.fromkeys(names))

    @model_validator(mode="after")
    def _rows_suffice(self) -> Self:
        if self.labelled + self.tested >= BOOK_ROWS:
            raise ValueError(f"labelled + tested must stay below a set's {BOOK_ROWS} rows")
        return self


class Compare(Section):
    label_counts: list[Annotated[int, Field(ge=2)]] = Field(
        default=[10, 20, 50, 100, 200], min_length=1
    )
    most_splits: Repeats = 20
    most_rows: int = Field(default=2000, ge=40, le=20_000)


class Figures(Section):
    width: float = Field(default=6.5, ge=2, le=20)  # inches
    font: Column = "DejaVu Sans"
    font_size: float = Field(default=8, ge=4, le=24)  # points
    titles: bool = False


class Sweep(Section):
    question: str = ""
    study: Literal["cotraining", "selftraining"] = "cotraining"
    fixed: dict[str, Any] = {}
    vary: dict[str, list[Any]] = {}
    variants: dict[Column, dict[str, Any]] = {}
    also: list[Literal["gain", "recovery", "conclusions"]] = []
    most_repeats: Repeats | None = None


class CotrainingVariant(Cotraining):
    """What a sweep may change: the study's settings, and some departures from its design."""

    palette: Palette = "kmeans"
    colours: Colours = 32
    tile_views: list[Literal["correlogram", "histogram", "pretrained"]] | None = Field(
        default=None, min_length=1
    )
    pairs: Literal["all", "like", "unlike"] = "all"
    bags: list[Literal["typical", "untypical", "random", "suggested"]] = Field(
        default=["typical", "untypical"], min_length=1
    )
    distributions: list[Literal["matching", "nonmatching"]] = Field(
        default=["matching", "nonmatching"], min_length=1
    )
    view_layout: Literal["given", "last_split", "random_split", "joined"] = "given"
    first_picker: Literal["h1", "last"] = "h1"
    classes: Literal["one_against_rest", "all"] = "one_against_rest"
    test_on: Literal["any", "seen", "unseen"] = "any"
    pilots: int = Field(default=1, ge=1, le=50)
    pilot_rounds: int = Field(default=2, ge=1, le=200)


class SelftrainingVariant(Selftraining):
    helpers: list[Literal["svm", "logistic", "naive_bayes", "forest"]] = ["svm"]


class Settings(Section):
    data: Text | None = None
    name: Annotated[Text, Field(max_length=60)] | None = None
    tile: Annotated[int, Field(ge=2)] | Literal["whole"] | None = None
    palette: Palette = "kmeans"
    colours: Colours = 32
    runs: Repeats = 20
    splits: Repeats = 50
    seed: int = Field(default=0, ge=0, lt=2**32)
    significance: float = Field(default=0.05, gt=0, lt=1)
    label_column: Column = "label"
    id_column: Column | None = None
    group_column: Column | None = None
    views: Annotated[list[Column] | None, BeforeValidator(_as_list)] = None
    text_columns: Annotated[list[Column] | None, BeforeValidator(_as_list)] = None
    encoding: Column | None = None
    folder_labels: bool | None = None
    picture_model: Text = DEFAULT_PICTURE_MODEL
    text_model: Text = DEFAULT_TEXT_MODEL
    model: Text | None = None
    find: Column | None = None
    port: int | None = Field(default=None, ge=1, le=65535)
    labels: Files = []
    checked: Files = []
    count: int = Field(default=20, ge=1, le=5000)
    check_count: int = Field(default=30, ge=1, le=5000)
    method: Method = "auto"
    shard_by: Annotated[list[Factor], BeforeValidator(_as_words)] = [
        "pair",
        "positive",
        "bag",
        "distribution",
    ]
    vistex_source: Text | None = None
    vistex_sha256: Text | None = None
    cotraining: Cotraining = Cotraining()
    selftraining: Selftraining = Selftraining()
    compare: Compare = Compare()
    figures: Figures = Figures()
    sweeps: dict[Annotated[str, Field(pattern=r"^\w[\w-]*$")], Sweep | None] = {}
