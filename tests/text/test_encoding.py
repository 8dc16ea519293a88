import pytest

from ledger.errors import UnreadableSource
from ledger.model.sources import SourceFile
from ledger.text.encoding import decode

NOTE = "# Café menu\n\nNaïve “quotes” – and a £5 cap.\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("repeats", [1, 2000])
def test_a_file_reads_the_same_however_it_was_saved(encoding, repeats):
    file = SourceFile.of("note.md", (NOTE * repeats).encode(encoding))
    assert file.text == NOTE * repeats
    assert file.head.startswith(NOTE)
    assert [line for _, line in file.lines()][:3] == NOTE.splitlines()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("# Решение\n\nХраним всё в одной базе\n", "cp1251"), ("これはテストです。\n", "shift_jis")],
)
def test_another_encoding_is_refused_rather_than_garbled(text, encoding):
    with pytest.raises(UnreadableSource, match="Save it as UTF-8"):
        decode(text.encode(encoding))


def test_a_late_line_in_another_encoding_is_read():
    file = SourceFile.of("a.jsonl", b"plain\n" * 20_000 + "Größe der Dateien\n".encode("cp1252"))
    assert list(file.lines())[-1] == (20_001, "Größe der Dateien")


def test_no_real_utf_8_file_is_taken_for_something_else(real_data):
    for path in real_data.rglob("*.md"):
        assert decode(path.read_bytes()) == path.read_bytes().decode("utf-8-sig"), path
