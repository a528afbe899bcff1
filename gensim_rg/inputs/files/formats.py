"""Which format a file has, from its content and its name."""

import re

from .delimited import looks_like_table
from .options import FORMATS
from .records import ARCHIVE_PREFIX, is_json
from .source import Source, suffix_of

_BY_SUFFIX = {
    **{name: name for name in FORMATS if name not in ("txt", "dtm")},
    **{"tab": "tsv", "ndjson": "jsonl", "xlsm": "xlsx", "xlsb": "xlsx", "pq": "parquet", "mtx": "mm"},
    **{"nbib": "pubmed", "ciw": "wos", "enw": "endnote", "bib": "bibtex", "lda-c": "ldac"},
}
_BY_FIRST_BYTES = {b"PK\x03\x04": "xlsx", b"\xd0\xcf\x11\xe0": "xls", b"PAR1\x15": "parquet"}
_BY_START = {  # of the filled lines, with single spaces
    "json": ARCHIVE_PREFIX,
    "mm": r"%%MatrixMarket",
    "pubmed": r"PMID- ?\d+\n[A-Z]{2,4} ?- ",
    "ris": r"(.*\n){0,10}TY - \w+\n[A-Z][A-Z0-9] -",
    "wos": r"(FN .*\nVR .*\n)?PT [A-Z]\n[A-Z][A-Z0-9] ",
    "endnote": r"%0 [A-Z].*\n%[A-Z] ",
    "bibtex": r"(%.*\n)*(.*\n){0,10}@[A-Za-z]+ ?\{[^,{}\n]*,\s*[\w-]+\s*=",
    "uci": r"(\d+\n){3}\d+ \d+ \d",
    "ldac": r"(0\n)*\d+( \d+:\d[\d.]*)+(\n\d|$)",
}
_PRINTOUTS = {  # made for reading, with no tags to go by
    "PubMed's format": r"1[.:] (.*\n)+(.*\. )?PMID: \d",
    "CSV or RIS": r"Scopus\nEXPORT DATE",
}
_UNREADABLE = re.compile("docx?|odt|pdf|pptx|rtf|html?|xml|tar|tgz|7z|rar|zst|dta|sav|rds|feather|pkl|pickle")


def format_of(source: Source, has_columns: bool) -> str:
    """A name such as .txt, or none, says nothing: exports of every kind are saved under it."""
    if _UNREADABLE.fullmatch(suffix := suffix_of(source.name)[1:]):
        raise ValueError(f"Cannot read .{suffix} files. Unpack or save {source.name} as text, CSV or xlsx.")
    for mark, file_format in _BY_FIRST_BYTES.items():
        if source.first_bytes.startswith(mark):
            return file_format
    # Many programs write tab-separated text under the name .xls.
    if (named := _BY_SUFFIX.get(suffix)) and (named != "xls" or b"<" in source.first_bytes[:4]):
        return named
    lines = [line for line in source.head[:100] if line.strip()]
    start = "\n".join(" ".join(line.split()) for line in lines)
    for file_format, pattern in _BY_START.items():
        if re.match(pattern, start):
            return file_format
    for better, pattern in _PRINTOUTS.items():
        if re.match(pattern, start):
            raise ValueError(
                f"{source.name} lists references for print, with many lines to each. Export them again as "
                f"{better}, or read each line as a document with format='txt' (--format txt)."
            )
    is_one_value = len(lines) == 1 or start[:2] in ("[\n", "{\n")
    if re.match(r'[\[{][\s\[{]*"', start) and (is_one_value or all(map(is_json, lines[:5]))):
        return "json"
    return "csv" if has_columns or named or looks_like_table(source) else "txt"
