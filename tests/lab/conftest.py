from tests.study.conftest import store

__all__ = ["store"]
