"""Users' words on a figure: as plain text, in a font that has their letters."""

from collections.abc import Iterable, Iterator
from typing import Any

from matplotlib import font_manager, rcParams
from matplotlib.ft2font import FT2Font

_MAX_LETTERS = 30


def label(word: str) -> str:
    """A word cut to a length that fits, with a mark for each character that cannot be drawn."""
    shown = word if len(word) <= _MAX_LETTERS else word[: _MAX_LETTERS - 1] + "…"
    return "".join(
        letter if letter.isprintable() or letter in "\u200c\u200d" else "\ufffd" for letter in shown
    )


def plain_text(labels: Iterable[str]) -> dict[str, Any]:
    """Text properties under which `$` starts no formula, and installed fonts fill the current one's gaps."""
    families = list(rcParams["font.family"])
    missing = _missing_from(font_manager.findfont(font_manager.FontProperties()), set("".join(labels)))
    for font in _installed_fonts() if missing else ():
        if (left := _missing_from(font.fname, missing)) != missing:
            families.append(font.name)
            missing = left
        if not missing:
            break
    return {"fontfamily": families, "parse_math": False, "usetex": False}


def _missing_from(path: str, letters: set[str]) -> set[str]:
    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):  # removed since matplotlib listed it
        return letters
    return {letter for letter in letters if not font.get_char_index(ord(letter))}


def _installed_fonts() -> Iterator[Any]:
    """Upright sans-serif fonts first. matplotlib lists fonts only once, so newer ones are added last."""
    manager = font_manager.fontManager
    yield from _by_preference(manager.ttflist)
    num_listed = len(manager.ttflist)
    for path in sorted(set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}):
        try:
            manager.addfont(path)
        except (OSError, RuntimeError):  # bitmap fonts, such as coloured emoji
            continue
    yield from _by_preference(manager.ttflist[num_listed:])


def _by_preference(fonts: list[Any]) -> list[Any]:
    real = [font for font in fonts if "Last Resort" not in font.name]  # it draws a box for every letter
    return sorted(real, key=lambda f: (f.style != "normal", f.weight != 400, "Sans" not in f.name, f.name))
