import pytest

from tests.importers.helpers import Bench


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)
