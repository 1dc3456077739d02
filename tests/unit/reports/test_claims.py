import pandas as pd
import pytest

from selflabel.reports.claims import _knn_pair


@pytest.mark.parametrize(("knn", "verdict"), [(0.5, "holds"), (0.65, "does not hold")])
def test_a_claim_of_direction_needs_more_for_it_than_against(knn, verdict):
    results = pd.DataFrame(
        {"pair": ["knn", "correlogram", "histogram"], "accuracy": [knn, 0.6, 0.7]}
    )
    assert _knn_pair(results)["verdict"] == verdict
