"""An output option replaces only what we wrote."""

import os
import shutil

import pytest

from support.programs import SAMPLE_TRAIN, mailvane, needs_root

HEAD_OF_1_0 = (
    "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width,initial-scale=1'>\n"
    "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; "
    "style-src 'unsafe-inline'\">\n<title>Mailvane evaluation</title>\n"
)


@pytest.fixture
def write(sample_model):
    return lambda path, **options: mailvane(
        "eval", "-m", sample_model, "--html", path, SAMPLE_TRAIN, **options
    )


def test_a_shell_pattern_costs_no_mailbox(sample_model, tmp_path):
    first, *rest = sorted(shutil.copytree(SAMPLE_TRAIN, tmp_path / "mail").iterdir())
    result = mailvane("eval", "-m", sample_model, "--html", first, *rest, status=os.EX_CANTCREAT)
    assert f"{first} exists" in result.stderr and result.stdout == ""
    assert first.read_bytes() == (SAMPLE_TRAIN / first.name).read_bytes()


@pytest.mark.parametrize("name, content", [
    ("Drafts", ""),
    ("index.html", "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<title>Mailvane notes</title>\n"),
    ("forwarded.html", "Subject: see this\n\n" + HEAD_OF_1_0),
], ids=range(3))
def test_no_other_file_is_touched_even_through_a_link(write, tmp_path, name, content):
    path = tmp_path / name
    path.write_text(content)
    (tmp_path / "link").symlink_to(path)
    write(path, status=os.EX_CANTCREAT)
    write(tmp_path / "link", status=os.EX_CANTCREAT)
    assert (path.read_text(), path.stat().st_mode & 0o777) == (content, 0o644)


@pytest.mark.parametrize("content", [HEAD_OF_1_0 + "x" * 500000, ""], ids=["page", "empty"])
def test_a_replaced_page_is_whole_and_private_again(write, tmp_path, content):
    path = tmp_path / "page.html"
    path.write_text(content)
    for _ in range(2):
        path.chmod(0o644)
        write(path)
        assert path.read_text().endswith("</html>\n") and path.stat().st_mode & 0o777 == 0o600


@needs_root
def test_another_users_page_is_not_filled_for_them(write, tmp_path):
    path = tmp_path / "page.html"
    path.write_text(HEAD_OF_1_0)
    shutil.chown(path, "nobody")
    write(path, status=os.EX_CANTCREAT)
    assert path.read_text() == HEAD_OF_1_0


def test_standard_output_may_be_a_pipe_or_a_file(write, tmp_path):
    piped = write("/dev/stdout").stdout
    with open(tmp_path / "out", "w") as output:
        write("/dev/stdout", stdout=output)
    assert piped.endswith("</html>\n") and (tmp_path / "out").read_text() == piped
