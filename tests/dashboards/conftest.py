import pytest

from experiment.store.database import Store
from tests.dashboards.worked import worked_study


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "yoked.db") as opened:
        yield opened


@pytest.fixture(scope="module")
def worked(tmp_path_factory):
    """The path and study id of the hand-worked study, for tests that change nothing."""
    with Store(tmp_path_factory.mktemp("worked") / "yoked.db") as opened:
        yield opened.path, worked_study(opened).id
