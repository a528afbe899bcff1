"""--by: the columns that topics are compared across, and the tables of shares in print."""

import json
from contextlib import suppress
from typing import Any

import pandas as pd

from ..inputs.documents import CorpusOptions
from ..inputs.origin import Origin
from ..inputs.rows import Rows
from ..inputs.spool import Spool
from ..results.prevalence.groups import group
from ..results.prevalence.parsing import parsed
from ..results.prevalence.values import values_by_row
from .options import OutputOptions

_LINE_WIDTH, _LONGEST_LABEL, _MOST_GROUPS = 110, 30, 60
Grouping = tuple[pd.Series, str | None]  # a column's values, and the period if they are dates


def read_groupings(source: str, corpus_options: dict[str, Any], wanted: OutputOptions) -> list[Grouping]:
    """Done before the work, so that a column which cannot be grouped is refused at once."""
    reading = {name: value for name, value in corpus_options.items() if not name.startswith("embedding")}
    return groupings_in(CorpusOptions.from_keywords(reading).open(source).origin, wanted)


def groupings_in(origin: Origin, wanted: OutputOptions) -> list[Grouping]:
    groupings = []
    for name in dict.fromkeys(wanted.by):
        values = values_by_row(name, Rows(Spool(), 0, None, 0, origin))
        try:
            groupings.append(_checked(values, wanted))
        except ValueError as error:
            raise ValueError(f"--by {name}: {error}".replace("the date format", "--date-format")) from None
    if (wanted.period or wanted.date_format) and not any(values.dtype.kind == "M" for values, _ in groupings):
        fitting = f" in the format {wanted.date_format!r}" if wanted.date_format else ""
        raise ValueError(
            f"--period and --date-format need a --by column of dates, and none holds any{fitting}."
        )
    return groupings


def _checked(values: pd.Series, wanted: OutputOptions) -> Grouping:
    name = values.name
    if wanted.date_format:
        with suppress(ValueError):  # the format is not meant for a rating
            values = parsed(values, wanted.date_format, "it")
    if values.dtype.kind == "O":
        values = parsed(values, None, "it")
    period = wanted.period if values.dtype.kind == "M" else None
    group(values, period)
    return values.rename(name), period


def as_records(table: pd.DataFrame) -> Any:
    """JSON values, with periods and ranges as text."""
    if table.attrs["kind"] != "number":
        table = table.assign(group=[None if pd.isna(each) else str(each) for each in table["group"]])
    return json.loads(table.to_json(orient="records"))


def as_lines(table: pd.DataFrame) -> list[str]:
    """A line for each topic, and a column for each group."""
    size = table["topic"].nunique()
    first = table[::size]
    if len(first) > _MOST_GROUPS:
        return [
            "",
            f"{table.attrs['by']} has {len(first):,} groups, too many to print.",
        ]
    topics = [f"{topic:3}  {name[:_LONGEST_LABEL]}" for topic, name in enumerate(table["name"][:size])]
    groups = ["(missing)" if pd.isna(each) else str(each)[:_LONGEST_LABEL] for each in first["group"]]
    shares = ["" if pd.isna(share) else f"{share:.0%}" for share in table["share"]]
    cells = [*(shares[topic::size] for topic in range(size)), [f"{count:,}" for count in first["documents"]]]
    text = pd.DataFrame(cells, [*topics, "     documents"], groups).to_string(line_width=_LINE_WIDTH)
    return [
        "",
        f"Shares by {table.attrs['by']}:",
        *text.split("\n"),
    ]
