import unicodedata
from itertools import pairwise, product
from unittest.mock import patch

import ftfy.bad_codecs  # noqa: F401 (registers the sloppy encodings)
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_rg.inputs.text import word_reader
from gensim_rg.inputs.text.words import ModelWords, plain_words, tokenize


def words_of(text, words_in=plain_words):
    return [word for token in text.split() for word in words_in(token)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hello, WORLD! A well-known mp3 (1999).", "hello world well known mp3"),
        ("हिन्दी भाषा की किताबें।", "हिन्दी भाषा की किताबें"),
        ("தமிழ் மொழி, বাংলা ভাষা", "தமிழ் மொழி বাংলা ভাষা"),
        ("می\u200cخواهم كتـــاب، العَرَبِيَّة", "می\u200cخواهم كتاب العَرَبِيَّة"),
        ('צה"ל "שלום"', 'צה"ל שלום'),
        ("«Ёлка» м’ясо м'ясо", "ёлка м'ясо м'ясо"),
        ("ΟΔΟΣ οδός Straße İstanbul", "οδος οδός straße istanbul"),
        ("l'homme col·legi Việt", "homme col·legi việt"),
        ("한국어 물 水 東京", "한국어 물 水 東京"),
        ("ﬁnal ＡＢＣ hy\u00adphen Java™ ❤️love zero\u200bwidth", "final abc hyphen java love zero width"),
        ("see (https://example.org/a-page) \x1b[31mred\x1b[0m", "see red"),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_words_in_many_scripts(text, expected, form):
    assert words_of(unicodedata.normalize(form, text)) == unicodedata.normalize("NFC", expected).split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            '<div class="entry"><p style="color: red">Fresh</p><p>bread&nbsp;rolls</p></div>',
            "fresh bread rolls",
        ),
        ("<style>p {font: Arial}</style>keel<br>mast<script>var x = y</script><!-- note -->", "keel mast"),
        ("&lt;p&gt;caf&eacute; &amp;amp; tea&lt;/p&gt; law&regulation", "café tea law regulation"),
        ("if low<high then stop, as List<String> does", "if low high then stop as list string does"),
        ("<b>bold</b> while low<high holds", "bold while low high holds"),
        ("RT @bob_1: #Sailing with @josé (u/ann), mail ann@example.org", "sailing with mail"),
        ("see pic.twitter.com/Ab3x [the map](http://a.org/b) now", "see the map now"),
        ("天气https://a.org/b，很好 @小明：足球", "天气 很好 足球"),
        (r"[quote=ann]tide[/quote] \textbf{moon} \cite{smith2020}", "tide moon"),
        ("C++ and C# won't do; she won", "c++ and c# not do she won"),
        ("<p>lone \ud800 half</p> " + "x" * 100, "lone half"),
    ],
)
def test_markup_links_and_handles_are_not_words(text, expected):
    assert tokenize(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "some_words"),
    [
        ("今日は東京で雨が降りました。ニュースを見ます。", "東京 雨 ニュース"),
        ("中国政府今天发布了新的经济政策", "中国 政府 经济 政策"),
        ("ฉันชอบกินข้าวกับปลา", "ชอบ ข้าว ปลา"),
    ],
)
def test_unspaced_scripts_are_segmented(text, some_words):
    assert set(some_words.split()) <= set(tokenize(text))


@given(st.lists(st.text("abÉe\u0301कि1 ,-", max_size=30)))
def test_reading_with_a_cache_equals_splitting_every_token(lines):
    with patch.multiple(word_reader, _TOKENS_PER_CHUNK=4, _REMEMBERED_CHARACTERS=20):
        reader = word_reader.WordReader(plain_words)
        parts = list(reader.read(map(str.split, lines)))
    rows = [part.ids[start:stop] for part in parts for start, stop in pairwise(part.bounds)]
    assert [[reader.words[i] for i in row] for row in rows] == list(map(words_of, lines))


def test_tokens_are_matched_to_a_models_own_spelling():
    model_words = ModelWords(
        ["Apple", "apple", "NASA", "new_york", "e-mail", "cafe", "u.s.", "don", "a", "42"]
    )
    text = 'Apple, apple Nasa "New_York" e-mail. Café U.S. don\'t a 42 unknown ...'
    assert " ".join(words_of(text, model_words)) == "Apple apple NASA new_york e-mail cafe u.s. don a 42"


@pytest.mark.parametrize(
    "text",
    [
        "good_x000D_ bread",
        r"good.\nbread",
        r"good\r\nbread",
        r"good\nbread",
        r"good\\n\tbread",
        r"good\nBread\u2026",
        "__label__food good bread",
        "@ann@mastodon.social good @bo.li.bsky.social bread bbc.co.uk/food",
    ],
)
def test_what_exports_leave_behind_is_no_word(text):
    assert tokenize(text) == ["good", "bread"]


def test_latex_letters_are_not_escapes():
    assert tokenize(r"$h\nu \rho \theta$") == ["nu", "rho", "theta"]
    assert tokenize(r"\newcommand $a \rightarrow b$") == ["newcommand", "rightarrow"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *product(["the café won’t open", "Grüße aus München"], ["latin-1", "cp1252", "mac-roman"]),
        *product(
            ["Русский хлеб и соль", "he said “the café won’t open”"], ["sloppy-cp1252", "sloppy-cp1251"]
        ),
    ],
)
def test_mojibake_is_decoded(text, encoding):
    assert tokenize(text.encode().decode(encoding)) == tokenize(text)


@pytest.mark.parametrize("text", ["«\xa0l’été\xa0» à São Tomé…", "„groß“ IRMÃ É", "Сёла Рёбра", "√2 naïve"])
def test_sound_text_is_not_taken_for_mojibake(text):
    assert tokenize(text) == words_of(text)


def test_a_backslash_that_is_no_escape_costs_no_letter():
    assert tokenize(r"a second\team for\new \bread") == ["second", "team", "for", "new", "bread"]
