import tempfile

import numpy as np
import pytest
from scipy import sparse

from gensim_rg.runtime import shards
from gensim_rg.runtime.shards import Shards

ROWS = sparse.csr_array(np.arange(60.0).reshape(30, 2))


@pytest.fixture(autouse=True)
def small_shards(monkeypatch, tmp_path):
    monkeypatch.setattr(shards, "_ROWS", 4)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def chunks():
    return (ROWS[start : start + 3] for start in range(0, 30, 3))


def test_rows_come_back_in_order(tmp_path):
    wanted = np.array([29, 0, 7, 6, 13])
    with Shards.on_disk(chunks()) as parts:
        assert list(parts.map(lambda part: part[0, 0], "")) == [0, 12, 24, 36, 48]
        np.testing.assert_array_equal(parts.take(wanted).toarray(), ROWS.toarray()[wanted])
    assert not list(tmp_path.iterdir())


def test_an_interruption_while_writing_leaves_no_folder(tmp_path):
    def interrupted():
        yield from chunks()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), Shards.on_disk(interrupted()):
        pass
    assert not list(tmp_path.iterdir())
