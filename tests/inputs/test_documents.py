"""Python objects as people pass them."""

import numpy as np
import pandas as pd
import pytest

import gensim_rg as rg
from gensim_rg.inputs.documents import CorpusOptions, sample_documents

from .prose import SUBJECTS, prose

COUNTS = pd.DataFrame(np.random.default_rng(0).poisson(0.6, (30, 16)), columns=SUBJECTS[0].split())


def sampled(corpus):
    return sample_documents(CorpusOptions().open(corpus), None, CorpusOptions(), 0)


@pytest.mark.parametrize("as_file", [False, True])
@pytest.mark.parametrize(
    "others",
    [
        {"year": 2000 + np.arange(30) % 7},
        {"n": COUNTS.sum(axis=1), "Jahr": 1999, "post": 10**6 + np.arange(30) * 7 % 30, "row": range(30)},
        {"Rating": 1 + np.arange(30) % 5, "review_score": np.arange(30) * 7 % 11},
        {"name": [f"letter {i}" for i in range(30)]},
    ],
)
def test_what_describes_a_document_is_no_word(tmp_path, others, as_file):
    table = COUNTS.assign(**others)
    table.to_csv(tmp_path / "a.csv", index=False)
    rows = sampled(tmp_path / "a.csv" if as_file else table).rows
    assert rows.vocabulary == tuple(COUNTS)
    assert np.array_equal(rows.whole().counts.toarray(), COUNTS)
    assert list(next(rows.tables())) == list(others)


def test_a_word_in_every_document_is_a_word():
    table = COUNTS.assign(year=COUNTS["flour"], the=COUNTS["oven"] + 4, rating=COUNTS["oven"])
    assert sampled(table).rows.vocabulary == tuple(table)


@pytest.mark.parametrize("name", ["{}", "doc{}", "{}.txt"])
def test_a_file_whose_rows_are_words_is_turned(tmp_path, name):
    COUNTS.T.rename(columns=name.format).to_csv(tmp_path / "a.csv")
    rows = sampled(tmp_path / "a.csv").rows
    assert rows.vocabulary == tuple(COUNTS)
    assert np.array_equal(rows.whole().counts.toarray(), COUNTS)


def test_a_frames_text_may_start_far_down():
    frame = pd.DataFrame({"name": [f"Name{i} Smith" for i in range(1190)], "why": [""] * 1100 + prose()})
    assert CorpusOptions().open(frame).origin.columns == ("why",)


@pytest.mark.parametrize("row", [lambda text: [text], lambda text: ("label", text)])
def test_whole_texts_are_not_taken_for_tokens(row):
    with pytest.raises(ValueError, match="whole texts"):
        sampled(list(map(row, prose())))


def test_tokens_may_have_many_words():
    citations = [[f"Lee and Park {2000 + (i + j) % 200} Nature" for j in range(5)] for i in range(90)]
    assert sampled(citations).sample.num_words == 94


def test_file_names_are_not_taken_for_texts(tmp_path):
    (tmp_path / "a.txt").write_text("bread")
    with pytest.raises(ValueError, match="lists files"):
        sampled([str(tmp_path / "a.txt")])


def test_markup_among_tokens_makes_no_topic():
    markup = ["@ann", "&amp;", "https://a.org/b", "<div", 'class="post">', "</p>", "RT"]
    documents = sampled([[*text.split(), *markup, "c++", "r&d"] for text in prose(grammar="the")])
    marked = set(np.array(documents.sample.vocabulary)[documents.function_words])
    assert marked - {"the"} == set(markup)


@pytest.mark.parametrize("placeholder", ["[No abstract available]", "[deleted]", "NA", "nan"])
def test_a_placeholder_is_a_row_without_words(placeholder):
    assert sampled([*prose(), placeholder]).num_empty == 1


@pytest.mark.parametrize("documents", [prose(length=60), pd.Series(prose()), __file__])
def test_documents_in_the_place_of_a_model(documents):
    with pytest.raises((TypeError, ValueError), match="corpus="):
        rg.suggest(documents)


@pytest.mark.parametrize("name", [int, "doc{}".format])
def test_a_frame_whose_rows_are_words_is_refused(name):
    with pytest.raises(ValueError, match="transpose"):
        sampled(COUNTS.T.rename(columns=name))
    assert len(sampled(COUNTS.set_axis(range(16), axis=1).rename(index="doc{}".format)).rows) == 30


def test_function_words_of_raw_text_without_a_list_make_no_topics_unless_kept():
    grammar = "ქა ქე ქი ქო ქუ ზა ზე ზი ზო ზუ"
    subjects = [" ".join(f"word{subject}x{i}" for i in range(40)) for subject in range(6)]
    options = CorpusOptions.from_keywords({"keep_words": ["ქა"]})
    documents = sample_documents(options.open(prose(600, 80, grammar, subjects)), None, options, 0)
    assert set(np.array(documents.sample.vocabulary)[documents.function_words]) == set(grammar.split()[1:])
