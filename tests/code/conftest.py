import pytest

from icn.code.index.code_index import CodeIndex


@pytest.fixture
def index(repo, tmp_path, caplog):
    """The index of `repo`, not yet refreshed."""
    index = CodeIndex(repo.root, tmp_path / "cache")
    yield index
    index.close()
    assert not [record for record in caplog.get_records("call") if record.exc_info], "a fault was passed over"
