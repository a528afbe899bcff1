"""The `gensim-rg` command: its options, and how it ends.

Nothing heavy is imported until a command runs, which keeps --help instant.
"""

import io
import os
import sys
from collections.abc import Callable, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import click

from ..inputs.files.options import FORMATS
from .options import OutputOptions, SuggestOptions, split

_BAD_INPUT, _INTERRUPTED = 2, 130
_INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
_OUTPUT = click.Path(dir_okay=False, writable=True, readable=False, path_type=Path)
_PERIODS = ("hour", "day", "week", "month", "quarter", "year")
_POSITIVE = click.IntRange(min=1)

_json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
_report_option = click.option("--report", type=_OUTPUT, help="Write an HTML report that works offline.")
_seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N", help="Random seed. Default: 0."
)
_labels_option = click.option(
    "--labels", type=_OUTPUT, help="Write the rows with their topics, as .csv, .tsv, .xlsx or .parquet."
)


def _together(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


def _names(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[int, str]:
    names = {}
    for number, _, name in (each.partition("=") for each in given):
        if not (number.strip().isdecimal() and name.strip()):
            raise click.BadParameter('give a topic\'s number and its name, as in --name "0=Late delivery".')
        names[int(number)] = name
    return names


_topic_options = _together(
    click.option(
        "--num-topics", type=_POSITIVE, metavar="N", help="The size of every output. Default: as suggested."
    ),
    click.option(
        "--name",
        "names",
        multiple=True,
        callback=_names,
        metavar="N=NAME",
        help="Name topic N; repeat for more.",
    ),
)
_group_options = _together(
    click.option(
        "--by",
        multiple=True,
        metavar="COLUMN",
        help="Compare topics by a group, rating or date; repeat for more.",
    ),
    click.option(
        "--period", type=click.Choice(_PERIODS), help="How --by groups dates. Default: by their span."
    ),
    click.option(
        "--date-format", metavar="FORMAT", help="Such as %d/%m/%Y, where dates can be read in two ways."
    ),
)
_result_options = _together(
    _json_option,
    _report_option,
    click.option("--save-model", type=_OUTPUT, help="Write the reduced model, for gensim's LdaModel.load."),
    click.option("--save", type=_OUTPUT, metavar="FILE.npz", help="Write the result, for gensim_rg.load."),
)
_file_options = _together(
    click.option("--format", type=click.Choice(FORMATS), help="Default: by the file's name and content."),
    click.option("--encoding", metavar="NAME", help="Such as cp1252 or utf-16. Default: detected."),
    click.option(
        "--column", "columns", multiple=True, help="Name or number of the text column; repeat to join."
    ),
    click.option(
        "--sheet", metavar="NAME", help="The worksheet of a workbook. Default: that with most prose."
    ),
    click.option(
        "--dictionary",
        type=_INPUT,
        help="The words of a file of counts: one a line, or a saved gensim Dictionary (a pickle, so only if "
        "trusted).",
    ),
    click.option(
        "--tokenized/--raw-text",
        default=None,
        help="Take the tokens between spaces as given, or not. Default: not, but label follows its result.",
    ),
    click.option(
        "--embeddings",
        metavar="NAME_OR_FILE",
        help="A .npy file with a vector for each row, or a sentence-transformers model's folder or name.",
    ),
    click.option("--embedding-cache", type=_OUTPUT, help="Keep the encoder's vectors here for the next run."),
)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gensim-rg")
def cli() -> None:
    """Choose the number of topics from one oversized topic model."""


@cli.command()
@_json_option
@_report_option
@_seed_option
def demo(as_json: bool, report: Path | None, seed: int) -> None:
    """Train three kinds of model on 300 news stories, and compare them."""
    from .demo import run_demo

    run_demo(as_json, report, seed)


@cli.command()
@click.argument("source", required=False, type=click.Path(exists=True, allow_dash=True))
@click.option(
    "--model",
    "models",
    type=_INPUT,
    multiple=True,
    help="A saved gensim or tomotopy model, or a MALLET state; repeat for a consensus. gensim files are "
    "pickles and tomotopy files hold one: they can run code, so load them only if trusted.",
)
@_topic_options
@_labels_option
@_group_options
@click.option("--examples", is_flag=True, help="Quote typical documents, here and in the report.")
@_result_options
@click.option(
    "--criterion",
    type=click.Choice(["coupling", "renyi"]),
    default="coupling",
    help="Default: coupling. renyi is the published entropy minimum, and needs only --model.",
)
@click.option(
    "--start-topics", type=click.IntRange(min=2), metavar="N", help="Size of the models to fit. Default: 100."
)
@click.option("--block-model", is_flag=True, help="Also fit a hierarchical block model, as a second opinion.")
@_seed_option
@_file_options
@click.option(
    "--stop-words",
    multiple=True,
    metavar="WHICH",
    help="In place of auto: a file of words, a language code such as en, or none; repeat to combine.",
)
@click.option("--drop-words", multiple=True, metavar="WORDS", help="Also remove these: a file, or a,b,c.")
@click.option("--keep-words", multiple=True, metavar="WORDS", help="Never remove these: a file, or a,b,c.")
@click.option("--min-df", type=_POSITIVE, metavar="N", help="Drop words in fewer documents.")
@click.option(
    "--max-df",
    type=click.FloatRange(0, 1, min_open=True),
    metavar="SHARE",
    help="Drop words in a larger share of documents.",
)
@click.option("--max-words", type=_POSITIVE, metavar="N", help="Keep the commonest words. Default: 30,000.")
@click.option("--lemmas", is_flag=True, help="Count each word under its dictionary form.")
@click.option("--lemma-language", metavar="CODE", help="The language of --lemmas. Default: detected.")
@click.option("--phrases", is_flag=True, help="Count pairs such as new_york as one word.")
def suggest(**options: Any) -> None:
    """Suggest the number of topics in your documents.

    SOURCE is a folder of text files; a text file with one document a line; a table, workbook or JSON
    file; a bibliographic export; a file of counts; any of these compressed; or - for standard input.

    The default stop words and --max-words apply only to raw text without --model.
    """
    from .suggest import run_suggest

    run_suggest(SuggestOptions.of(options))


@cli.command()
@click.argument("result", type=_INPUT)
@click.argument("source", type=click.Path(exists=True, allow_dash=True))
@_labels_option
@_topic_options
@_group_options
@_file_options
def label(result: Path, source: str, **options: Any) -> None:
    """Label new documents with the topics of a saved result.

    RESULT is a file from suggest --save. SOURCE is as for suggest, and is cleaned as the first documents
    were. Without --labels or --by, the rows go to standard output as CSV.
    """
    from .saved import run_label

    outputs, file_options = split(options, OutputOptions)
    run_label(result, source, OutputOptions(**outputs), file_options)


@cli.command()
@click.argument("result", type=_INPUT)
@_topic_options
@_result_options
def show(result: Path, **options: Any) -> None:
    """Print, rename or export the topics of a saved result, at any size."""
    from .saved import run_show

    run_show(result, OutputOptions(**options))


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. Bad input is one line on stderr."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack the corpus's script
    try:
        return cli.main(arguments, prog_name="gensim-rg", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return _BAD_INPUT
    except click.Abort:
        click.echo("Interrupted.", err=True)
        return _INTERRUPTED
    except click.ClickException as error:
        message = error.format_message()
    except MemoryError:
        message = "Out of memory. Use fewer words (--max-words), topics (--start-topics) or documents."
    except (ValueError, TypeError, OSError) as error:
        if os.environ.get("GENSIM_RG_TRACEBACK"):
            raise
        message = str(error)
    click.echo(f"Error: {' '.join(message.splitlines())}", err=True)
    return _BAD_INPUT
