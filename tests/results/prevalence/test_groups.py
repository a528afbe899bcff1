import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_rg import TopicWarning
from gensim_rg.results.prevalence.groups import MOST_GROUPS, group


def names(values, dtype=None, **options):
    """Each row's group, as text."""
    groups = group(pd.Series(values, dtype=dtype), **options)
    return [None if pd.isna(each) else str(each) for each in groups.labels[groups.codes]]


@pytest.mark.parametrize("dtype", [object, "string"])
@pytest.mark.parametrize(
    ("values", "order"),
    [
        (["10", "9", " 9 ", "9.0"], ["9", "10"]),
        (["4,5", "10", "0,5"], ["0.5", "4.5", "10.0"]),
        (["1,200", "900"], ["900", "1200"]),
        (["007", "7", "010"], ["007", "7", "010"]),
        (["wave 10", "Wave 2", "NA"], ["NA", "Wave 2", "wave 10"]),
        (["1", "5+", "2"], ["1", "2", "5+"]),
        (["1.2.10", "1.2.9"], ["1.2.9", "1.2.10"]),
        (["Marketing 2024", "Decor 2023"], ["Decor 2023", "Marketing 2024"]),
        (["北京", "上海"], ["上海", "北京"]),
    ],
)
def test_text_is_read_and_ordered_as_what_it_holds(values, order, dtype):
    assert list(map(str, group(pd.Series(values, dtype=dtype)).labels)) == order


def test_typed_values_keep_their_type_and_order():
    assert names([True, False, None]) == ["True", "False", None]
    assert names([Decimal("1.5"), 2, np.nan]) == ["1.5", "2.0", None]
    assert names([1.0, np.inf, 2.0]) == ["1", None, "2"]
    levels = pd.Categorical(["high", "low"], ["low", "mid", "high"])
    assert list(group(pd.Series(levels)).labels) == ["low", "high"]


def test_missing_values_are_the_last_group():
    groups = group(pd.Series(["5", "", None, "N/A", "1"]))
    assert groups.codes.tolist() == [1, 2, 2, 2, 0]
    assert groups.labels[:2].tolist() == [1, 5]
    with pytest.raises(ValueError, match="every value"):
        group(pd.Series(["", None]))


@pytest.mark.parametrize(
    "values",
    [
        ["2024-02-01", "2024-03-13"],
        ["2024/2/1 9:05", "2024/3/13 11:30 PM"],
        ["2024-02-01T00:30:00+05:00", "2024-03-13T23:30:00.123Z"],
        ["01/02/2024", "13/03/2024"],
        ["2/1/24 10:00", "3/13/24 1:00 PM"],
        ["01.02.2024", "13.03.2024"],
        ["1 Feb 2024", "March 13, 2024"],
        ["01-Feb-24", "13-Mar-24"],
        ["Thu Feb 01 20:19:24 +0000 2024", "Wed, 13 Mar 2024 23:00:00 -0800"],
        ["20240201", "20240313"],
        [dt.date(2024, 2, 1), dt.datetime(2024, 3, 13, 8)],
        pd.to_datetime(["2024-02-01 00:30", "2024-03-13 23:30"]).tz_localize("Asia/Tokyo"),
    ],
)
def test_dates_as_people_write_them(values):
    assert names(values, bins="day") == ["2024-02-01", "2024-03-13"]


def test_an_ambiguous_date_is_never_guessed():
    values = ["01/02/2024", "03/04/2024 10:30", ""]
    with pytest.raises(ValueError, match="'01/02/2024'.*%d/%m/%Y or %m/%d/%Y"):
        names(values)
    assert names(values, bins="month", date_format="%d/%m/%Y") == ["2024-02", "2024-04", None]
    assert names(values, bins="month", date_format="%m/%d/%Y") == ["2024-01", "2024-03", None]
    for wrong in ("%Y-%m-%d", "%d/%m/%y"):
        with pytest.raises(ValueError, match="does not fit"):
            names(values, date_format=wrong)
    with pytest.raises(ValueError, match="mixes dates"):
        names(["13/02/2024", "02/13/2024"])


@pytest.mark.parametrize("good", [pd.date_range("2024-01-01", periods=50).astype(str), map(str, range(50))])
def test_a_stray_value_is_missing_and_named(good):
    with pytest.warns(TopicWarning, match="'soon'"):
        assert names([*good, "soon"])[-1] is None


@pytest.mark.parametrize(
    ("step", "periods", "kind"),
    [("min", 600, "hour"), ("h", 600, "day"), ("6h", 600, "week"), ("D", 700, "month"), ("W", 900, "year")],
)
def test_periods_suit_the_span(step, periods, kind):
    assert group(pd.Series(pd.date_range("2000-01-01", periods=periods, freq=step))).kind == kind


def test_months_stay_months():
    assert names(["2024-01", "2024-02", None]) == ["2024-01", "2024-02", None]
    assert names(pd.period_range("2024Q1", periods=2, freq="Q")) == ["2024Q1", "2024Q2"]


def test_many_numbers_fall_into_ranges_but_years_do_not():
    assert names(range(101), bins=2)[49:51] == ["[0, 50)", "[50, 100]"]
    assert names([0, 18, 99], bins=[0, 18, 99]) == ["[0, 18)", "[18, 99]", "[18, 99]"]
    assert len(set(names(np.random.default_rng(0).lognormal(size=500)))) == 8
    assert len(set(names(range(1980, 2025)))) == 45


@given(st.lists(st.integers(-(10**9), 10**9), min_size=30, unique=True), st.sampled_from([1, 0.01, 1e-7]))
def test_each_number_lies_in_its_range(numbers, unit):
    values = np.array(numbers) * unit
    groups = group(pd.Series(values), 5)
    assert all(value in own for value, own in zip(values, groups.labels[groups.codes], strict=True))


@pytest.mark.parametrize(
    ("values", "bins", "message"),
    [
        (["a", "b"], "month", "numbers and dates"),
        ([1, 2], "month", "rising edges"),
        ([1, 20], [0, 10], "span"),
        (["2024-01-01"], 4, "one of hour"),
        ([f"id{i}" for i in range(MOST_GROUPS + 1)], None, "limit"),
    ],
)
def test_groups_that_cannot_be_made(values, bins, message):
    with pytest.raises(ValueError, match=message):
        names(values, bins=bins)


def test_labels_that_would_be_one_number_stay_apart():
    assert list(group(pd.Series(["2.10", "2.1", "2.9", "2.11"])).labels) == ["2.1", "2.9", "2.10", "2.11"]
    assert list(group(pd.Series(["5", "5.0", "+5", "4.5"])).labels) == [4.5, 5]
    assert group(pd.Series([f"{cents / 100}" for cents in range(100, 300)] + ["2.50"])).kind == "range"
