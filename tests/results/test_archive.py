import dataclasses
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import gensim_rg as rg
from gensim_rg.results.prevalence.scores import scores_to_save

VERSION_1 = Path(__file__).with_name("version1.npz")  # never regenerate: every release must open it


def plain(value):
    """Nested builtin values that compare equal only if types and contents do."""
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if sparse.issparse(value):
        return plain(value.toarray())
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, dict):
        return [(key, plain(item)) for key, item in value.items()]
    return tuple(map(plain, value)) if isinstance(value, tuple) else value


def rewritten(path, **changes):
    with np.load(VERSION_1) as saved:
        np.savez(path, **{**saved, **changes})
    return path


def test_everything_but_the_documents_comes_back(any_suggestion, tmp_path):
    any_suggestion.save(tmp_path / "run.v2")
    assert list(tmp_path.iterdir()) == [tmp_path / "run.v2"]
    record = json.loads(json.dumps(any_suggestion.record))
    expected = dataclasses.replace(
        any_suggestion, corpus=None, rows=None, record=record, saved_scores=scores_to_save(any_suggestion)
    )
    assert plain(rg.load(str(tmp_path / "run.v2"))) == plain(expected)


def test_a_loaded_result_reports_and_exports_identically(fitted, tmp_path):
    def outputs(suggestion):
        dataclasses.replace(suggestion, corpus=None).save_report(tmp_path / "report.html")
        lda, gibbs = suggestion.to_gensim(), suggestion.to_tomotopy()
        return (
            (tmp_path / "report.html").read_bytes(),
            plain((lda.get_topics(), lda.inference([[(0, 1), (5, 2)]])[0], gibbs.get_topic_word_dist(0))),
        )

    fitted.save(tmp_path / "run.npz")
    assert outputs(rg.load(tmp_path / "run.npz")) == outputs(fitted)


def test_version_1_still_opens():
    loaded = rg.load(VERSION_1)
    assert (loaded.num_topics, loaded.interval, loaded.scales) == (2, (2, 4), (5,))
    assert list(loaded.estimates) == ["gensim", "gibbs"] and loaded.record["random_state"] == 7
    assert loaded.tree.vocabulary == ("river", "bank", "учёный", "映画")
    assert loaded.tree.cut(2).counts.tolist() == [[7, 5, 9, 9], [7, 7, 1, 5]]
    assert list(loaded.topics().tokens) == [30.0, 20.0]
    assert loaded.to_gensim(3).get_topics().shape == (3, 4)


def test_every_field_and_array_of_version_1_comes_back():
    loaded = rg.load(VERSION_1)
    with np.load(VERSION_1) as saved:
        arrays = dict(saved)
    header = json.loads(arrays.pop("gensim_rg").tobytes())
    for name in ("criterion", "tree_source", "block_model_levels", "warnings", "record"):
        assert json.loads(json.dumps(getattr(loaded, name))) == header[name]
    assert loaded.tree.num_documents == header["num_documents"]
    assert [
        {
            "name": name,
            "num_topics": each.num_topics,
            "interval": [*each.interval],
            "method": each.curve.method,
        }
        for name, each in loaded.estimates.items()
    ] == header["estimates"]

    holders = {"": (loaded, loaded.tree)}
    holders |= {f"estimate{i}": (each.curve, each) for i, each in enumerate(loaded.estimates.values())}
    holders |= {f"stage{i}": (stage, stage.counts) for i, stage in enumerate(loaded.tree.stages)}
    for key, array in arrays.items():
        prefix, _, name = key.rpartition(".")
        found = next(getattr(holder, name) for holder in holders[prefix] if hasattr(holder, name))
        np.testing.assert_array_equal(found, array, err_msg=key)


def test_a_version_1_result_still_does_all_that_it_did(tmp_path):
    loaded = rg.load(VERSION_1)
    assert "Use 2 topics" in str(loaded) and len(loaded.curves()) >= 10
    assert [len(loaded.topics(size)) for size in range(1, 7)] == [1, 2, 3, 4, 5, 6]
    assert loaded.plot().has_data() and loaded.plot_tree().has_data()
    assert loaded.to_tomotopy().k == 2
    loaded.save_report(tmp_path / "report.html")
    assert "The models disagree." in (tmp_path / "report.html").read_text(encoding="utf-8")
    loaded.save(tmp_path / "again.npz")
    assert plain(rg.load(tmp_path / "again.npz")) == plain(loaded)


def test_numpy_values_in_the_record_are_saved_as_numbers(full, tmp_path):
    dataclasses.replace(full, num_topics=np.int64(2), record={"seed": np.int64(3)}).save(tmp_path / "run")
    assert rg.load(tmp_path / "run").record == {"seed": 3}


def test_a_failed_save_leaves_the_old_file(full, tmp_path, monkeypatch):
    def fill_the_disk(stream, **arrays):
        stream.write(b"PK")
        raise OSError("No space left on device")

    (tmp_path / "run").write_bytes(b"old")
    monkeypatch.setattr(np, "savez", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        full.save(tmp_path / "run")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(
    "write",
    [
        lambda stream: stream.write(b"<!DOCTYPE html>"),
        lambda stream: pickle.dump({}, stream),
        lambda stream: np.save(stream, np.ones(3)),
        lambda stream: np.savez(stream, phi=np.ones(3)),
    ],
)
def test_a_foreign_file_is_named_as_such(write, tmp_path):
    with (tmp_path / "other").open("wb") as stream:
        write(stream)
    with pytest.raises(ValueError, match="other was not written by Suggestion.save"):
        rg.load(tmp_path / "other")


def test_a_newer_file_asks_for_an_upgrade(tmp_path):
    with pytest.raises(ValueError, match="format version 99.*upgrade"):
        rg.load(rewritten(tmp_path / "new.npz", gensim_rg=np.frombuffer(b'{"version": 99}', np.uint8)))


def test_a_truncated_file_is_refused(tmp_path):
    content = VERSION_1.read_bytes()
    for length in (0, 2, *range(4, len(content), 499), len(content) - 1):
        (tmp_path / "cut").write_bytes(content[:length])
        with pytest.raises(ValueError, match="truncated or damaged"):
            rg.load(tmp_path / "cut")


def test_a_changed_byte_never_changes_the_result_silently(tmp_path):
    content, expected = VERSION_1.read_bytes(), plain(rg.load(VERSION_1))
    for position in range(0, len(content), 29):
        damaged = bytearray(content)
        damaged[position] ^= 0x55
        (tmp_path / "damaged").write_bytes(damaged)
        try:
            assert plain(rg.load(tmp_path / "damaged")) == expected
        except ValueError as error:
            assert str(error).startswith(str(tmp_path))


@pytest.mark.parametrize(
    "changes",
    [
        {"leaves": np.array([{}] * 6, dtype=object)},
        {"leaves": np.arange(3)},
        {"linkage": np.full((5, 4), 10.0)},
        {"stage0.indices": np.full(24, 10**6, np.int32)},
    ],
)
def test_pickled_or_inconsistent_arrays_are_refused(changes, tmp_path):
    with pytest.raises(ValueError, match="damaged"):
        rg.load(rewritten(tmp_path / "edited.npz", **changes))


def test_missing_places_raise_the_usual_error(full, tmp_path):
    for action in (rg.load, full.save, full.save_report):
        with pytest.raises(FileNotFoundError):
            action(tmp_path / "absent" / "run")
