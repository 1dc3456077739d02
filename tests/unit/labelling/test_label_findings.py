import pandas as pd
from PIL import Image

from selflabel.reports.label_findings import findings


def test_a_class_is_shown_from_its_surest_to_its_least_sure_picture(tmp_path):
    Image.new("RGB", (8, 8)).save(tmp_path / "a.png")
    ids = list("abcdefghijklmno")
    labels = pd.DataFrame({"id": ids, "label": "oak", "confidence": range(15), "given": False})
    found = findings(labels, dict.fromkeys(ids, str(tmp_path / "a.png")))
    assert "".join(found["examples"]["oak"]["id"]) == "omkigeca"
