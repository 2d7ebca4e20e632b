import pytest

from experiment.store.database import Store
from experiment.store.studies import save_study
from experiment.study.design import link_code
from experiment.study.files import read_study
from tests.support.server import Server, write_study
from tests.support.studies import BARE


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with Server(folder, "--study", write_study(folder, BARE, "lists = 3")) as running:
        yield running


@pytest.fixture
def add_study(server, request):
    """Stores a study of the test's own beside the served one. Gives it with its link's code."""

    def add(tables="", top="lists = 3"):
        name = link_code(request.node.name)
        study = read_study(write_study(server.folder, BARE + tables, top, name))
        with Store(server.db) as store, store.writing() as db:
            return save_study(db, study), link_code(name)

    return add
