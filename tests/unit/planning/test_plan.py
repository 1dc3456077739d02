import pytest

from checkouts import make_table
from selflabel.errors import InputError
from selflabel.io.folder import identity
from selflabel.io.versions import save_json
from selflabel.planning.plan import Plan


def describe(plan, sweep):
    return plan.studies.describe_sweep(plan.source, sweep)


def test_variants_that_swap_their_settings_change_the_sweeps_params():
    def described(a, b):
        sweep = {"variants": {"a": {"k": a}, "b": {"k": b}}}
        return describe(Plan({"data": "sample", "sweeps": {"mine": sweep}}), "mine")

    assert described(1, 5) != described(5, 1)


def test_other_palettes_are_skipped_for_a_table_and_only_there(tmp_path):
    make_table().to_csv(tmp_path / "rows.csv", index=False)
    plan = Plan({"data": str(tmp_path / "rows.csv")})
    sweep = plan.studies.describe_sweep(plan["rows"], "our_choices")
    assert list(sweep["skipped"]) == ["uniform palette", "a palette for each picture"]
    assert (
        len(plan.studies.variant_files(plan["rows"], "our_choices")) == len(sweep["variants"]) == 7
    )
    assert not describe(Plan({"data": "sample"}), "our_choices")["skipped"]


@pytest.mark.parametrize("key", ["seed", "tile", "ceiling_size"])
def test_a_setting_that_no_sweep_can_change_is_refused_as_such(key):
    with pytest.raises(SystemExit, match=f'a sweep cannot change "{key}"'):
        Plan({"sweeps": {"mine": {"vary": {key: [8, 16]}}}})


def test_a_selftraining_variant_is_corrected_by_its_own_test_rows_per_training_row():
    sweep = {"study": "selftraining", "vary": {"tested": [400, 500]}}
    variants = Plan({"sweeps": {"mine": sweep}}).studies.variants("mine").values()
    assert [each["overlap"] for each in variants] == [400 / 1100, 500 / 1000]


def test_answers_from_the_page_are_not_applied_to_other_data_of_the_same_name(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    save_json(identity("first/photos"), "annotations/photos.source.json")
    (tmp_path / "annotations/photos.csv").touch()
    own, other = (Plan({"data": f"{folder}/photos"}) for folder in ("first", "second"))
    own.check_ownership(own.source)
    with pytest.raises(InputError, match="annotations/photos.csv belongs to other data"):
        other.check_ownership(other.source)
