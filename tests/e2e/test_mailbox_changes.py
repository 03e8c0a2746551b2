"""What people do to their mailboxes: which of it `train --all` follows at once, and the gate."""

import json
import os
import shutil
import time

import pytest

from support.programs import mailvane
from support.training import info, make_maildir, message, names

# Zones in which it is now that time. The trainer's day begins between the two.
NOON = f"UTC{time.gmtime().tm_hour - 12:+}"
MIDNIGHT = f"UTC{time.gmtime().tm_hour:+}"


class Mailbox:
    def __init__(self, site):
        self.site = site
        self.maildir = make_maildir(site / "Maildir", ["garden", "music"])
        self.model = site / "model"
        make_maildir(self.maildir / ".Sent", [])
        for number in range(15):
            self.put(f"cur/{number}.host:2,S", "sailing", number)

    def put(self, name, topic="music", number=99, headers=""):
        (self.maildir / name).write_text(message(topic, number, headers))
        return self.maildir / name

    def move(self, old, new):
        (self.maildir / old).rename(self.maildir / new)

    def train(self, settings="", zone=NOON, **options):
        """What became of the model."""
        config = self.site / "mailvane.yaml"
        config.write_text(f"model: model\narchives: Maildir\n{settings}")
        result = mailvane("train", "--all", "--json", "-c", config, env={"TZ": zone}, **options)
        return json.loads(result.stdout).get("reason", "published")


@pytest.fixture
def box(public_tmp):
    box = Mailbox(public_tmp)
    assert box.train() == "published"
    return box


def test_arrivals_and_reading_wait_for_the_night(box):
    now = int(time.time())
    for step in (
        lambda: None,
        lambda: box.put(f"new/{now}.a", "sailing"),
        lambda: box.move(f"new/{now}.a", f"cur/{now}.a:2,S"),
        lambda: box.put(f".music/new/{now}.b"),
        lambda: box.move(f".music/new/{now}.b", f".music/cur/{now}.b:2,RS"),
        lambda: box.put(".Sent/cur/1:2,S"),
        lambda: box.put("dovecot-uidlist"),
    ):
        step()
        assert box.train() == "unchanged"
    assert box.train("milter: {model_memory: 1G}") == "unchanged"
    assert box.train(zone=MIDNIGHT) == "published"
    assert box.train(zone=MIDNIGHT) == "unchanged"


def arrive_and_move(box):
    box.put(".music/new/x")
    box.move(".music/new/x", "cur/x:2,S")


def arrive_and_move_by_imap(box):
    box.put(".music/new/other", number=98)
    os.utime(box.put(f"new/{int(time.time())}.x"), (0, time.time() - 60))


def drag_back_at_once(box):
    box.put(".music/new/other", number=98)
    path = box.put(f"new/{int(time.time())}.x")
    path.write_text("X-Mailvane-Filed: music\n" + path.read_text())


@pytest.mark.parametrize("act", [
    lambda box: box.move("cur/0.host:2,S", ".music/new/0.host"),
    lambda box: box.move(".music/cur/0.host:2,S", ".music/cur/0.host:2,ST"),
    lambda box: (box.maildir / "cur/0.host:2,S").unlink(),
    lambda box: box.put(".music/cur/x:2,S"),
    lambda box: box.move(".music", ".tunes"),
    arrive_and_move,
    arrive_and_move_by_imap,
    drag_back_at_once,
], ids=["moved", "trashed", "removed", "filed", "renamed", "new and moved", "new and dragged",
        "dragged back"])
def test_what_someone_did_is_learnt_at_once(box, act):
    act(box)
    assert box.train() in ("published", "identical")
    assert box.train() == "unchanged"


def test_a_change_of_settings_or_of_the_live_version_is_followed(box):
    assert box.train("categories: {rename: {music: tunes}}") == "published"
    mailvane("rollback", "-m", box.model)
    mailvane("rollback", "-m", box.model, "--unpin")
    assert box.train("categories: {rename: {music: tunes}}") == "published"


def test_an_mbox_counts_unless_it_is_the_inbox(public_tmp):
    def append(name, topic, numbers):
        with open(public_tmp / "mail" / name, "a") as file:
            for number in numbers:
                file.write(f"From a@b.test Mon Jan  1 00:00:00 2024\n{message(topic, number)}\n")

    def result():
        return json.loads(mailvane("train", "--all", "--json", "-c", config).stdout).get("reason")

    config = public_tmp / "mailvane.yaml"
    config.write_text("model: model\narchives: mail\n")
    (public_tmp / "mail").mkdir()
    for name, topic in (("Inbox", "sailing"), ("garden", "garden"), ("music", "music")):
        append(name, topic, range(15))
    assert result() is None
    append("Inbox", "sailing", [20])
    assert result() == "unchanged"
    append("music", "music", [20])
    assert result() is None


@pytest.mark.parametrize("empty_inbox", [False, True])
def test_tidying_passes_until_no_folder_is_left(box, empty_inbox):
    for path in sorted(box.maildir.glob(".*/cur/*"))[::2]:
        path.unlink()
    assert box.train() == "published"
    shutil.rmtree(box.maildir / ".music")
    assert box.train() == "published" and list(info(box.model)["categories"]) == ["garden"]

    (box.maildir / ".garden").rename(box.site / "garden")
    for path in box.maildir.glob("cur/*") if empty_inbox else []:
        path.unlink()
    assert box.train() == "withdrawn" and box.train() == "unchanged"
    assert not {"current", "refused"} & set(names(box.model))
    mailvane("classify", "-m", box.model, input=message("garden", -1), status=os.EX_NOINPUT)

    (box.site / "garden").rename(box.maildir / ".garden")
    box.put("cur/x:2,S", "sailing")
    assert box.train() == "published"


def test_a_mailbox_does_not_excuse_the_archive_beside_it(box):
    export = make_maildir(box.site / "export", ["sailing"], count=60) / ".sailing"
    arguments = ["train", "-m", box.site / "both", box.maildir, f"boats={export}"]
    mailvane(*arguments)
    for path in sorted(export.glob("cur/*"))[10:]:
        path.unlink()
    assert "shrunk" in mailvane(*arguments, status=os.EX_UNAVAILABLE).stderr


def test_mail_that_is_dragged_back_passes_the_gate(box):
    filed = "X-Mailvane-Category: music\nX-Mailvane-Filed: music\n"
    for number in range(100, 200):
        box.put(f"cur/{number}.host:2,S", "sailing", number)
        box.put(f".music/cur/{number}.host:2,S", "music", number)
    assert box.train() == "published"
    for number in range(200, 280):
        box.put(f"cur/{int(time.time()) + 60}.{number}:2,S", "music", number, filed)
    assert box.train() == "published"


@pytest.mark.parametrize("topics, settings, warns", [
    (["garden", "music"], "", True),
    (["garden", "music"], "training: {inbox: unsorted}", False),
    (["sailing"], "", False),
])
def test_an_inbox_that_looks_unsorted_is_named(tmp_path, topics, settings, warns):
    maildir = make_maildir(tmp_path / "Maildir", ["garden", "music"], count=100)
    for number in range(100, 300):
        text = message(topics[number % len(topics)], number)
        (maildir / f"cur/{number}.host:2,S").write_text(text)
    (tmp_path / "mailvane.yaml").write_text(f"model: model\narchives: Maildir\n{settings}")
    result = mailvane("train", "-c", tmp_path / "mailvane.yaml")
    assert ("training.inbox: unsorted" in result.stderr) == warns
