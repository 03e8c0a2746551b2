"""`eval --replay`: training on the past and judging what came next."""

import email.utils
import os
import pty

import pytest

from support.programs import mailvane
from support.stores import json_lines, write_tree
from support.training import make_archive, message

START = 1_600_000_000
HOUR = 3600


def dated(root, filings):
    """An archive of (folder, topic) pairs an hour apart, in files whose names run backwards."""
    files = {}
    for number, (folder, topic) in enumerate(filings):
        date = f"Date: {email.utils.formatdate(START + number * HOUR)}\n"
        files[f"{folder}/{999 - number}.eml"] = message(topic, number, date).encode()
    return write_tree(root, files)


def steady(count, topics=("garden", "music")):
    return [(topic, topic) for _ in range(count // len(topics)) for topic in topics]


def replay(*arguments, **options):
    [result] = json_lines("eval", "--replay", *arguments, **options)
    return result


def test_all_but_the_first_step_is_judged(tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    result = replay("--step", "40", dated(tmp_path / "mail", steady(100)), env={"TMPDIR": scratch})
    assert (result["messages"], result["accuracy"]) == (60, 1)
    assert result["replay"] == {"step": 40, "models": 2, "undated": 0, "before_model": 40,
                                "new_folder": 0, "new_folder_tagged": 0, "unchecked": 0}
    assert not os.listdir(scratch)


def test_no_model_sees_the_future(tmp_path):
    swapped = [("garden", "music"), ("music", "garden")] * 20
    result = replay("--step", "40", dated(tmp_path, steady(40) + swapped))
    assert (result["messages"], result["accuracy"]) == (40, 0)


def test_mail_of_a_folder_that_did_not_exist_is_not_judged(tmp_path):
    later = steady(60, ("garden", "music", "sailing"))
    result = replay("--step", "30", dated(tmp_path, steady(30) + later))
    assert result["replay"]["new_folder"] == 10
    assert result["categories"]["sailing"]["messages"] == 10
    assert result["unknown_categories"] == []


def test_undated_mail_is_shuffled_and_the_page_says_so(tmp_path):
    page = tmp_path / "page.html"
    text = mailvane("eval", "--replay", "--html", page, make_archive(tmp_path / "mail")).stdout
    for output in (text, page.read_text()):
        assert "90 without a date" in output
        assert "folder was still empty" not in output


def test_a_terminal_shows_progress(tmp_path):
    screen, terminal = pty.openpty()
    archive = dated(tmp_path, steady(60))
    mailvane("eval", "--replay", "--step", "30", archive,
             preexec_fn=lambda: os.dup2(terminal, 2))
    assert b"Replaying: 30 of 60" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize("arguments, status, complaint", [
    (["--replay", "-m", "model"], 64, "trains its own models"),
    (["--replay", "--step", "0"], 64, "number of messages"),
    (["--step", "10"], 64, "goes with --replay"),
    (["--replay", "--step", "20"], 65, "leaves none of the 20"),
])
def test_refusals(tmp_path, arguments, status, complaint):
    assert complaint in mailvane("eval", *arguments, dated(tmp_path, steady(20)),
                                 status=status).stderr


@pytest.mark.parametrize("use, judged", [("left", 20), ("unsorted", 0), ("skip", 0)])
def test_only_an_inbox_that_was_left_is_judged(tmp_path, use, judged):
    (tmp_path / "c.yaml").write_text(f"training: {{inbox: {use}}}\n")
    archive = dated(tmp_path / "mail", steady(60) + [("INBOX", "garden"), ("music", "music")] * 20)
    result = replay("-c", tmp_path / "c.yaml", "--step", "60", archive)
    assert result["inbox"] == {"messages": judged, "filed_away": 1 if judged else 0}
    assert (result["messages"], result["filed_right"]) == (20, 1)
    assert result["precision"] == (0.5 if judged else 1)


@pytest.mark.parametrize("count, trainings", [(100, 4), (700, 19)])
def test_the_default_step_bounds_the_number_of_trainings(tmp_path, count, trainings):
    assert replay(dated(tmp_path, steady(count)))["replay"]["models"] == trainings
