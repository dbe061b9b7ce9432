import pytest

from autograde.text import Text, decode, printable, without_surrogates

SHEET = "Name,ID\r\nSøren,1\r\n"
WIDE = ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", *WIDE])
@pytest.mark.parametrize("content", [SHEET, "ID;“€”;Groß\n", '{"cells": [], "by": "Zoë"}'])
def test_text_is_read_with_the_codec_that_wrote_it(content, encoding):
    assert decode(content.encode(encoding)) == Text(content, encoding)


@pytest.mark.parametrize("content", ["", "ID", "😀😀,山田", "# coding: latin-1\n'é'"])
def test_valid_utf8_is_utf8(content):
    assert decode(content.encode()) == Text(content, "utf-8")


@pytest.mark.parametrize(
    ("name", "encoding"), [("Šťastný", "cp1250"), ("Иванов", "cp1251"), ("山田太郎", "shift_jis")]
)
def test_another_code_page_is_written_back_as_it_came(name, encoding):
    data = f"{name}\nName,ID\n{name},1\n".encode(encoding)
    text = decode(data)
    assert "Name,ID" in text.content and text.content.encode(text.encoding) == data


def test_binary_data_is_not_text():
    assert decode(b"\x89\1\2\3\4" * 9) is None


def test_half_a_character_is_replaced():
    assert without_surrogates("a\ud800\n🙂") == "a?\n🙂"


def test_printable_text_is_one_composed_line():
    assert printable("Zoe\u0308\n\x1b\udcff") == "Zoë???"
