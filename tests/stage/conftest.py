import pytest

from tests.support.browser import Stage
from tests.support.server import Server, write_study
from tests.support.studies import BARE


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stage")
    with Server(folder, "--study", write_study(folder, BARE, "lists = 3")) as running:
        yield running


@pytest.fixture
def at_trial(server):
    """Takes a page to the first trial, which is step 3."""

    def go(page, query=""):
        stage = Stage(page, server.url + query)
        stage.skip_to("sorting")
        stage.press("Enter")
        assert stage.step == "3"
        return stage

    return go


@pytest.fixture
def newest(server):
    """Columns of the newest session's rows in a table."""
    latest = "session = (select max(id) from sessions)"
    return lambda columns, table="responses", where="1": server.rows(
        f"select {columns} from {table} where {latest} and {where}"
    )
