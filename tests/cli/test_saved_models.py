import json
import pickle

import pytest
from gensim.corpora import Dictionary, MmCorpus
from gensim.models import LdaModel, LsiModel, Nmf
from numpy.testing import assert_array_equal

import gensim_rg as rg
from gensim_rg.inputs.trained import tomotopy_files
from gensim_rg.inputs.trained.saved_models import load_solution

from ..adapters.test_mallet import STATE


@pytest.fixture(scope="module")
def lda(texts):
    dictionary = Dictionary(texts)
    return LdaModel([dictionary.doc2bow(text) for text in texts], 12, dictionary, passes=2, random_state=0)


@pytest.fixture
def lda_file(lda, tmp_path):
    lda.save(str(tmp_path / "lda"))
    return tmp_path / "lda"


@pytest.fixture
def gibbs():
    """The helpers that train tomotopy models; importing them skips the test without tomotopy."""
    from ..adapters import test_tomotopy_others

    return test_tomotopy_others


@pytest.mark.parametrize("name", ["lda", "lda.gz", "lda.bz2"])
def test_gensim_model_with_its_side_files(lda, tmp_path, name):
    lda.save(str(tmp_path / name))
    solution = load_solution(tmp_path / name)
    assert_array_equal(solution.counts, lda.state.sstats)
    assert solution.vocabulary == rg.adapt(lda).vocabulary


def test_plain_pickle_and_mallet_state(lda, tmp_path):
    (tmp_path / "pickled").write_bytes(pickle.dumps(lda))
    assert_array_equal(load_solution(tmp_path / "pickled").counts, lda.state.sstats)
    assert_array_equal(load_solution(STATE).counts, rg.adapt(STATE).counts)


def test_raw_text_and_a_matrix_line_up_with_the_model(run, lda, lda_file, texts, tmp_path):
    bags = [lda.id2word.doc2bow(text) for text in texts]
    expected = rg.suggest({"lda": lda}, bags).to_dict()
    (tmp_path / "raw.txt").write_text("".join(f"The {', '.join(text).upper()}!\n" for text in texts))
    MmCorpus.serialize(str(tmp_path / "bags.mm"), bags)
    for name in ("raw.txt", "bags.mm"):
        answer = json.loads(run("suggest", tmp_path / name, "--model", lda_file, "--json").out)
        assert answer["num_topics"] == expected["num_topics"] == 4
        assert answer["record"]["tokens"] == expected["record"]["tokens"]


def test_renyi_needs_no_documents(run, refusal, lda, lda_file):
    assert "--criterion renyi" in refusal("--model", lda_file)
    answer = json.loads(run("suggest", "--model", lda_file, "--criterion", "renyi", "--json").out)
    assert answer["estimates"]["lda"]["entropy_minimum"] == rg.renormalize(lda).minimum


def test_text_that_is_not_the_models(refusal, lda_file, tmp_path):
    (tmp_path / "other.txt").write_text("bread and butter w1\nboats and sails\n")
    assert "words that the documents lack" in refusal(tmp_path / "other.txt", "--model", lda_file)


def test_unusable_gensim_files(refusal, lda_file, text_file, tmp_path):
    bags = [[(0, 1), (1, 2)], [(2, 1), (1, 1)]]
    LsiModel(bags, 2).save(str(tmp_path / "lsi"))
    Nmf(bags, 2).save(str(tmp_path / "wordless"))
    (tmp_path / "cut").write_bytes(lda_file.read_bytes()[:200])
    (tmp_path / "empty").touch()
    (tmp_path / "lda.state").unlink()
    for name, message in {
        "lsi": "LsiModel",
        "wordless": "Matrix Market",
        "cut": "damaged",
        "empty": "not a saved",
        "lda": ".state",
    }.items():
        assert message in refusal(text_file, "--model", tmp_path / name)


@pytest.mark.parametrize("kind", ["LDAModel", "HDPModel", "DMRModel", "GDMRModel", "PLDAModel"])
def test_tomotopy_files_load_as_their_own_class(gibbs, texts, tmp_path, kind):
    with_field_names = [[*text, "gamma", "K2", "sigma0"] for text in texts[:40]]
    is_plain = kind not in gibbs.FLAT_MODELS
    model = gibbs.trained(with_field_names, kind) if is_plain else gibbs.train_flat(kind, with_field_names)
    model.save(str(tmp_path / "model"))
    loaded, expected = load_solution(tmp_path / "model"), rg.adapt(type(model).loads(model.saves()))
    assert_array_equal(loaded.counts, expected.counts)
    assert_array_equal(loaded.alpha, expected.alpha)
    assert list(loaded.corpus.bags()) == list(expected.corpus.bags())


def test_unusable_tomotopy_files_do_not_abort(gibbs, refusal, texts, tmp_path):
    whole = gibbs.trained(texts[:40], k=3).saves()
    untrained = gibbs.tp.LDAModel(k=3)
    untrained.add_doc(texts[0])
    for content, message in [
        (whole[:20], "cut short"),
        (whole[: len(whole) // 2], "cut short"),
        (b"CTM" + whole[3:], "damaged"),
        (b"XYZ" + whole[3:], "not a tomotopy model"),
        (untrained.saves(), "untrained"),
        (gibbs.trained(texts[:40], "PAModel").saves(), "PAModel"),
        (gibbs.trained(texts[:40], "MGLDAModel").saves(), "MGLDAModel"),
    ]:
        (tmp_path / "model").write_bytes(content)
        assert message in refusal("--model", tmp_path / "model")


def test_a_load_that_overruns_is_stopped(gibbs, refusal, texts, tmp_path, monkeypatch):
    gibbs.trained(texts[:5], k=3).save(str(tmp_path / "model"))
    monkeypatch.setattr(tomotopy_files, "_START_SECONDS", 0)
    monkeypatch.setattr(tomotopy_files, "_BYTES_PER_SECOND", 1e9)
    assert "damaged" in refusal("--model", tmp_path / "model")


def test_consensus_of_saved_models_on_the_documents_that_one_keeps(gibbs, run, texts, lda_file, tmp_path):
    gibbs.trained(texts, k=12).save(str(tmp_path / "gibbs"))
    answer = json.loads(run("suggest", "--model", lda_file, "--model", tmp_path / "gibbs", "--json").out)
    assert (answer["num_topics"], list(answer["estimates"])) == (4, ["lda", "gibbs"])
