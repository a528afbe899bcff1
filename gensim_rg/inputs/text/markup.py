"""Taking markup and the damage of exports out of a text, and leaving what a reader would see."""

import html
import re

_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
# Only what is plainly a tag calls for the parser, which would swallow the rest of "if x<y then".
_TAG = re.compile(
    r"</[a-z][\w:.-]*\s*>|<(?:br|hr|p|li|div|html|body)\s*/?>|<[a-z][\w:-]*\s+[\w:-]+=[^<>]*>|<!--|<!doctype",
    re.IGNORECASE,
)
_NOT_A_TAG = re.compile(r"<(?!!--|[^<>]*>)")
_RETWEET = re.compile(r"^\s*rt[:\s]|\b(?:rt|via) (?=@)", re.IGNORECASE)
# What Scopus, Reddit, R, pandas, Excel and databases write for a missing text.
_PLACEHOLDER = re.compile(
    r"\s*(\[(No abstract available|deleted|removed)\]|<?NA>?|nan|NaN|#N/A|NULL|null)\s*"
)
# How UTF-8 starts to look in Windows and Mac encodings. ftfy's own test takes longer than all our reading.
_MAY_BE_MOJIBAKE = re.compile(r"[\x80-\x9fÂ-ôĂĹРСв‚√](?:[\x80-\xbfÄŒ-˜Ђ-Џђ-џ–-™]|(?<=[\x80-\x9fÂÃ√]))")
_NOT_AN_ESCAPE = re.compile(  # LaTeX, a path, or a backslash that is itself a line break
    r"""\\(?![nrtux"'/\\])|\\(?:nabla|new(?:command|line|page)|noindent|right|text)"""
    r"|\\(?:nu|neq?|not|notin|rho|rm|tau|theta|times|to)(?![a-z])"
)
_MARKUP_TOKEN = re.compile(r"@\w|https?://|www\.|&#?\w+;$|</?[a-z]+$|</?[a-z].*>$|[\w-]+=[\"']|RT:?$")


def is_markup(token: str) -> bool:
    """Whether a token that the user made is a handle, a link, an entity or a piece of a tag."""
    return bool(_MARKUP_TOKEN.match(token))


def visible_text(text: str) -> str:
    """`text` without tags, scripts, styles and retweet marks, and with entities and mojibake decoded."""
    if len(text) < 30 and _PLACEHOLDER.fullmatch(text):
        return ""
    if not text.isascii() and _MAY_BE_MOJIBAKE.search(text):
        from ftfy import fix_encoding

        text = fix_encoding(text)
    if "\\n" in text and not _NOT_AN_ESCAPE.search(text):
        text = re.sub(r"\\\\?[nrt]", " ", text)
    if "&" in text:  # first, because feeds and exports escape whole pages
        text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), text)
    if "<" in text and _TAG.search(text):
        from selectolax.lexbor import LexborHTMLParser

        page = LexborHTMLParser(_NOT_A_TAG.sub(" ", text).replace("&", "&amp;"))
        page.strip_tags(["script", "style"])
        text = page.text(separator=" ")
    if "@" in text or text[:2] in ("RT", "rt", "Rt"):
        text = _RETWEET.sub(" ", text)
    return text
