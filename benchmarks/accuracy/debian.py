"""Labelled corpora made from Debian 12 packages, which `apt-get` downloads on first use.

A label is the subject, chapter or book under which the package's authors filed the text.
"""

import gzip
import html
import json
import random
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from gensim_rg.runtime.atomic import atomic_path

Rows = Iterable[tuple[str, str]]

_FOLDER = Path(".benchmark-cache", "debian")
_PACKAGES = (
    "anarchism", "bible-kjv", "bible-kjv-text", "debian-handbook", "dict-foldoc", "dict-gcide", "emboss-data",
    "fortunes", "libreoffice-help-fr", "linux-doc-6.1", "octave-doc", "perl-doc", "postgresql-doc-15",
    "python-django-doc", "python-sklearn-doc", "python3-botocore", "python3.11-doc", "wordnet-base",
    *(f"wesnoth-1.16-{name}" for name in ("did", "dw", "httt", "nr", "sof", "thot", "trow", "utbs")),
)  # fmt: skip
_FORTUNES = (
    "art|computers|drugs|education|food|kids|law|linux|love|medicine|men-women|perl|pets|politics|science|"
    "sports|startrek|work"
)
_KERNEL_PARTS = (
    "RCU|block|bpf|crypto|filesystems|gpu|hwmon|i2c|input|kbuild|locking|mm|networking|power|process|"
    "scheduler|scsi|security|sound|trace|usb|virt"
)
_SECTIONS = (
    "admin|database|editors|electronics|fonts|games|graphics|hamradio|httpd|mail|math|net|science|shells|"
    "sound|tex|text|vcs|video|web|x11"
)
_MOST_ROWS, _SMALLEST_CLASS, _FEWEST_WORDS = 10_000, 20, 20


def _read(path: Path) -> str:
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix == ".dz" else data).decode(errors="replace")


def _output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def _plain(markup: str) -> str:
    return html.unescape(re.sub("<[^>]+>", " ", markup))


def _paragraphs(page: str) -> list[str]:
    blocks = re.findall(r'<p[ >].*?</p>|<div class="para">.*?</div>', page, re.DOTALL)
    return [text for text in map(_plain, blocks) if len(text.split()) >= _FEWEST_WORDS]


def _whole_page(page: str) -> list[str]:
    return [" ".join(_paragraphs(page))]


def _pod_paragraphs(page: str) -> list[str]:
    blocks = re.findall(r"\n\n([A-Z].+?)(?=\n\n)", page, re.DOTALL)
    return [text for text in blocks if len(text.split()) >= 2 * _FEWEST_WORDS]


def _operations(service: str) -> list[str]:
    return [_plain(each.get("documentation", "")) for each in json.loads(service)["operations"].values()]


def _by_path(
    folder: str, label: str, usr: Path, texts: Callable[[str], list[str]] = _paragraphs
) -> Iterator[tuple[str, str]]:
    """The texts of the files whose path below `folder` matches `label`, whose group gives their label."""
    for path in sorted((usr / folder).rglob("*")):
        if found := re.fullmatch(label, path.relative_to(usr / folder).as_posix()):
            yield from ((found[1], text) for text in texts(_read(path)))


def _by_chapter(folder: str, chapter: str, usr: Path) -> Iterator[tuple[str, str]]:
    for page in map(_read, sorted((usr / folder).glob("*.html"))):
        if found := re.search(chapter, page):
            yield from ((found[1], text) for text in _paragraphs(page))


def _entries(file: str, label_and_text: str, usr: Path) -> Rows:
    return re.findall(label_and_text, _read(usr / file))


def _bible(usr: Path) -> Rows:
    text = _output(usr / "bin/bible", "-p", usr / "lib", "-l9999", "gen1:1-rev22:21")
    return re.findall(r"^(\S.*) \d+\n\n((?: .*\n)+)", text, re.MULTILINE)


def _package_titles(_: Path) -> Rows:
    """One package of each source, since its others repeat the title."""
    records = _output("apt-cache", "dumpavail").strip().split("\n\n")
    fields = [dict(re.findall(r"^(\w+)(?:-en)?: (.*)", each, re.MULTILINE)) for each in records]
    firsts = {each.get("Source", each["Package"]).split()[0]: each for each in reversed(fields)}.values()
    return [(x["Section"], x["Description"]) for x in firsts if re.fullmatch(_SECTIONS, x["Section"])]


def _services(names: str) -> Callable[[Path], Rows]:
    files = rf"({names})/[\d-]+/service-2\.json"
    return partial(_by_path, "lib/python3/dist-packages/botocore/data", files, texts=_operations)


def _kernel(texts: Callable[[str], list[str]]) -> Callable[[Path], Rows]:
    return partial(_by_path, "share/doc/linux-doc-6.1/html", rf"({_KERNEL_PARTS})/.*\.html", texts=texts)


def _webster(fields: str) -> Callable[[Path], Rows]:
    return partial(_entries, "share/dictd/gcide.dict.dz", rf"\(({fields})\.?\)\s+([A-Z][^\[\]]+)\[")


# The part of a name before the underscore is its family.
SOURCES: dict[str, Callable[[Path], Rows]] = {
    "anarchist_faq": partial(_by_path, "share/doc/anarchism/html", r"sec([A-J])\d+\.html"),
    "aws_eight": _services("connect|ec2|glue|iam|iot|rds|s3|sagemaker"),
    "aws_many": _services("[a-d][^/]*"),
    "bible_chapters": _bible,
    "django_guide": partial(_by_path, "share/doc/python-django-doc/html/topics", r"([\w-]+).*\.html"),
    "foldoc": partial(_entries, "share/dictd/foldoc.dict.dz", r"(?s)\n   <([a-z ]+)> (.+?)\n\n"),
    "fortunes": partial(_by_path, "share/games/fortunes", f"({_FORTUNES})", texts=re.compile("\n%\n").split),
    "gene_ontology": partial(_entries, "share/EMBOSS/data/OBO/go.obo", r'namespace: (\w+)\ndef: "(.*)"'),
    "handbook_de": partial(
        _by_chapter, "share/doc/debian-handbook/html/de-DE", r"<title[^>]*>(?:Kapitel\s)?(\d+)\."
    ),
    "linux_pages": _kernel(_whole_page),
    "linux_paragraphs": _kernel(_paragraphs),
    "octave_manual": partial(_by_chapter, "share/doc/octave/octave.html", r"<h\d[^>]*>(\d+)[. ]"),
    "office_help_fr": partial(
        _by_path, "share/libreoffice/help/fr/text", r"(?!shared)(\w+)/.*\.html", texts=_whole_page
    ),
    "package_titles": _package_titles,
    "perl_manual": partial(_by_path, "share/perl", r"(?!.*delta).*/(perl\w*)\.pod", texts=_pod_paragraphs),
    "postgres_manual": partial(
        _by_chapter, "share/doc/postgresql-doc-15/html", r'accesskey="u" href="[^"]*" title="Chapter.(\d+)'
    ),
    "python_manual": partial(_by_path, "share/doc/python3.11/html/library", r"(.*)\.html"),
    "sklearn_guide": partial(_by_path, "share/doc/python-sklearn-doc/html/modules", r"(\w+)\.html"),
    "webster_all": _webster("[A-Z][a-z]{2,8}"),
    "webster_five": _webster("Bot|Chem|Law|Mus|Naut"),
    "wesnoth_dialogue": partial(
        _by_path,
        "share/games/wesnoth/1.16/data/campaigns",
        r"(\w+)/scenarios/.*\.cfg",
        texts=re.compile(r'message= ?_ ?"([^"]{80,})"').findall,
    ),
    "wordnet_nouns": partial(_entries, "share/wordnet/data.noun", r"\n\d+ (\d+) n .*\| (.*)"),
}


def _drawn(rows: Rows) -> list[tuple[str, str]]:
    """Distinct texts in a random order, without the smallest classes."""
    labels = {" ".join(text.split()): label for label, text in rows if text.strip()}
    drawn = random.Random(0).sample(list(labels), min(len(labels), _MOST_ROWS))
    sizes = Counter(map(labels.get, drawn))
    return [(labels[text], text) for text in drawn if sizes[labels[text]] >= _SMALLEST_CLASS]


def corpora_folder() -> Path:
    """A folder whose `raw` holds a file for each of `SOURCES`."""
    paths = {name: _FOLDER / "raw" / f"{name}.tsv.gz" for name in SOURCES}
    if not all(path.exists() for path in paths.values()):
        (_FOLDER / "raw").mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as unpacked:
            subprocess.run(["apt-get", "-qq", "download", *_PACKAGES], cwd=unpacked, check=True)
            for package in list(Path(unpacked).glob("*.deb")):
                subprocess.run(["dpkg", "--extract", package, unpacked], check=True)
            for name, source in SOURCES.items():
                lines = "".join(f"{label}\t{text}\n" for label, text in _drawn(source(Path(unpacked, "usr"))))
                with atomic_path(paths[name]) as path:
                    path.write_bytes(gzip.compress(lines.encode()))
    return _FOLDER
