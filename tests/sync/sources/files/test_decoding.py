import pytest

from sync.sources.files.decoding import open_text, read_text

WESTERN = ["é", "€5", "Où ?", "can’t", "“Save”", "¿Cómo cambio mi contraseña?", "Älä käytä"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_short_and_long_texts_keep_their_letters(tmp_path, encoding):
    for words in WESTERN:
        for text in (words, f"{words}\n", "Plain.\n" * 20_000 + words, f"{words} " * 20_000):
            (tmp_path / "a.txt").write_bytes(text.encode(encoding))
            assert read_text(tmp_path / "a.txt") == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_character_that_the_sample_cuts_in_half_changes_nothing(tmp_path, encoding):
    for text in ("a" * shift + "😀" * 50_000 for shift in range(4)):
        (tmp_path / "a.txt").write_bytes(text.encode(encoding))
        assert read_text(tmp_path / "a.txt") == text


def test_a_damaged_first_line_does_not_spoil_the_others(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"Caf\xc3\n" + "Größe\ncan’t\n".encode())
    with open_text(tmp_path / "a.csv") as file:
        assert file.readlines()[1:] == ["Größe\n", "can’t\n"]


@pytest.mark.parametrize(
    ("declared", "encoding", "words"),
    [
        ("windows-1251", "cp1251", "Откройте настройки"),
        ("ISO-8859-1", "cp1252", "can’t"),
        ("ISO-8859-1", "utf-8", "can’t"),
        ("utf-8", "cp1252", "can’t"),
    ],
)
def test_saved_html_is_read_whether_or_not_its_charset_is_true(tmp_path, declared, encoding, words):
    html = f'<meta charset="{declared}"><p>{words}</p>'
    (tmp_path / "a.html").write_bytes(html.encode(encoding))
    assert read_text(tmp_path / "a.html") == html
