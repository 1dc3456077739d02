import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def real_data():
    """The folder with vistex-128/, vistex-512/, mfeat/ and the EuroSAT archive."""
    folder = os.environ.get("SELFLABEL_TEST_DATA")
    if not folder:
        pytest.skip("SELFLABEL_TEST_DATA does not name a folder of real data")
    return Path(folder).resolve()
