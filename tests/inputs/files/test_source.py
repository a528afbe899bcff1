"""Encodings, folders and word lists."""

import pytest

from gensim_rg.inputs.text.word_lists import given_words
from gensim_rg.inputs.text.words import tokenize

from .samples import STORIES, read, read_table, write

PLAIN = ["the baker kneads the dough before dawn"] * 3_000


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("he paid for the bread with a £5 note", "cp1252"),
        ("the baker’s dozen", "cp1252"),
        ("it’s a café crème", "cp1252"),
        ("Хлеб и соль всегда стоят на столе у хорошего хозяина", "cp1251"),
        ("To jest bardzo dobry chleb i świeże masło, które łatwo kupić", "cp1250"),
        ("パン屋は夜明け前に生地をこねて、パンを焼きます。", "cp932"),
        ("面包师在黎明前揉好面团，然后开始烤面包。", "gb18030"),
        *(("a café crème", encoding) for encoding in ("utf-16", "utf-16-le", "utf-16-be", "utf-32")),
    ],
)
@pytest.mark.parametrize("before", [[], PLAIN], ids=["first", "late"])
def test_encodings_are_recognised(tmp_path, text, encoding, before):
    lines = [*before, text, text]
    assert read(write(tmp_path, "a.txt", "\n".join(lines), encoding)) == lines


def test_a_windows_byte_does_not_garble_a_utf8_file(tmp_path):
    assert read(write(tmp_path, "a.txt", "café crème\n".encode() + b"a \xa35 note")) == [
        "café crème",
        "a £5 note",
    ]


def test_a_guessed_encoding_is_reported_and_can_be_overruled(tmp_path):
    path = write(tmp_path, "a.txt", "un café crème", "cp1252")
    read(path, notes := [])
    assert "--encoding" in notes[0]
    assert read(path, encoding="cp1251") == ["un cafй crиme"]


def test_folder_has_one_document_in_each_text_file(tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / ".git").mkdir()
    names = ["a.txt", "b/1", "b/2.md", "c.TXT", "d.txt", "e.001"]
    encodings = ["utf-8-sig", "utf-16", "cp1252", "ascii", "utf-8", "utf-8"]
    for name, story, encoding in zip(names, STORIES, encodings, strict=True):
        write(tmp_path, name, story.replace(" ", "\r\n", 1), encoding)
    for name in (".DS_Store", ".git/HEAD", "photo.jpg"):
        write(tmp_path, name, b"\xff\0")
    write(tmp_path, "_SUCCESS", "")
    assert read(tmp_path, notes := []) == STORIES
    assert notes[0].endswith(": 2.")
    assert list(read_table(tmp_path)["file"]) == names


def test_linked_folders_are_read_once(tmp_path):
    for name in ("docs", "elsewhere"):
        (tmp_path / name).mkdir()
        write(tmp_path / name, "a.txt", name)
    write(tmp_path, "outside.txt", "outside")
    for link, target in {"more": "elsewhere", "twice": "elsewhere", "loop": "docs", "up": "."}.items():
        (tmp_path / "docs" / link).symlink_to(tmp_path / target)
    assert read(tmp_path / "docs") == ["docs", "elsewhere"]


def test_word_lists(tmp_path):
    path = write(tmp_path, "stop.txt", "# mine\r\ncafé, the\r\n\r\nand # very common\r\n", "utf-16")
    assert given_words(path) == {"café", "the", "and"}


@pytest.mark.parametrize("num_windows", [1, 9, 90])
def test_files_joined_from_utf8_and_windows_give_the_same_words(tmp_path, num_windows):
    line = "the “best” café crème in town\n"
    path = write(tmp_path, "a.txt", line.encode() * 9 + line.encode("cp1252") * num_windows)
    assert list(map(tokenize, read(path))) == [tokenize(line)] * (9 + num_windows)
