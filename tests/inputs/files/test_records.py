"""The common shapes of JSON, and the exports of bibliographic databases."""

import json

import pandas as pd
import pytest

from gensim_rg.inputs.files.options import FileOptions
from gensim_rg.inputs.files.reading import open_documents

from .samples import RECORDS, STORIES, as_lines, read, read_table, write

NAMED = pd.DataFrame(RECORDS, index=list("abcdef"))
SHAPES = {
    **{
        orient: pd.DataFrame(RECORDS).to_json(orient=orient)
        for orient in ("columns", "index", "split", "records", "table", "values")
    },
    "named columns": NAMED.to_json(),
    "named index": NAMED.to_json(orient="index"),
    "series": pd.Series(STORIES).to_json(),
    "lists": json.dumps(NAMED.to_dict("list")),
    "wrapped": json.dumps({"data": RECORDS, "errors": [{"code": 1}], "count": 6}, indent=2),
    "wrapped strings": json.dumps({"documents": STORIES}),
    "wrapped among details": json.dumps(dict.fromkeys("abcdefgh", 1) | {"data": RECORDS}),
    "deep": json.dumps({"header": {"time": 3}, "response": {"found": 6, "docs": RECORDS}}),
    "parts": json.dumps({"train": RECORDS[:4], "test": RECORDS[4:]}),
    "by key": json.dumps({f"d{i}": story for i, story in enumerate(STORIES)}),
    "tokens by key": json.dumps({f"d{i}": story.split() for i, story in enumerate(STORIES)}),
    "records by key": json.dumps(
        {f"d{i}": {"text": story, "tags": ["a"] * 9} for i, story in enumerate(STORIES)}
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.txt"])
def test_every_shape_gives_the_same_documents(tmp_path, shape, name):
    if (shape, name) != ("values", "a.txt"):
        assert read(write(tmp_path, name, SHAPES[shape])) == STORIES


@pytest.mark.parametrize("names", [("text", "full_text"), ("story", "Story"), ("note", "remark")])
@pytest.mark.parametrize("num_first", [3, 1500])
def test_records_may_keep_their_text_in_different_fields(tmp_path, names, num_first):
    texts = [f"the text of record number {i}" for i in range(num_first + 9)]
    records = ({"id": i, names[i >= num_first]: text} for i, text in enumerate(texts))
    assert read(write(tmp_path, "a.jsonl", as_lines(records))) == texts


def test_a_full_text_replaces_its_short_form(tmp_path):
    records = [{"text": story[:30], "full_text": story} for story in STORIES[:4]]
    records += [{"text": story} for story in STORIES[4:]]
    assert read(write(tmp_path, "a.jsonl", as_lines(records))) == STORIES


def test_missing_texts_keep_their_rows_and_values_their_types(tmp_path):
    path = write(tmp_path, "a.jsonl", as_lines([{"id": 2**60 + 1}, {"Story": None}, *RECORDS]))
    assert read(path) == ["", "", *STORIES]
    assert list(read_table(path)["id"][:3]) == [2**60 + 1, None, 0]


def test_lists_are_paragraphs_or_tokens(tmp_path):
    path = write(tmp_path, "a.jsonl", as_lines([["new york", "see http://a.example now"], ["san jose"]]))
    with open_documents(path, FileOptions()) as rows:
        assert list(rows.texts()) == [["new york\nsee http://a.example now", "san jose"]]
        assert list(rows.tokens())[1] == ["san jose"]


EXPORTS = {
    "ris": "TY  - JOUR\nAU  - Lee\nAU  - Roy\nTI  - Loaf {}\nAB  - Café bread\nrose by 5% today\nER  -\n\n",
    "nbib": "PMID- 1{0}\nTI  - Loaf {0}\nAB  - Café bread\n      rose by 5% today\nAU  - Lee K\n\n",
    "ciw": "PT J\nAU Lee\n   Roy\nTI Loaf {}\nAB Café bread\n   rose by 5% today\nCR Roy A, 2001\nER\n\n",
    "bib": "@Article{{same,\n Title = {{{{Loaf}} {}}},\n"
    "abstract = {{Caf{{\\'e}} bread\n rose by 5% today}}\n}}\n",
}


@pytest.mark.parametrize("kind", EXPORTS)
@pytest.mark.parametrize("is_named", [True, False])
def test_a_reference_is_its_title_and_abstract(tmp_path, kind, is_named):
    start = {"ciw": "FN Web of Science\nVR 1.0\n", "bib": "Scopus\nEXPORT DATE: today\n\n"}.get(kind, "")
    content = (start + "".join(map(EXPORTS[kind].format, range(3)))).replace("\n", "\r\n")
    path = write(tmp_path, f"a.{kind}" if is_named else "a.txt", content, "utf-8-sig")
    assert read(path) == [f"Loaf {i} Café bread rose by 5% today" for i in range(3)]
    assert read(path, columns=("title" if kind == "bib" else "ti",)) == ["Loaf 0", "Loaf 1", "Loaf 2"]


def test_a_broken_bibtex_entry_is_named(tmp_path):
    with pytest.raises(ValueError, match="line 2 .* not valid BibTeX"):
        read(write(tmp_path, "a.bib", "@book{a, title={One}}\n@book{b, title={Two\n@book{c, title={Three}}"))


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(
            {"baking": STORIES[:2], "sailing": STORIES[2:5], "other": STORIES[5:], "tags": ["a", "b"]}
        ),
        as_lines({"data": [{"text": text} for text in STORIES[i : i + 3]], "next": "abc"} for i in (0, 3)),
        as_lines([{"text": text} for text in STORIES[i : i + 3]] for i in (0, 3)),
        as_lines({"title": "Thread", "messages": [{"by": "a", "content": text}]} for text in STORIES),
        as_lines({"body": text, "replies": [{"text": text * 3}]} for text in STORIES),
        as_lines(
            {"text": [text.split()[0], {"type": "bold", "text": text.partition(" ")[2]}]} for text in STORIES
        ),
        as_lines(
            {"text": text[:30] + "…", "extended_tweet": {"full_text": text}} if i == 3 else {"text": text}
            for i, text in enumerate(STORIES)
        ),
    ],
    ids=["classes", "pages", "arrays", "turns", "replies", "runs", "long tweets"],
)
def test_nested_text_is_read_whole(tmp_path, content):
    assert read(write(tmp_path, "a.json", content)) == STORIES


@pytest.mark.parametrize("sizes", [(9, 9), (9, 9, 9), (3,) * 12, (9, 2, 5, 4, 3, 7, 1)])
def test_every_class_of_texts_is_read(tmp_path, sizes):
    classes = {
        name: [f"the text number {i} on {name}" for i in range(size)]
        for name, size in zip("abcdefghijkl", sizes, strict=False)
    }
    table = read_table(path := write(tmp_path, "a.json", json.dumps(classes)))
    assert read(path) == sum(classes.values(), [])
    assert table.groupby("key")["text"].agg(list).to_dict() == classes


def test_lists_of_texts_are_columns_if_named_so(tmp_path):
    others = [f"a short remark {i}" for i in range(6)]
    assert read(write(tmp_path, "a.json", json.dumps({"title": others, "story": STORIES}))) == STORIES
    path = write(tmp_path, "a.json", json.dumps({"before": others, "after": STORIES}))
    assert read(path, notes := []) == others + STORIES
    assert "--column" in notes[0]
    assert read(path, columns=("After",)) == STORIES


def test_numbered_keys_name_documents_of_paragraphs(tmp_path):
    path = write(tmp_path, "a.json", json.dumps({f"d{i}": [story, story] for i, story in enumerate(STORIES)}))
    assert read(path) == [f"{story} {story}" for story in STORIES]


def test_a_reference_needs_no_closing_tag_and_counts_its_title_once(tmp_path):
    assert (
        read(write(tmp_path, "a.ris", "TY  - JOUR\nTI  - Loaf\nT1  - Loaf\nN2  - Bread\n" * 2))
        == ["Loaf Bread"] * 2
    )


LONGER = [f"{story} and so it goes on and on " * 3 for story in STORIES]
TWEETS = [{"id": i, "text": story} for i, story in enumerate(STORIES)]


@pytest.mark.parametrize(
    "content",
    [
        as_lines(tweet | {"quoted_status": {"text": LONGER[tweet["id"]]}} for tweet in TWEETS),
        as_lines({"text": f"RT @ann: {tweet['text'][:25]}…", "retweeted_status": tweet} for tweet in TWEETS),
        json.dumps({"data": TWEETS, "includes": {"tweets": [{"id": 9, "text": text} for text in LONGER]}}),
        as_lines({"message": "The request was a success", "result": tweet} for tweet in TWEETS),
        "window.YTD.tweets.part0 = " + json.dumps([{"tweet": tweet} for tweet in TWEETS], indent=2),
    ],
    ids=["quotations", "retweets", "includes", "status", "archive"],
)
def test_a_tweet_is_its_own_whole_text(tmp_path, content):
    assert read(write(tmp_path, "tweets.js", content)) == STORIES


def test_a_reddit_post_is_its_title_and_any_text(tmp_path):
    posts = [{"title": "Bread", "selftext": STORIES[0]}, {"title": STORIES[1], "selftext": ""}]
    posts.append({"body": STORIES[2]})
    pd.DataFrame(posts * 9).to_csv(tmp_path / "a.csv")
    for path in (tmp_path / "a.csv", write(tmp_path, "a.jsonl", as_lines(posts * 9))):
        assert read(path) == [f"Bread {STORIES[0]}", *STORIES[1:3]] * 9


@pytest.mark.parametrize(
    "content",
    [
        "1. J Bak. 2020 Jan;3(1):1-9.\n\nLoaves\n\nLee K.\n\nBread rose\ntoday.\n\nPMID: 12 [Indexed]\n",
        "Scopus\nEXPORT DATE: 02 January 2024\n\nLee K.\nLoaves\n(2020) J Bak\n\nABSTRACT: Bread rose\n",
    ],
)
def test_references_for_print_are_not_read_line_by_line(tmp_path, content):
    with pytest.raises(ValueError, match="Export them again.*--format txt"):
        read(write(tmp_path, "a.txt", content))
