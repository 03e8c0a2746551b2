"""`report`: stored tags against where the mail is now."""

import datetime
import email.utils
import os
import time

import pytest

from support.programs import mailvane, needs_root, run
from support.stores import json_lines, message, write_tree

ANN, BOB = 61001, 61002
DAY = 86400
TEMPLATES = "model_template: models/{user}\narchives_template: home/{user}/Maildir\n"


def stored(tag, filed=False, days_old=0, *headers):
    date = email.utils.formatdate(time.time() - days_old * DAY)
    marks = [f"X-Mailvane-Filed: {tag}"] if filed else []
    return message("hello", f"Date: {date}", f"X-Mailvane-Category: {tag}", *marks, *headers)


def maildir(path, folders):
    """`folders` maps "" (the inbox) and each folder's name to its mail, which has been read."""
    for name, messages in {"": [], **folders}.items():
        folder = path / f".{name}" if name else path
        for part in ("cur", "new", "tmp"):
            (folder / part).mkdir(parents=True)
        write_tree(folder, {f"cur/{number}:2,S": raw for number, raw in enumerate(messages)})
    return path


def counted(row):
    return {key: value for key, value in row.items() if type(value) is int and value}


def test_every_fate_is_told_apart(tmp_path):
    thread = "X-Mailvane-Status: confidence=0.90; method=combined;\n route=thread"
    mail = maildir(tmp_path, {
        "": [stored("bills", True)] * 2 + [stored("bills")] * 4 + [stored("unsure")] * 6,
        "bills": [stored("bills", True)] * 11 + [message("old")] * 8,
        "trips": [stored("bills", True)] * 3 + [stored("unsure")] * 5 + [stored("trips")]
        + [stored("bills", False, 0, thread)] * 7 + [stored("holidays", True)] * 9,
    })
    write_tree(mail, {".bills/new/1": stored("bills", True)})
    [result] = json_lines("report", mail)
    assert counted(result) == {
        "tagged": 31, "left_in_place": 13, "moved_elsewhere": 3, "moved_back": 2, "not_filed": 4,
        "folder_gone": 9, "unsure_then_filed": 5, "unsure_left": 6, "followed_thread": 7,
        "untagged": 8, "filed": 26, "unread_in_place": 1,
    }
    assert (result["precision"], result["advisory"]) == (pytest.approx(13 / 18), False)
    assert [(name, row["precision"]) for name, row in result["categories"].items()] == [
        ("bills", pytest.approx(12 / 17)), ("trips", 1), ("holidays", None)]
    assert result["categories"]["trips"]["unsure_then_filed"] == 5
    text = mailvane("report", mail).stdout
    assert "72.2%" in text and "advisory" not in text


def test_weeks_begin_on_monday_and_days_count_back_from_now(tmp_path):
    def on(date, tag):
        return message("hello", f"Date: {date}", f"X-Mailvane-Category: {tag}")

    mail = maildir(tmp_path, {"trips": [message("old")], "bills": [
        on("Sun, 7 Jan 2024 23:59:00 +0000", "bills"), on("Mon, 8 Jan 2024 00:01 +0000", "trips"),
        on("1 Jan 9999 00:00 +0000", "bills"), on("soon", "bills"), stored("bills", days_old=2),
    ]})
    day = datetime.datetime.now(datetime.timezone.utc).date() - datetime.timedelta(2)
    monday = str(day - datetime.timedelta(day.weekday()))
    [result] = json_lines("report", mail)
    assert result["tagged"] == 5
    assert [(week, row["precision"]) for week, row in result["weeks"].items()] == [
        ("2024-01-01", 1), ("2024-01-08", 0), (monday, 1)]
    assert [json_lines("report", "--days", days, mail)[0]["tagged"] for days in (1, 3)] == [0, 1]


def test_advisory_tags_are_called_so_whatever_the_inbox_setting(tmp_path):
    (tmp_path / "c.yaml").write_text("model: m\narchives: mail\ntraining: {inbox: skip}\n")
    maildir(tmp_path / "mail", {"": [stored("bills")] * 3, "bills": [stored("bills")]})
    page = tmp_path / "page.html"
    text = mailvane("report", "-c", tmp_path / "c.yaml", "--html", page).stdout
    for output in (text, page.read_text()):
        assert "only advisory: nothing is being filed" in output and "moved 3 that" in output
        assert "would be 25.0%" in output
    assert page.stat().st_mode & 0o077 == 0


def test_a_forged_tag_stays_text(tmp_path):
    forged = [stored("<script>x</script>"), stored("=?utf-8?q?=1B[2J=09a?="), stored("é" * 300)]
    mail = maildir(tmp_path / "mail", {"": forged})
    text = mailvane("report", "--html", tmp_path / "page.html", mail).stdout
    page = (tmp_path / "page.html").read_text()
    assert "&lt;script&gt;" in page and "<script" not in page
    assert "\x1b" not in text + page
    assert "<script>x</script>" in json_lines("report", mail)[0]["categories"]


@pytest.fixture
def site(public_tmp):
    kept = [stored("bills", True)]
    maildir(public_tmp / "home/ann/Maildir", {"": kept, "bills": kept * 3})
    maildir(public_tmp / "home/bob/Maildir", {"": kept, "bills": kept})
    maildir(public_tmp / "home/cy/Maildir", {"": [stored("bills")]})
    maildir(public_tmp / "home/new/Maildir", {})
    (public_tmp / "c.yaml").write_text(TEMPLATES)
    return public_tmp


def names(results):
    return [os.path.basename(result["model"]) for result in results]


def test_all_models_come_worst_first(site):
    results = json_lines("report", "-c", site / "c.yaml", "--all")
    assert names(results) == ["bob", "ann", "cy"]
    assert [result["advisory"] for result in results] == [False, False, True]
    assert json_lines("report", "-c", site / "c.yaml", "-m", site / "models/ann") == [results[1]]
    text = mailvane("report", "-c", site / "c.yaml", "--all", "--html", site / "all.html").stdout
    for output in (text, (site / "all.html").read_text()):
        assert "For 1 of the 3 models" in output and "66.7%" in output
        assert output.index("models/bob") < output.index("models/ann")
    assert not (site / "models").exists()


@needs_root
@pytest.mark.parametrize("arguments", [["--all"], ["-m", "models/bob"]])
def test_root_reads_only_what_the_owner_may(site, arguments):
    for user, uid in [("ann", ANN), ("bob", BOB)]:
        run("chown", "-R", uid, site / "home" / user)
        run("chmod", "-R", "go=", site / "home" / user)
    secret = site / "home/bob/Maildir/cur/planted:2,S"
    secret.write_bytes(stored("secret"))
    secret.chmod(0o600)
    result = json_lines("report", "-c", site / "c.yaml", *arguments, cwd=site)[0]
    assert (list(result["categories"]), result["unreadable"]) == (["bills"], 1)


@needs_root
def test_one_closed_mailbox_fails_but_hides_no_other(site):
    (site / "home/ann/Maildir").chmod(0o700)
    results = json_lines("report", "-c", site / "c.yaml", "--all", status=os.EX_NOPERM)
    assert names(results) == ["bob", "cy"]


@pytest.mark.parametrize("arguments, complaint", [
    (["--all", "-m", "model"], "from the configuration"),
    (["--days", "0", "mail"], "--days needs"),
    (["-m", "model"], "name them on the command line"),
])
def test_refusals(tmp_path, arguments, complaint):
    (tmp_path / "c.yaml").write_text("")
    result = mailvane("report", "-c", tmp_path / "c.yaml", *arguments, status=os.EX_USAGE)
    assert complaint in result.stderr
