import io
import struct
import zipfile
import zlib

import pytest
import zstandard

from experiment.errors import Refusal
from experiment.files import archives
from experiment.files.archives import Archive, read_archive
from experiment.files.records import parse_json, read_json, read_records
from tests.support.samples import sample


def zipped(members, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def restated(data, method, crc, size):
    """A zip of one member, with other facts about it in the central directory."""
    data, entry = bytearray(data), data.rindex(b"PK\x01\x02")
    struct.pack_into("<H", data, entry + 10, method)
    struct.pack_into("<I", data, entry + 16, crc)
    struct.pack_into("<I", data, entry + 24, size)
    return bytes(data)


def zstandard_zip(content, size):
    frames = zstandard.compress(content[:5]) + zstandard.compress(content[5:])
    return restated(zipped({"a": frames}, zipfile.ZIP_STORED), 93, zlib.crc32(content), size)


def test_deflate_and_zstandard_members():
    archive = Archive(zipped({"folder/": "", "folder/a": "text"}), "log.eval")
    assert (archive.names, archive.read("folder/a")) == (("folder/a",), b"text")
    assert Archive(zstandard_zip(b"in two frames", 13), "log.eval").read("a") == b"in two frames"


def test_a_log_written_by_inspect():
    archive = read_archive(sample("inspect/log_formats.eval"))
    assert parse_json(archive.read("header.json"), "header.json")["status"] == "success"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"a": bytes(2_000_000)}), "unpacks to more than the limit of 1 MB"),
        (restated(zipped({"a": bytes(2_000_000)}), 8, 0, 10), "a is damaged"),
        (zstandard_zip(bytes(2_000_000), 10), "a is damaged"),
        (zipped({"a": "text"}, zipfile.ZIP_BZIP2), "not compressed with Deflate or Zstandard"),
        (zipped(dict.fromkeys("abcd", "")), "more than the limit of 3 files"),
        (zipped({"b": "text"}), "holds no a"),
        (zipped({"a": "text"})[:-30], "cut short"),
    ],
    ids=range(7),
)
def test_archives_beyond_the_limits_or_damaged(monkeypatch, data, cause):
    monkeypatch.setattr(archives, "MAX_MEMBERS", 3)
    with pytest.raises(Refusal, match=f"log.eval: .*{cause}"):
        Archive(data, "log.eval", limit=1_000_000).read("a")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"a": }', "not valid JSON .* column 7"),
        ("[" * 101 + "]" * 101, "nested more than 100"),
        ("[" * 100_000, "nested more than 100"),
        ('{"a": 1, "a": 2}', "the key 'a' twice"),
        ("9" * 5000, "thousands of digits"),
    ],
    ids=range(5),
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    path = tmp_path / "log.jsonl"
    path.write_text(f'{{"a": 1}}\n\n{line}\n', encoding="utf-8")
    with pytest.raises(Refusal, match=f"log.jsonl, line 3: .*{cause}"):
        read_records(path)


def test_a_bad_document_is_named_by_line(tmp_path):
    path = tmp_path / "log.json"
    path.write_text('[\n{"a": 1}\n{"a": 2}\n]', encoding="utf-8")
    for read in (read_json, read_records):
        with pytest.raises(Refusal, match=r"log\.json, line 3: it is not valid JSON"):
            read(path)


def test_unicode_line_separators_stay_and_half_an_emoji_is_replaced(tmp_path):
    path = tmp_path / "log.jsonl"
    path.write_text('{"a": "x\u2028y"}\n{"a": "\\ud83d\\ude00\\ud83d"}\n', encoding="utf-8")
    assert [record.value["a"] for record in read_records(path)] == ["x\u2028y", "😀\ufffd"]
