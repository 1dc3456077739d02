import os
from pathlib import Path

import pytest
from threadpoolctl import threadpool_limits

from checkouts import SMALL, checkout, make_pictures, run


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """Two workers share the cores, and threads that wait for each other slow both down."""
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def real_data():
    """The folder with vistex-128/, vistex-512/, mfeat/ and the EuroSAT archive."""
    folder = os.environ.get("SELFLABEL_TEST_DATA")
    if not folder:
        pytest.skip("SELFLABEL_TEST_DATA does not name a folder of real data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def studied(tmp_path_factory):
    """A checkout in which both studies have run on small data. Copy it before changing it."""
    folder = checkout(tmp_path_factory.mktemp("studied"))
    make_pictures(folder / "photos")
    run(folder, "--config", *SMALL)
    return folder


@pytest.fixture
def fresh(tmp_path):
    """A checkout with small data, in which nothing has run."""
    folder = checkout(tmp_path / "checkout")
    make_pictures(folder / "photos")
    return folder
