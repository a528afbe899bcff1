"""Every name and call that the docs of 0.1.0 show. Changing one here means breaking users' programs."""

import json
from operator import attrgetter

import numpy as np
import pandas as pd
import pytest
from gensim.corpora import Dictionary, MmCorpus
from gensim.models import CoherenceModel, LdaModel
from matplotlib.figure import Figure
from scipy.cluster import hierarchy

import gensim_rg as rg

SUBJECTS = (
    ["flour", "oven", "dough", "yeast", "crust", "butter", "sugar", "loaf"],
    ["mast", "keel", "rudder", "anchor", "hull", "harbour", "sail", "tide"],
    ["comet", "orbit", "galaxy", "nebula", "planet", "quasar", "eclipse", "meteor"],
)
TEXTS = [np.random.default_rng(row).choice(SUBJECTS[row % 3], 20).tolist() for row in range(90)]
DICTIONARY = Dictionary(TEXTS)
CORPUS = [DICTIONARY.doc2bow(text) for text in TEXTS]
COUNTS = np.array([np.bincount(DICTIONARY.doc2idx(text), minlength=24) for text in TEXTS])

pytestmark = pytest.mark.filterwarnings("ignore::gensim_rg.TopicWarning")


def has(value, names):
    """Raises an AttributeError that names the first one missing."""
    attrgetter(*names.split())(value)


def new_axes():
    return Figure().subplots()


def main_topic(pairs):
    return max(pairs, key=lambda pair: pair[1])[0]


def tells_the_subjects_apart(model, encode=DICTIONARY.doc2bow):
    return len({main_topic(model[encode(subject)]) for subject in SUBJECTS}) == 3


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def lda():
    return LdaModel(CORPUS, num_topics=12, id2word=DICTIONARY, passes=3, random_state=0)


@pytest.fixture(scope="module")
def mdl():
    model = pytest.importorskip("tomotopy").LDAModel(k=12, seed=0)
    for text in TEXTS:
        model.add_doc(text)
    model.train(50, workers=1)
    return model


@pytest.fixture(scope="module")
def s(lda):
    return rg.suggest(lda, CORPUS)


def test_each_way_to_ask(lda, mdl):
    from sklearn.decomposition import LatentDirichletAllocation
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.pipeline import make_pipeline

    documents = [" ".join(text) for text in TEXTS]
    steps = CountVectorizer(min_df=5), LatentDirichletAllocation(12, random_state=0)
    pipeline = make_pipeline(*steps).fit(documents)
    answers = [
        rg.suggest([lda, mdl], CORPUS, criterion="coupling", merge="plsa", random_state=1),
        rg.suggest({"gensim": lda, "gibbs": mdl}, iter(CORPUS)),
        rg.suggest(mdl),
        rg.suggest(corpus=TEXTS),
        rg.suggest(corpus=CORPUS, id2word=DICTIONARY, start_topics=12),
        rg.suggest(corpus=pd.DataFrame(COUNTS, columns=list(DICTIONARY.values())), start_topics=12),
        rg.suggest(rg.TopicSolution.from_phi(lda.get_topics(), alpha=None), COUNTS),
        rg.suggest(pipeline, pipeline[0].transform(documents)),
    ]
    assert [answer.num_topics for answer in answers] == [3] * len(answers)
    assert list(answers[1].estimates) == ["gensim", "gibbs"]
    assert isinstance(rg.suggest(lda, CORPUS, random_state=None).record["random_state"], int)
    published = rg.suggest([lda, mdl], criterion="renyi")
    assert published.num_topics >= 2 and "support" not in published.curves()


def test_the_result_and_its_tables(s):
    has(s, "scales support warnings record tree.leaves")
    has(s.estimates[s.tree_source], "num_topics interval curve")
    assert s.interval[0] <= s.num_topics == 3 <= s.interval[1] and "Use 3 topics" in str(s)
    assert {"num_topics", "interval", "estimates"} <= set(json.loads(json.dumps(s.to_dict())))
    assert hierarchy.is_valid_linkage(s.linkage) and len(s.topics(s.tree.size)) == s.tree.size
    topics = s.topics(num_topics=None, num_words=8)
    assert {"words", "share", "tokens", "parents", "node"} <= set(topics)
    assert sorted(map(sorted, topics.words)) == sorted(map(sorted, SUBJECTS))
    columns = {"model", "num_topics", "entropy", "energy", "density", "log_partition", "support"}
    assert columns <= set(s.curves())


def test_pictures_the_report_and_saving(s, tmp_path):
    first, second = new_axes(), new_axes()
    assert s.plot(first, quantity="density") is first
    assert s.plot_tree(second, num_words=3, num_topics=4) is second
    s.save_report("topics.html")
    assert "dough" in (tmp_path / "topics.html").read_text(encoding="utf-8")
    s.save("run.npz")
    assert rg.load("run.npz").corpus is None and rg.load("run.npz").topics().equals(s.topics())


def test_exports(s):
    model = s.to_gensim()
    assert tells_the_subjects_apart(model, model.id2word.doc2bow)
    assert s.to_gensim(num_topics=2, random_state=1).num_topics == 2
    pytest.importorskip("tomotopy")
    gibbs = s.to_tomotopy()
    assert gibbs.infer(gibbs.make_doc(SUBJECTS[0]))[0].max() > 0.8
    assert len(s.to_tomotopy(corpus=TEXTS).docs) == len(TEXTS)


@pytest.mark.parametrize("select, merge", [("entropy", "plsa"), ("kl", "vlda"), ("random", "gibbs")])
def test_plain_arrays_and_curves(lda, select, merge):
    read = rg.adapt(lda)
    has(read, "phi live alpha counts eta vocabulary corpus")
    solution = rg.TopicSolution.from_counts(
        read.counts, eta=0.01, alpha=read.alpha, vocabulary=read.vocabulary
    )
    curve = rg.renormalize(solution, select=select, merge=merge, runs=2)
    assert isinstance(curve, rg.Curve) and hierarchy.is_valid_linkage(curve.linkage)
    assert curve.minimum in curve.num_topics and curve.to_frame().entropy.tolist() == curve.entropy.tolist()
    assert curve.entropy[0] == pytest.approx(rg.renyi_entropy(solution.phi[solution.live]))
    assert curve.plot(new_axes(), quantity="energy", label="ours").get_legend_handles_labels()[1] == ["ours"]


def test_an_adapter_of_ones_own():
    class CountsAdapter(rg.Adapter):
        def solution(self):
            return rg.TopicSolution.from_counts(self.model, 0.01, 0.1)

    assert CountsAdapter(COUNTS[:3]).solution().phi.shape == (3, 24)


def test_bundled_models():
    plsa = rg.PlsaModel(CORPUS, num_topics=6, id2word=DICTIONARY, iterations=None, random_state=0)
    glda = rg.GldaModel(TEXTS, num_topics=6, alpha=0.1, eta=0.1, window=1, iterations=20)
    for model in (plsa, rg.GldaModel(CORPUS, 6, window=0, id2word=DICTIONARY)):
        has(model, "show_topic show_topics get_document_topics counts log_likelihood")
        assert model.get_topics().shape == (6, 24) and tells_the_subjects_apart(model)
    assert CoherenceModel(plsa, corpus=CORPUS, dictionary=DICTIONARY, coherence="u_mass").get_coherence() < 0
    assert [len(column) for column in glda.token_topics()] == [COUNTS.sum()] * 3
    flat, fitted, given = (rg.lda_description_length(glda, each) for each in ("flat", "fitted", (1, 1)))
    assert fitted < flat == given
    assert rg.overlap_description_length(glda) != rg.overlap_description_length(glda, group_documents=True)


@pytest.mark.parametrize("model", ["plsa", "glda", "gensim", "tomotopy"])
def test_sweeps(model):
    if model == "tomotopy":
        pytest.importorskip("tomotopy")
    curve = rg.sweep(TEXTS, num_topics=range(2, 5), model=model, cache="sweep-cache", random_state=0)
    assert curve.num_topics.tolist() == [4, 3, 2]
    similarity, ax = curve.self_similarity(num_segments=1), new_axes()
    has(similarity.segments[0], "low high slope intercept r_squared")
    assert similarity.plot(ax) is ax


def test_the_block_model(lda):
    model = rg.HsbmModel(CORPUS, id2word=DICTIONARY, random_state=0, tolerance=0)
    level, ax = model.levels[0], new_axes()
    has(level, "get_topics show_topic show_topics counts mixtures cluster_mixtures token_topics")
    assert level is model.level and (level.num_topics, level.num_clusters) == (3, 3)
    assert tells_the_subjects_apart(level, list) and level.plot(ax=ax) is ax
    assert level.get_document_cluster(TEXTS[0]) == level.document_groups[0]
    given = rg.HsbmModel.from_partition(
        COUNTS, [(each.document_groups, each.word_groups) for each in model.levels]
    )
    assert given.description_length == pytest.approx(model.description_length)
    assert rg.suggest(model).num_topics == rg.suggest(level).num_topics == 3
    assert rg.suggest(lda, CORPUS, block_model=model).block_model_levels[0] == (3, 3)
    assert tells_the_subjects_apart(rg.HsbmModel(TEXTS, overlap=True), list)


@pytest.mark.parametrize(
    "arguments",
    [
        "reviews.csv --report topics.html --save run.npz --seed 1 --block-model",
        "reviews.csv --format csv --column body --encoding utf-8 --start-topics 12",
        "reviews.xlsx --sheet Reviews --column 2",
        "reviews.jsonl --stop-words en --stop-words none --min-df 2 --max-df 0.8 --max-words 100",
        "notes --stop-words auto",
        "tokens.txt --tokenized --model big.lda --criterion coupling",
        "counts.mm --dictionary words.dict",
    ],
)
def test_the_command(arguments, run, lda, tmp_path):
    table = pd.DataFrame({"stars": 5, "body": [" ".join(text) for text in TEXTS]})
    table.to_csv("reviews.csv", index=False)
    table.to_excel("reviews.xlsx", sheet_name="Reviews", index=False)
    table.to_json("reviews.jsonl", orient="records", lines=True)
    table.body.to_csv("tokens.txt", index=False, header=False)
    (tmp_path / "notes").mkdir()
    for row, body in enumerate(table.body):
        (tmp_path / "notes" / f"{row}.txt").write_text(body)
    lda.save("big.lda")
    MmCorpus.serialize("counts.mm", CORPUS)
    DICTIONARY.save("words.dict")

    printed = run("suggest", *arguments.split(), "--json", "--save-model", "topics.lda")
    assert json.loads(printed.out)["num_topics"] == 3
    saved = LdaModel.load("topics.lda")
    assert tells_the_subjects_apart(saved, lambda words: saved.id2word.doc2bow(rg.tokenize(" ".join(words))))
