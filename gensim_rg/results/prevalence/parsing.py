"""Numbers and dates among values that a file gave as text."""

import re

import pandas as pd

from ...runtime.warning import warn

_MOSTLY = 0.9
_FEW_VALUES, _MOST_VERSIONS = 24, 100
_PLACEHOLDERS = ("na", "n/a", "#n/a", "nan", "nat", "null", "none", "-", ".", "?")
_YEAR_FIRST = r"[12]\d{3}([-/.]\d\d?[-/.]\d\d?([T ].*)?|[-/](0[1-9]|1[0-2]))"
_YEAR_LAST = r"^(?!\d\.\d\d?\.\d\d$|\d\d\.\d\.\d\d$)(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?:,?( .*))?$"
_COMPACT = r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d"
_MONTH = r"(?i)(?<![a-z])(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_ZONE = re.compile(r"(:\d\d(?:\.\d+)?(?: ?[AaPp][Mm])?) ?(?:Z|[+-]\d\d(?::?\d\d)?|(?![AP]M)[A-Z]{3,4})\b")


def parsed(values: pd.Series, date_format: str | None, name: str) -> pd.Series:
    """The values as numbers or dates if that is what they are, and else as text. Blanks are missing."""
    try:
        codes, distinct = pd.factorize(values)
    except TypeError:
        raise TypeError(f"{name} holds lists or the like. Give one plain value for each row.") from None
    texts = pd.Series([str(each).strip() for each in distinct], dtype=object)
    texts = texts.where(texts != "")
    stated = texts[texts.notna() & ~texts.str.lower().isin(_PLACEHOLDERS)]
    occurrences = pd.Series(codes).value_counts()[stated.index]
    for kind in ("dates", "numbers") if len(stated) else ():
        found = _numbers(stated) if kind == "numbers" else _dates(stated, date_format, name)
        found = found.reindex(stated.index)
        unread = found.isna()
        is_rating = kind == "numbers" and len(stated) <= _FEW_VALUES  # "5+" is then a group of its own
        if occurrences[unread].sum() <= (0 if is_rating else 1 - _MOSTLY) * occurrences.sum():
            if unread.any():
                warn(
                    f"{occurrences[unread].sum():,} values of {name}, such as {stated[unread].iloc[0]!r}, "
                    f"are not {kind}, and count as missing."
                )
            return found.reindex(codes).reset_index(drop=True)
        if date_format is not None:
            raise ValueError(f"{stated[unread].iloc[0]!r} in {name} does not fit the format {date_format!r}.")
    return texts.reindex(codes).reset_index(drop=True)


def _numbers(texts: pd.Series) -> pd.Series:
    if texts.str.match(r"0\d").any():  # codes, such as 007
        return pd.Series(dtype=float)
    if texts.str.fullmatch(r"-?\d+,(\d\d?|\d{4,})").any():
        texts = texts.str.replace(",", ".")
    else:
        texts = texts.mask(texts.str.fullmatch(r"-?\d{1,3}(,\d{3})+(\.\d+)?"), texts.str.replace(",", ""))
    numbers = pd.to_numeric(texts, errors="coerce", dtype_backend="numpy_nullable")
    # Different labels must stay different groups: versions 2.1 and 2.10, or 12E3 and 120E2.
    spellings = texts[numbers.notna()].str.lstrip("+").str.replace(r"\.0*$", "", regex=True)
    return numbers if spellings.nunique() == numbers.nunique() or _are_amounts(numbers) else numbers[:0]


def _are_amounts(numbers: pd.Series) -> bool:
    """Versions are few, and ids are whole. Among many fractions, 2.5 and 2.50 are one amount."""
    return bool(numbers.nunique() > _MOST_VERSIONS and (numbers.dropna() % 1 != 0).any())


def _dates(texts: pd.Series, date_format: str | None, name: str) -> pd.Series:
    """Times stay as they were written, whatever their zone, unless `date_format` reads it."""
    if date_format is not None:
        if "%H" not in date_format and "%I" not in date_format:
            texts = texts.str.replace(r",?[ T]\d\d?:\d\d.*", "", regex=True)
        return pd.to_datetime(texts, format=date_format, errors="coerce", utc=True).dt.tz_localize(None)
    if texts.str.fullmatch(_COMPACT).all():
        return pd.to_datetime(texts, format="%Y%m%d", errors="coerce")
    texts = texts[texts.str.len().between(6, 40) & ~texts.str.fullmatch(r"-?\d*[.,]?\d*")]
    texts = texts.str.replace(_ZONE, r"\1", regex=True)
    has_month = texts.map(re.compile(_MONTH).search).notna() & texts.str.contains(r"\d{4}|\d-\w{3}-\d\d")
    clear = texts[texts.str.fullmatch(_YEAR_FIRST) | has_month]
    texts = pd.concat([clear, _year_first(texts, name)])
    dates = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True)
    others = pd.to_datetime(texts[dates.isna()], format="mixed", errors="coerce", utc=True)
    return dates.fillna(others.dt.as_unit(dates.dt.unit)).dt.tz_localize(None)


def _year_first(texts: pd.Series, name: str) -> pd.Series:
    """Dates such as 13/02/2024, rewritten. Only a day past the 12th tells the order."""
    parts = texts.str.extract(_YEAR_LAST).dropna(subset=0)
    first, second = parts[0].astype(int), parts[1].astype(int)
    is_day_first, is_month_first = (first > 12).any(), (second > 12).any()
    if is_day_first and is_month_first:
        examples = (texts[(part > 12).idxmax()] for part in (first, second))
        raise ValueError(
            "{} mixes dates such as {!r} and {!r}. Write all in one order.".format(name, *examples)
        )
    if not (is_day_first or is_month_first) and (first != second).any():
        example = texts[(first != second).idxmax()]
        year = "%Y" if len(parts[2].iloc[0]) == 4 else "%y"
        mark = example.lstrip("0123456789")[0]
        raise ValueError(
            f"Dates in {name} such as {example!r} can be read day first or month first. Give the date "
            f"format, {mark.join(['%d', '%m', year])} or {mark.join(['%m', '%d', year])}, "
            "or write them as 2024-12-31."
        )
    years = parts[2].map(lambda year: year if len(year) == 4 else ("20" if year < "69" else "19") + year)
    day, month = (parts[0], parts[1]) if is_day_first else (parts[1], parts[0])
    return years.astype(object) + "-" + month + "-" + day + parts[3].where(parts[3].notna(), "")
