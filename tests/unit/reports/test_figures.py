import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from PIL import Image

from made_up_runs import ceilings, compare_runs, cotraining_runs, selftraining_runs, sweep_runs
from selflabel.errors import InputError
from selflabel.reports.figures import conditions, kernels, methods, sweep, typicalness
from selflabel.reports.figures.style import save_figure
from selflabel.settings import Figures

CLASSES = ["$5 or $6", "Quercus robur subsp. pedunculiflora, from the northern slope"]
FINALS = (0.9, 0.7, 0.6, 0.4)
RUNS = cotraining_runs(FINALS, classes=CLASSES, pairs=["svm", "knn", "correlogram", "histogram"])
EXAMPLES = pd.DataFrame({"class": CLASSES, "id": "tile", "end": ["most", "least"]})
SCORES = np.random.default_rng(0).random((20, 2))
ROUNDS = selftraining_runs().assign(round=lambda runs: runs["split"] + 1, added=10, right=9)
SWEEP = {"question": "Does it matter which of the two learners picks first?", "also": []}
VARIANTS = sweep_runs(FINALS, FINALS)
FIGURES = {
    "figure2": (typicalness.draw_examples, EXAMPLES, {"tile": np.zeros((4, 4, 3))}),
    "figure5": (typicalness.draw_typicalness, SCORES, np.array(CLASSES * 10), ["_a", "b"]),
    "figure8": (kernels.draw_projection, 0),
    "figure9": (kernels.draw_confidence_maps, 0),
    "figure10": (conditions.draw_accuracy, RUNS, ceilings(CLASSES)),
    "figure11": (conditions.draw_change, RUNS),
    "methods": (methods.draw_methods, selftraining_runs()),
    "pseudo_labels": (methods.draw_pseudo_labels, ROUNDS),
    "curves": (methods.draw_curves, compare_runs({10: {}, 20: {}})),
    "by_variant": (sweep.draw_sweep, VARIANTS, {}, SWEEP),
    "by_round": (sweep.draw_sweep, VARIANTS, {}, SWEEP | {"also": ["recovery"]}),
    "skipped": (sweep.draw_sweep, pd.DataFrame(), {"a": "It has one picture. " * 9}, SWEEP),
}


@pytest.fixture
def files(tmp_path):
    return {kind: tmp_path / f"figure.{kind}" for kind in ("png", "pdf", "csv")}


def drawn(draw, *inputs, files, **settings):
    data = 'the sample, not VisTex (for that, run the target "thesis")'
    params = {"style": Figures(**settings).model_dump(), "title": data}
    return save_figure(draw, *inputs, params=params, files=files)


@pytest.mark.filterwarnings("error")  # Matplotlib only warns of a layout that does not fit
@pytest.mark.parametrize("name", FIGURES)
def test_in_one_column_with_titles_nothing_is_cut_off_and_no_font_is_type_3(name, files):
    figure = drawn(*FIGURES[name], files=files, width=3.3, titles=True)
    assert "Data: the sample" in figure.get_suptitle()
    pixels = np.array(Image.open(files["png"]).convert("L"))
    assert pixels.shape[1] == 3.3 * 160
    assert pixels[[0, -1]].min() == pixels[:, [0, -1]].min() == 255
    for label in (axes.zaxis.label for axes in figure.axes if axes.name == "3d"):
        assert label.get_window_extent().x1 < figure.bbox.width  # it can leave the page whole
    pdf = files["pdf"].read_bytes()
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf


def test_there_is_no_title_unless_asked_for_and_the_font_is_the_chosen_one(files):
    figure = drawn(*FIGURES["curves"], files=files, font="STIXGeneral", font_size=11)
    assert figure.get_suptitle() == ""
    assert figure.axes[0].xaxis.label.get_size() == 11
    assert b"STIXGeneral" in files["pdf"].read_bytes()
    assert b"/MediaBox [ 0 0 468 " in files["pdf"].read_bytes()  # 6.5 inches


def test_a_font_that_is_not_installed_is_refused_with_the_closest_ones(files):
    with pytest.raises(InputError, match="figures.font = 'Dejavu Serf'.*such as DejaVu Serif,"):
        drawn(*FIGURES["skipped"], files=files, font="Dejavu Serf")


def test_a_box_without_height_shows_in_its_bags_colour(files):
    flat = cotraining_runs(FINALS, classes=CLASSES, wobble=0)
    axes = drawn(conditions.draw_accuracy, flat, ceilings(CLASSES), files=files).axes[0]
    pixels = np.array(Image.open(files["png"]).convert("RGB"))[::-1] / 255
    for bag, accuracy in (("typical", 0.9), ("untypical", 0.6)):
        _, ink, offset = conditions.BAG_LOOKS[bag]
        x, y = axes.transData.transform((conditions.OFFSETS["matching"] + offset / 2, accuracy))
        assert pixels[int(y), int(x)] == pytest.approx(to_rgb(ink), abs=0.1)
