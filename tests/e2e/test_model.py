"""Model files: the released format, and damage to them."""

import json
import shutil

import pytest

from support.programs import SOURCE, mailvane

FIXTURES = [SOURCE / f"tests/fixtures/format-{version}" for version in (1, 2)]
READERS = {
    "manifest": ["classify"], "vocabulary": ["classify"], "imcm": ["classify"], "sr": ["classify"],
    "context": ["classify"],
    "nb": ["classify", "--method", "nb"], "spellings": ["related", "invoice"],
    "vectors": ["related", "invoice"], "exemplars": ["explain"],
}
DAMAGE = {
    "emptied": lambda data: b"",
    "truncated": lambda data: data[:-64],
    "extended": lambda data: data + bytes(64),
    "flipped": lambda data: data[:-70] + bytes([data[-70] ^ 1]) + data[-69:],
}


@pytest.mark.parametrize("method", ["combined", "imcm", "sr", "nb"])
@pytest.mark.parametrize("fixture", FIXTURES)
def test_each_format_gives_the_verdicts_that_it_always_gave(fixture, method):
    result = mailvane("classify", "--method", method, "-m", "model", "mail.mbox", cwd=fixture)
    assert result.stdout == (fixture / f"{method}.tsv").read_text()


@pytest.mark.parametrize("fixture, categories", zip(FIXTURES, [5, 4]))
def test_each_format_opens_whole(fixture, categories):
    assert "Votes" in mailvane("explain", "-m", "model", "mail.mbox", cwd=fixture).stdout
    assert mailvane("related", "-m", "model", "invoice", cwd=fixture).stdout
    info = json.loads(mailvane("info", "--json", "-m", "model", cwd=fixture).stdout)
    assert len(info["categories"]) == categories


@pytest.fixture
def version(sample_model, tmp_path):
    return shutil.copytree(sample_model / "current", tmp_path / "version")


def refusal(version, name):
    command, *rest = READERS[name]
    result = mailvane(command, "-m", version, *rest, input="Subject: invoice\n", status=65)
    assert result.stdout == "" and result.stderr.count("\n") == 1
    assert f"{version}/{name}" in result.stderr
    return result.stderr


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_is_named(version, name, damage):
    (version / name).write_bytes(DAMAGE[damage]((version / name).read_bytes()))
    assert "damaged" in refusal(version, name)


def test_a_missing_file_is_named(version):
    (version / "sr").unlink()
    assert "missing" in refusal(version, "sr")


def test_a_file_from_another_model_is_refused(version):
    shutil.copy(FIXTURES[0] / "model/current/imcm", version)
    assert "another model" in refusal(version, "imcm")


def test_a_later_format_is_told_from_damage(version):
    data = (version / "manifest").read_bytes()
    (version / "manifest").write_bytes(data[:8] + b"\x63" + data[9:])
    assert "format version 99" in refusal(version, "manifest")
