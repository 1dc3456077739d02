import pytest

from selflabel.errors import InputError
from selflabel.planning.plan import load_settings


def test_a_set_that_is_named_twice_runs_once():
    settings = load_settings({"selftraining": {"datasets": ["USPS", "Digit1", "USPS"]}})
    assert settings.selftraining.datasets == ["USPS", "Digit1"]


@pytest.mark.parametrize("sigma", [0, 1e-200, 1e200])
def test_a_kernel_width_whose_square_is_no_number_is_refused(sigma):
    with pytest.raises(InputError, match="svm_sigma"):
        load_settings({"cotraining": {"svm_sigma": sigma}})


@pytest.mark.parametrize(
    ("settings", "place"),
    [({"tile": 1}, "tile = 1:"), ({"sweeps": {"my-own": {"also": 1}}}, "sweeps.my-own.also = 1:")],
)
def test_an_error_names_the_whole_key_and_nothing_else(settings, place):
    with pytest.raises(InputError, match=f"^setting {place}"):
        load_settings(settings)
