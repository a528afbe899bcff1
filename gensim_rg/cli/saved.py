"""`gensim-rg label` and `gensim-rg show`: using a saved result."""

import io
import sys
from pathlib import Path
from typing import Any

import gensim_rg as rg

from ..results.suggestion import Suggestion
from ..results.summary import format_notes
from .console import collected_notes, print_lines, print_notes, print_outcome
from .options import OutputOptions
from .outputs import as_wanted, check_wanted, side_files, write_wanted
from .pipes import rereadable


def run_label(result: Path, source: str, wanted: OutputOptions, file_options: dict[str, Any]) -> None:
    from .groups import as_lines, groupings_in

    check_wanted(wanted, [result, Path(source), *side_files(file_options)])
    with collected_notes() as notes, rereadable(source) as path:
        suggestion = as_wanted(rg.load(result), wanted).applied_to(path, **file_options)
        groupings = groupings_in(suggestion._own_rows().origin, wanted)
        notes += format_notes(suggestion)
        if wanted.labels:
            write_wanted(suggestion, wanted, notes)
        elif not groupings:
            notes.append(_print_labels(suggestion))
        for values, period in groupings:
            print_lines(as_lines(suggestion.prevalence(values, bins=period)))
    print_notes(suggestion, notes)


def run_show(result: Path, wanted: OutputOptions) -> None:
    check_wanted(wanted, [result])
    with collected_notes() as notes:
        suggestion = as_wanted(rg.load(result), wanted)
        write_wanted(suggestion, wanted, notes)
    print_outcome(suggestion, notes, wanted)


def _print_labels(suggestion: Suggestion) -> str:
    from ..results.labelled.delimited import print_delimited
    from ..results.labelled.table import LabelledTable

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    table = LabelledTable(suggestion._cut(None), suggestion.names(), suggestion._own_rows())
    return str(table.written(print_delimited(table, sys.stdout)))
