import dataclasses
import re
from pathlib import Path

import pytest

from gensim_rg.engine.coupling.neighbours import NUM_NEIGHBOURS
from gensim_rg.engine.coupling.tuning import TUNED
from gensim_rg.results.report import methods


def text_of(suggestion, **record):
    changed = dataclasses.replace(suggestion, record=suggestion.record | record)
    return " ".join(methods.paragraphs(changed, suggestion.num_topics))


def test_the_methods_tell_the_run(reviews):
    for fact in (
        "We read 150 rows of “review”",
        "2 without usable words and 1 exact or near copy left 147 documents",
        "lower-case words",
        "function words",
        f"gensim-rg {reviews.record['versions']['gensim-rg']} (seed 0; numpy ",
        "2 topic models",
        f"(up to {NUM_NEIGHBOURS}) by tf-idf of its words and of the letter groups",
        "16 runs went down",
        f"from {reviews.evidence.sizes[-1]} topics to 2",
        "founded new topics",
        "highest peak",
        f"at least {TUNED.stable_level:.0%} of the peak",
        "not a confidence interval",
        "This gave 3 topics",
    ):
        assert fact in text_of(reviews)


@pytest.mark.parametrize(
    ("record", "fact"),
    [
        ({"documents_used": 100}, "a random sample of 100"),
        ({"passages": 1200}, "1,200 passages"),
        ({"embeddings": {"encoder": "mini", "dimensions": 384}}, "384-dimensional embeddings from mini,"),
        ({"embeddings": {"encoder": None, "dimensions": 8}}, "embeddings that we supplied"),
    ],
)
def test_only_what_happened_is_told(reviews, record, fact):
    assert fact in text_of(reviews, **record) and fact not in text_of(reviews)
    assert ("tf-idf" in text_of(reviews, **record)) != ("embeddings" in record)


@pytest.mark.parametrize(
    ("setting", "fact"),
    [
        ({"stop_words": ["de", "given"]}, "stop words for de; the words on our own stop list"),
        ({"min_df": 5, "max_df": 0.8}, "fewer than 5 documents; words in more than 80%"),
        ({"max_words": 10}, "all but the 10 most"),
        ({"drop_words": ["acme"]}, "1 word that we listed (acme)"),
        ({"keep_words": ["it"]}, "always kept: it"),
        ({"lemmas": ["ru"]}, "lemmas (ru)"),
        ({"phrases": True}, "phrases"),
    ],
)
def test_the_cleaning_is_told(reviews, setting, fact):
    assert fact in text_of(reviews, cleaning=reviews.record["cleaning"] | setting)
    assert fact not in text_of(reviews)


def test_no_result_claims_a_method_that_did_not_make_it(version_1, renyi, shuffled, unclear, full):
    for other in (version_1, renyi, shuffled):
        assert not re.search("neighbours|highest peak|Jaccard|four times in five", text_of(other))
    assert "need not be its peak" in text_of(version_1)
    assert "least local entropy" in text_of(renyi) and "comparison only" not in text_of(renyi)
    assert "shuffled" in text_of(shuffled) and "No topics were found." in text_of(shuffled)
    assert "no clear number; the best guess was 4" in text_of(unclear)
    assert "Gerlach" in text_of(full) and "Gerlach" in methods.references(full)[-1]
    assert "We chose to report 7 topics." in methods.paragraphs(full, 7)[-1]


def test_the_references_agree_with_the_citation_file(full):
    citation, references = (Path(__file__).parents[3] / "CITATION.cff").read_text(), methods.references(full)
    facts = re.findall(r"^ *(?:title|abstract|doi|- name): (.*?)\.?$", citation, re.MULTILINE)
    assert len(facts) == 7 and all(fact in " ".join(references) for fact in facts)
    assert "(version 0.1.0)" in references[0]
