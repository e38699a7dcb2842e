import pytest

from analysis import read_pgn


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        path = tmp_path / "my gämes.pgn"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_pgn(path, **options)

    return read
