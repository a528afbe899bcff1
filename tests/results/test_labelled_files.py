import csv
import datetime as dt
import json
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from python_calamine import CalamineWorkbook

import gensim_rg as rg
from gensim_rg.results.labelled import table, workbook

from ..inputs.prose import prose

FORMATS = ["csv", "tsv", "xlsx", "parquet"]
AWKWARD = [
    "007",
    "1e5",
    "NA",
    "1.50",
    " a ",
    'a,"b"\r\nc\td',
    "учёный 😀",
    "-5",
    "+44 (20) 7946",
    "@ann hi (again)",
]
AWKWARD += [
    "- fine",
    "12345678901234567890",
    "http://example.org",
    "<r>a&b</r>",
    "_x0041_",
    "bell\a",
    "{=A1}",
    "",
]
FORMULAS = ["=1+1", '=HYPERLINK("x","y")', "@SUM(1)", "-2+3+cmd|' /C calc'!A0", " =A1", "+SUM(A1:A2)"]


@pytest.fixture(scope="module")
def result():
    return rg.suggest(corpus=prose(), start_topics=10).renamed(["Ä", "B", "C"])


def read(path):
    if path.suffix == ".xlsx":
        book = CalamineWorkbook.from_path(path)
        return [row for name in book.sheet_names for row in book.get_sheet_by_name(name).to_python()]
    if path.suffix == ".parquet":
        columns = pq.read_table(path).to_pydict()
        return [list(columns), *map(list, zip(*columns.values(), strict=True))]
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream, delimiter="," if path.suffix == ".csv" else "\t"))


def columns_of(path):
    return {name: cells for name, *cells in zip(*read(path), strict=True)}


def written(result, path, **columns):
    size = len(next(iter(columns.values())))
    frame = pd.DataFrame({"text": prose(size), **{k: pd.Series(v, dtype=object) for k, v in columns.items()}})
    return result.applied_to(frame, columns="text").save_labels(path)


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_row_and_value_of_a_csv_file_is_kept(result, suffix, tmp_path, monkeypatch):
    monkeypatch.setattr(table, "_BATCH_ROWS", 4)
    texts = ["", "the of", *prose(len(AWKWARD) - 2)]
    pd.DataFrame({"code": AWKWARD, "review": texts}).to_csv(tmp_path / "in.csv", index=False)
    applied = result.applied_to(tmp_path / "in.csv")
    account = applied.save_labels(path := tmp_path / f"out.{suffix}")
    found = columns_of(path)
    assert list(found) == ["code", "review", "topic", "name", "probability"]
    assert (found["code"], found["review"]) == (AWKWARD, texts)
    assert list(map(int, found["topic"])) == [-1, -1, *applied.labels()[2:]]
    assert found["name"] == ["(unassigned)"] * 2 + ["ÄBC"[topic] for topic in applied.labels()[2:]]
    assert not any(found["probability"][:2])
    assert list(map(float, found["probability"][2:])) == pytest.approx(
        applied.document_topics()[2:].max(1), abs=1e-4
    )
    assert str(account) == "Labelled 16 of 18 rows; 2 had no word to judge by."


def test_no_cell_runs_as_a_formula(result, tmp_path):
    written(result, tmp_path / "a.xlsx", **{"=A2": FORMULAS})
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active["B"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in ["=A2", *FORMULAS]]
    account = written(result, tmp_path / "a.csv", **{"=A2": FORMULAS})
    assert columns_of(tmp_path / "a.csv")["'=A2"] == [f"'{text}" for text in FORMULAS]
    assert "apostrophe before 7 cell" in str(account)


def test_a_csv_files_plain_numbers_are_numbers_in_excel(result, tmp_path):
    given = {"stars": ["5", "", "-0.5"], "zip": ["10", "007", "3"], "price": ["1.5", "1.50", "2"]}
    pd.DataFrame({"review": prose(3), **given}).to_csv(tmp_path / "in.csv", index=False)
    result.applied_to(tmp_path / "in.csv").save_labels(tmp_path / "a.xlsx")
    found = columns_of(tmp_path / "a.xlsx")
    assert {name: found[name] for name in given} == given | {"stars": [5, "", -0.5]}


def test_excel_keeps_types_and_takes_as_text_what_it_would_change(result, tmp_path):
    kept = [True, 3, 2.5, "5", dt.date(2024, 2, 29), dt.datetime(2024, 1, 2, 3, 4, 5), dt.time(6, 7)]
    as_text = [
        2**60,
        float("inf"),
        dt.date(1850, 1, 1),
        dt.datetime(2024, 1, 2, tzinfo=dt.UTC),
        Decimal("0.1" + "2" * 20),
    ]
    written(result, tmp_path / "a.xlsx", value=[*kept, *as_text, ["é", 1], pd.NaT])
    assert columns_of(tmp_path / "a.xlsx")["value"] == [*kept, *map(str, as_text), '["é", 1]', ""]


def test_what_exceeds_a_cell_or_a_sheet_goes_on_in_another(result, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 3)
    values = ["short", "a" * 70_000, "😀" * 20_000]
    account = written(result, tmp_path / "a.xlsx", long=values)
    header, first, second, header_again, third = read(tmp_path / "a.xlsx")
    assert header == header_again and header[5:] == ["long (part 2)", "long (part 3)"]
    assert [row[1] + row[5] + row[6] for row in (first, second, third)] == values
    assert len(third[1].encode("utf-16-le")) <= 2 * 32_767
    assert "2 sheets" in str(account) and "'long' goes on" in str(account)


def test_parquet_keeps_its_types(result, tmp_path):
    source = pa.table(
        {
            "review": prose(3),
            "id": [2**60 + 1, None, 3],
            "when": pa.array([0, 1, None], pa.timestamp("us", "Europe/Oslo")),
            "tags": [["a"], [], None],
            "price": [Decimal("1.50"), None, Decimal("20.00")],
            "ok": [True, None, False],
            "shop": pa.array(["a", "b", "a"]).dictionary_encode(),
        }
    )
    pq.write_table(source, tmp_path / "in.parquet")
    for suffix in FORMATS:
        result.applied_to(tmp_path / "in.parquet").save_labels(tmp_path / f"a.{suffix}")
    assert (
        pq.read_table(tmp_path / "a.parquet", columns=source.column_names).to_pydict() == source.to_pydict()
    )
    assert columns_of(tmp_path / "a.csv")["id"] == [str(2**60 + 1), "", "3"]
    assert list(map(json.loads, columns_of(tmp_path / "a.csv")["tags"][:2])) == [["a"], []]


@pytest.mark.parametrize("batch_rows", [1, 3])
def test_a_parquet_column_takes_a_type_that_holds_every_value(result, tmp_path, monkeypatch, batch_rows):
    monkeypatch.setattr(table, "_BATCH_ROWS", batch_rows)
    noon = dt.datetime(2024, 1, 1, 12)
    cases = {
        "late": ([None, None, 3], [None, None, 3]),
        "numbers": ([1, 2, 2.5], [1.0, 2.0, 2.5]),
        "mixed": ([1, True, "007"], ["1", "True", "007"]),
        "long": ([2**60 + 1, 0.5, None], [str(2**60 + 1), "0.5", None]),
        "huge": ([2**70, 1, 1], [str(2**70), "1", "1"]),
        "dates": ([noon.date(), noon, None], [noon.replace(hour=0), noon, None]),
        "records": ([{}, {}, None], ["{}", "{}", None]),
        "broken": (["\udc80", "a", None], ["\\udc80", "a", None]),
    }
    written(result, tmp_path / "a.parquet", **{name: given for name, (given, _) in cases.items()})
    found = columns_of(tmp_path / "a.parquet")
    assert {name: found[name] for name in cases} == {name: wanted for name, (_, wanted) in cases.items()}


def test_the_users_own_columns_and_index_stay(result, tmp_path):
    frame = pd.DataFrame({"text": prose(2), "Topic": "mine", "name": "Ann", "topic_name": "x"}, ["r1", "r2"])
    account = result.applied_to(frame.rename_axis("id")).save_labels(tmp_path / "a.csv", num_topics=1)
    header, first, _ = read(tmp_path / "a.csv")
    assert header == ["id", *frame, "topic_number", "topic_name_2", "probability"]
    assert first[:6] == ["r1", prose(1)[0], "mine", "Ann", "x", "0"]
    assert "the new one is 'topic_number'" in str(account)


def test_a_failure_leaves_the_old_file_and_the_input_is_never_replaced(result, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_COLUMNS", 4)
    pd.DataFrame({"review": prose(3)}).to_csv(source := tmp_path / "in.csv", index=False)
    applied = result.applied_to(source)
    (target := tmp_path / "out.xlsx").write_text("old")
    with pytest.raises(ValueError, match="already uses"):
        applied.save_labels(source)
    with pytest.raises(ValueError, match=r"\.csv, \.tsv"):
        applied.save_labels(tmp_path / "out.xls")
    with pytest.raises(ValueError, match="4 columns, not 5"):
        written(result, target, other=[1])
    source.write_text("review\nyeast\n")
    with pytest.raises(ValueError, match="has changed"):
        applied.save_labels(target)
    assert target.read_text() == "old" and sorted(tmp_path.iterdir()) == [source, target]


@pytest.mark.parametrize("documents", [[], [["yeast"], ["keel"] * 600_000]])
def test_tokens_that_end_with_a_full_chunk_gain_no_row(result, documents, tmp_path):
    result.applied_to(documents).save_labels(tmp_path / "a.parquet")
    assert len(read(tmp_path / "a.parquet")) == 1 + len(documents)


def test_calculations_are_marked_in_csv_and_lookalikes_are_not(result, tmp_path):
    active = ["+1+1", "-2+3", "+A1", "-$B$2 & C3", "+SUM (1)", "-(1+2)*3", "+1-555-0100"]
    plain = ["-5", "-1e-05", "-5%", "+44 20 7946", "+1 (555) 0100", "- well-made", "@ann1", "@ann (hi)", "-"]
    plain.append("-" + "1+" * 50_000)
    frame = pd.DataFrame({"text": "yeast", "note": active + plain})
    result.applied_to(frame, columns="text").save_labels(tmp_path / "a.csv")
    assert list(pd.read_csv(tmp_path / "a.csv").note) == [f"'{each}" for each in active] + plain


def test_values_of_rarer_types_read_as_they_did(result, tmp_path):
    columns = {
        "month": pd.period_range("2020-01", periods=2, freq="M"),
        "band": pd.cut([1, 3], [0, 2, 4]),
        "time": [pd.Timestamp("2020-01-01 01:00+05:00"), pd.Timestamp("2020-01-01 01:00")],
        "score": pd.Series([0.1, None], dtype="float32"),
    }
    applied = result.applied_to(pd.DataFrame({"text": "yeast"} | columns), columns="text")
    applied.save_labels(tmp_path / "a.parquet")
    applied.save_labels(tmp_path / "a.csv")
    for found in (pd.read_parquet(tmp_path / "a.parquet"), pd.read_csv(tmp_path / "a.csv")):
        for name in ("month", "band", "time"):
            assert list(found[name]) == list(map(str, columns[name]))
    assert list(pd.read_csv(tmp_path / "a.csv", dtype=str).score.fillna("")) == ["0.1", ""]
