import pytest

from smoothers.data.reading.text import decode
from smoothers.errors import InputError

TEXTS = ["Größe;Preis\n1;2 €\n2;3 €\n", "Année,°C\n1,2\n", "µg/m³\tx\n***\t..\n", "a,£\n1,2\n"]


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings_are_detected(text, encoding):
    assert decode(text.encode(encoding), None) == (text.encode(), encoding.removesuffix("-sig"))


def test_other_encodings_can_be_chosen():
    assert decode("год,y\n".encode("cp1251"), "cp1251")[0].decode() == "год,y\n"


def test_a_wrong_encoding_is_named():
    with pytest.raises(InputError, match="not utf-8"):
        decode("é".encode("cp1252"), "utf-8")


def test_all_line_ends_become_newlines():
    assert decode(b"a\r\nb\rc\nd\r\r\n", None)[0] == b"a\nb\nc\nd\n"


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"%PDF-1.7\n1 0 obj\n", "PDF"),
        (b"\x89PNG\r\n", "image"),
        (b"7z\xbc\xaf", "archive"),
        (b"\n<!DOCTYPE html>", "web page"),
        (b"\xef\xbb\xbfx,y\n1,2\n\xff,3\n", "not utf-8 text, from line 3"),
        (bytes(range(256)), "not text"),
    ],
)
def test_other_formats_are_named(read, raw, cause):
    with pytest.raises(InputError, match=cause):
        read(raw)
