"""Delimiters, headers, the text column, and which rows count."""

import pandas as pd
import pytest

from gensim_rg.inputs.files.columns import frame_text_columns
from gensim_rg.inputs.files.options import FileOptions
from gensim_rg.inputs.files.reading import open_documents

from .samples import HEADER, ROWS, STORIES, as_csv, read, read_table, write

TEXTS = [f"the baker kneads the dough for loaf number {i} before dawn" for i in range(40)]
NUMBERED = list(enumerate(TEXTS))


@pytest.mark.parametrize(
    "content",
    [
        as_csv([*NUMBERED[:3], ["polarity", "tweet"], *NUMBERED[3:]]),
        as_csv([["Exported by", "someone"], ["Source", "a shop"], [], ["id", "Story"], *NUMBERED]),
        as_csv([["Details", ""], ["id", "Story"], *NUMBERED]),
        as_csv(
            [["id", "Story", "price"], ["", "", "$"], *([*row, 2] for row in NUMBERED), ["Total", "", 80]]
        ),
        as_csv(
            [["Q1", "Q2"], ["Age", "What did you see?"], ['{"ImportId":"a"}', '{"ImportId":"b"}'], *NUMBERED]
        ),
        as_csv([["", "0"], *NUMBERED]),
        "```csv\n" + as_csv([["id", "Story"], *NUMBERED]) + "```\n",
        "id, Story\n" + "".join(f'{i}, "{text}" \n' for i, text in NUMBERED),
        "A long title that says what the answers are about\n\nStory\n" + "\n".join(TEXTS),
        "# Exported: today\nStory\n" + "\n\n".join(TEXTS),
        "sep=,\nStory\n" + "\n".join(TEXTS),
    ],
    ids=lambda content: content[:12],
)
def test_what_surrounds_the_data_is_not_a_document(tmp_path, content):
    assert read(write(tmp_path, "a.csv", content)) == TEXTS


@pytest.mark.parametrize("has_header", [True, False])
@pytest.mark.parametrize("width", [1, 2])
@pytest.mark.parametrize("place", [2, 15])
def test_a_cell_that_reads_like_a_header_drops_no_row(tmp_path, has_header, width, place):
    texts = [*TEXTS[:place], "Comments", *TEXTS[place:]]
    rows = [("id", "Story")] * has_header + list(enumerate(texts))
    assert read(write(tmp_path, "a.csv", as_csv(row[-width:] for row in rows))) == texts


@pytest.mark.parametrize("first", [["7", "Fine"], ["sea", "Fine"]])
def test_a_short_first_text_is_not_a_header(tmp_path, first):
    rows = [first, *([first[0], text] for text in TEXTS)]
    assert read(write(tmp_path, "a.csv", as_csv(rows))) == ["Fine", *TEXTS]


@pytest.mark.parametrize("closing", ['a screen of 27"', "no closing quote"])
@pytest.mark.parametrize("start", [3, 2500])
def test_stray_quotes_in_a_tsv_merge_no_rows(tmp_path, start, closing):
    texts = [f"plain text of row {i}" for i in range(2600)]
    texts[start], texts[start + 9] = '"an opening quote only', closing
    assert read(write(tmp_path, "a.tsv", "".join(f"{i}\t{text}\n" for i, text in enumerate(texts)))) == texts


def test_a_quoted_tsv_cell_may_span_lines(tmp_path):
    rows = [(i, text.replace(" ", "\n", 2)) for i, text in NUMBERED]
    assert read(write(tmp_path, "a.tsv", as_csv(rows, delimiter="\t"))) == TEXTS


@pytest.mark.parametrize("mark", ["; ", ";", " | ", "|", ", "])
@pytest.mark.parametrize("header", ["", "review\n", "What did you think of it?\n"])
def test_a_mark_inside_every_text_does_not_split_one_column(tmp_path, mark, header):
    texts = [f"{text}{mark}and then he sells it" for text in TEXTS]
    assert read(write(tmp_path, "a.csv", header + "\n".join(texts)))[-len(texts) :] == texts


def test_a_short_part_before_the_mark_stays_in_a_named_column(tmp_path):
    texts = [f"Bakery|{text}" for text in TEXTS]
    assert read(write(tmp_path, "a.csv", "text\n" + "\n".join(texts))) == texts


def test_rows_without_text_count_and_padding_does_not(tmp_path):
    path = write(
        tmp_path, "a.csv", as_csv([["id", "answer"], [0, ""], [], *NUMBERED, [9, "n/a"], [8], ["", ""]])
    )
    assert read(path) == ["", *TEXTS, "n/a", ""]
    pd.Series([None, *TEXTS, None], name="answer").to_csv(path, index=False)
    assert read(path) == ["", *TEXTS, ""]
    assert read(write(tmp_path, "a.csv", "id,answer\n")) == []


def test_tables_hold_every_value_as_it_stands(tmp_path):
    rows = [["007", "NA", f" {text}\r\nsecond line ", "1.50", ""] for text in TEXTS]
    table = read_table(write(tmp_path, "a.csv", as_csv([["code", "land", "text", "code", ""], *rows])))
    assert list(table.columns) == ["code", "land", "text", "code (4)", "column 5"]
    assert table.to_numpy().tolist() == rows


def test_row_names_from_r_do_not_shift_the_header(tmp_path):
    path = write(
        tmp_path, "a.tsv", "Story\tkind\n" + "".join(f"{i + 1}\t{text}\tsea\n" for i, text in NUMBERED)
    )
    assert read(path, columns=("Story",)) == TEXTS


def test_batches_are_bounded_and_can_be_read_again(tmp_path):
    path = write(
        tmp_path, "a.csv", as_csv([["id", "text"], *((i, f"the text of row {i}") for i in range(25_000))])
    )
    with open_documents(path, FileOptions()) as rows:
        assert [len(batch) for batch in rows.texts()] == [len(frame) for frame in rows.tables()]
        assert 1 < len(list(rows.texts())) < 10
        assert list(pd.concat(rows.tables()).index) == list(range(25_000))
        assert (rows.text_indices, rows.source.paths) == ([1], [path])


REFERENCE = (
    "Lee K.{0}., Roy A., A study of the effects of yeast on dough, Journal of Baking, {0}, pp. 9-12, (2003); "
)
RIVALS = {
    "references": lambda i: "".join(REFERENCE.format(i + j) for j in range(8)),
    "addresses": lambda i: f"Department of Baking {i}, University of the North, Harbour Town, Norway; " * 3,
    "links": lambda i: f"https://example.org/stories/the-baker-kneads-the-dough-for-a-loaf-before-dawn/{i}",
    "hashes": lambda i: f"{i:x}a9fbe3c" * 16,
    "titles": lambda i: f"the baker of street {i}",
    "handles": lambda i: "bakerstreet" + "x" * (i % 7) + "y" * (i // 7),
}


@pytest.mark.parametrize("rival", RIVALS)
@pytest.mark.parametrize(
    "dress",
    [
        str,
        str.upper,
        "<p class='a'>{}</p>".format,
        lambda text: "面包师在黎明前揉好面团然后烤面包" + text[-15:-12],
    ],
)
def test_the_column_that_reads_as_prose_is_chosen(tmp_path, rival, dress):
    frame = pd.DataFrame({"A": map(RIVALS[rival], range(len(TEXTS))), "B": map(dress, TEXTS)})
    frame.to_csv(tmp_path / "a.csv", index=False)
    assert frame_text_columns(frame) == ["B"]
    assert read(tmp_path / "a.csv") == [text.strip() for text in frame["B"]]


def test_a_data_frames_columns_by_label_name_and_number():
    frame = pd.DataFrame(ROWS, columns=HEADER)
    assert frame_text_columns(frame, ("story", "2")) == ["Story", "Section"]
    assert frame_text_columns(pd.DataFrame(ROWS), (1,)) == [1]
    assert frame_text_columns(pd.DataFrame({0: [None, *STORIES], 1: range(7)})) == [0]


@pytest.mark.parametrize("row", ["{text}", "{id},{text}", "{id};{text}", "{text}|{id}"])
@pytest.mark.parametrize("span", [1, 9])
def test_a_stray_quote_and_later_inches_merge_no_rows(tmp_path, row, span):
    texts = [f"plain text of row {i} here" for i in range(40)]
    texts[5], texts[5 + span] = '"an opening quote only', 'a screen of 27"'
    lines = [row.format(id="id", text="text"), *(row.format(id=i, text=text) for i, text in enumerate(texts))]
    assert read(write(tmp_path, "a.csv", "\n".join(lines))) == texts


@pytest.mark.parametrize("width", [1, 2])
@pytest.mark.parametrize(
    "cells", [["two lines\nof text, truly"], ["one, two and three", "please call\nroom 27"]]
)
def test_quoted_cells_still_span_lines(tmp_path, width, cells):
    texts = [f"plain text of row {i} here" for i in range(40)] + cells
    rows = [row[-width:] for row in [("id", "text"), *enumerate(texts)]]
    assert read(write(tmp_path, "a.csv", as_csv(rows))) == [" ".join(text.split()) for text in texts]


def test_text_that_starts_far_down_is_found(tmp_path):
    rows = [(i, f"Name{i} Smith", "") for i in range(1100)] + [(i, "Bo Li", text) for i, text in NUMBERED]
    assert read(write(tmp_path, "a.csv", as_csv([("id", "name", "why"), *rows]))) == [""] * 1100 + TEXTS


def test_a_forms_questions_are_its_header(tmp_path):
    header = ["Which department do you work in?", "What could we do better in the coming year?"]
    rows = [(["Sales", "IT"][i % 2], text) for i, text in NUMBERED]
    assert read(write(tmp_path, "a.csv", as_csv([header, *rows]))) == TEXTS


def test_a_short_first_line_is_not_taken_for_a_header_in_silence(tmp_path):
    read(write(tmp_path, "a.csv", "\n".join(["Too dear", *TEXTS])), notes := [])
    assert notes == ["Took 'Too dear' for the header of the one column."]


QUESTIONS = [
    "What, if anything, could we do to make your next visit to one of our bakeries better?",
    "How was your last visit to one of our bakeries? Please give as much detail as you can.",
    "Please describe in your own words how your last visit to one of our bakeries went.",
    "Q12. Anything else that you would like to tell us about the bakery and its bread",
]


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("above", [[], [["Survey of the spring"], []]])
def test_a_long_question_heads_one_column(tmp_path, question, above):
    assert read(write(tmp_path, "a.csv", as_csv([*above, [question], ["Fine"], *zip(TEXTS)]))) == [
        "Fine",
        *TEXTS,
    ]


def test_a_question_among_questions_is_a_row_unless_named(tmp_path):
    texts = [f"{text}?" for text in TEXTS]
    assert read(path := write(tmp_path, "a.csv", "\n".join(texts)), notes := []) == texts
    assert "--column" in notes[0]
    assert read(path, columns=(texts[0],)) == texts[1:]


@pytest.mark.parametrize(("name", "header"), [("a.txt", ""), ("a.csv", ""), ("a.csv", "review\n")])
@pytest.mark.parametrize("line", ["{} bread, slow service", "{}, thanks, bye", "{} rolls; no tea"])
def test_short_lines_with_equally_many_marks_stay_whole(tmp_path, name, header, line):
    texts = list(map(line.format, ["good", "stale", "warm", "fresh", "dry", "sweet"]))
    assert read(write(tmp_path, name, header + "\n".join(texts))) == texts


@pytest.mark.parametrize(("name", "header"), [("a.txt", ""), ("a.csv", "review\n")])
def test_a_short_clause_before_a_bare_comma_is_no_label(tmp_path, name, header):
    texts = [
        f"{start},面包师在黎明前揉好面团然后开始烤面包" for start in ("很好", "不错", "一般", "太贵", "新鲜")
    ]
    assert read(write(tmp_path, name, header + "\n".join(texts))) == texts


def test_a_spaced_comma_under_names_needs_labels_or_an_option(tmp_path):
    lines = ["who, remark", *(f"{chr(97 + i % 26) * (2 + i // 26)}, {text}" for i, text in NUMBERED)]
    with pytest.raises(ValueError, match="punctuation.*--column.*--format txt"):
        read(path := write(tmp_path, "a.csv", "\n".join(lines)))
    assert read(path, columns=("remark",)) == TEXTS
    assert read(path, format="txt") == lines
    assert (
        read(write(tmp_path, "a.csv", "\n".join(["who, remark", *(f"Ann, {text}" for text in TEXTS)])))
        == TEXTS
    )


def test_a_first_text_that_asks_is_no_header_beside_its_id(tmp_path):
    texts = ["Is the bread any good at the bakery by the harbour?", *TEXTS]
    assert read(write(tmp_path, "a.csv", as_csv((f"doc{i}", text) for i, text in enumerate(texts)))) == texts


WHY = "Please tell us why you gave this score"


@pytest.mark.parametrize(
    ("top", "start"),
    [
        ([["Timestamp", WHY]], "2024/03/{i} 1:05:00 PM EST"),
        ([["When", WHY]], "{i} März 2024"),
        ([["Name", WHY]], "Ann {name}"),
        ([["StartDate", "Progress", "Q1", "Q2"], ["Start Date", "Progress", "Your age", WHY]], "{i},100,3"),
        ([["Respondent ID", WHY], ["", "Open-Ended Response"]], "{i}"),
    ],
    ids=["Google Forms", "dates", "names", "Qualtrics for Excel", "SurveyMonkey"],
)
def test_a_surveys_header_is_no_answer(tmp_path, top, start):
    rows = ([*start.format(i=i, name="e" * i).split(","), text] for i, text in NUMBERED)
    assert read(path := write(tmp_path, "a.csv", as_csv([*top, *rows]))) == TEXTS
    assert list(read_table(path)) == top[0]


@pytest.mark.parametrize(
    ("header", "first", "other"),
    [([], ["doc0"], ["doc1"]), ([], ["Speaker"], ["Speaker"]), ([[*"abc", "text"]], ["NA"] * 3, [1, 2, 3])],
)
def test_a_first_answer_is_no_header(tmp_path, header, first, other):
    rows = [*header, [*first, TEXTS[0]], *([*other, text] for text in TEXTS[1:])]
    assert read(write(tmp_path, "a.csv", as_csv(rows))) == TEXTS


@pytest.mark.parametrize("mark", [", ", "; ", " | "])
@pytest.mark.parametrize(
    ("header", "row"),
    [("who,remark\n", "Ann,{text}"), ("who,remark\n", 'p{i},"{text}"'), ("", "{i},sea,{text}")],
)
def test_a_spaced_table_named_txt(tmp_path, mark, header, row):
    content = header + "\n".join(row.format(i=i, text=text) for i, text in NUMBERED)
    assert read(write(tmp_path, "a.txt", content.replace(",", mark))) == TEXTS


@pytest.mark.parametrize("line", ["{0}, and so {0}, 1999", 'Ann said, "{0}"', "Yes, {0}"])
def test_regular_clauses_in_a_txt_stay_whole(tmp_path, line):
    lines = list(map(line.format, TEXTS))
    assert read(write(tmp_path, "a.txt", "\n".join(lines))) == lines


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
@pytest.mark.parametrize("mark", [",", ", ", ";"])
def test_unquoted_text_under_a_header_is_not_mixed_with_its_labels(tmp_path, name, mark):
    lines = ["kind,text", *(f"sea,{text}" + ",and more" * (i % 3) for i, text in NUMBERED)]
    with pytest.raises(ValueError, match="--format txt"):
        read(write(tmp_path, name, "\n".join(lines).replace(",", mark)))


@pytest.mark.parametrize("aside", ["replyContent", "user_description", "author.description"])
def test_a_longer_reply_or_profile_is_not_the_text(tmp_path, aside):
    longer = [f"{text} " * 9 for text in TEXTS]
    assert frame_text_columns(pd.DataFrame({"content": TEXTS, aside: longer})) == ["content"]
    assert frame_text_columns(pd.DataFrame({"question": TEXTS, aside: longer})) == [aside]
