"""`mailvane suggest`: the topics in unsorted mail, and what to label next."""

import collections
import os
import stat
from pathlib import Path

import pytest

from support.piles import TOPICS, message, vocabulary, write_mailboxes
from support.programs import SAMPLE_TRAIN, mailvane
from support.stores import json_lines, mbox
from support.training import snapshot, train


@pytest.fixture
def pile(tmp_path):
    return write_mailboxes(tmp_path / "pile", TOPICS, range(80))


def mailbox_of(source):
    return Path(source.rsplit(":", 1)[0]).stem


def make_up(group):
    return collections.Counter(map(mailbox_of, group["sources"]))


def test_finds_the_topics_and_their_number(pile):
    groups = json_lines("suggest", pile)
    assert sorted(tuple(make_up(group).items()) for group in groups) == [
        ((topic, 80),) for topic in sorted(TOPICS)]
    for group in groups:
        assert group["messages"] == 80
        assert len(group["words"]) == 8
        assert set(group["words"]) <= set(vocabulary(mailbox_of(group["sources"][0])))
        assert len(set(group["examples"]) & set(group["sources"])) == len(group["subjects"]) == 10


def test_takes_the_numbers_of_groups_and_examples(pile):
    groups = json_lines("suggest", "--groups", 7, "--examples", 2, pile)
    assert [len(group["examples"]) for group in groups] == [2] * 7


def test_text_gives_subject_and_path_and_no_control_character(tmp_path):
    (tmp_path / "pile.mbox").write_bytes(mbox(
        *(message("music", n, subject=f"=?utf-8?q?tune_{n}_=1B[2J?=") for n in range(8))))
    text = mailvane("suggest", "--groups", 1, tmp_path / "pile.mbox").stdout
    assert "8 messages" in text and f"{tmp_path}/pile.mbox:3  tune 2 " in text
    assert "\x1b" not in text


def test_a_long_thread_and_a_signature_are_no_topics(tmp_path):
    signature = " ".join(vocabulary("small print")[:60]) + "\n"
    pile = tmp_path / "pile"
    pile.mkdir()
    for topic in TOPICS:
        (pile / f"{topic}.mbox").write_bytes(mbox(
            *(message(topic, n, ending=signature * (n % 2)) for n in range(80))))
    (pile / "thread.mbox").write_bytes(mbox(
        *(message("lunch", n, subject="Re: lunch") for n in range(120))))
    groups = json_lines("suggest", pile)
    assert len(groups) == len(TOPICS)
    for group in groups:
        assert len(make_up(group).keys() - {"thread"}) == 1
        assert not set(group["words"]) & {*signature.split(), *vocabulary("lunch")}


def test_one_senders_notices_are_no_topic(pile):
    (pile / "cron.mbox").write_bytes(mbox(*(
        f"From: cron@example.org\nSubject: Job {n} failed\n\nThe nightly job {n} failed on host "
        f"{n % 7} with status {n % 3}. See its log.\n".encode() for n in range(200))))
    groups = json_lines("suggest", pile)
    assert sorted(make_up(group).most_common(1)[0][0] for group in groups) == sorted(TOPICS)
    left_out = 200 - sum(make_up(group)["cron"] for group in groups)
    assert left_out > 190
    assert f"notices: {left_out}, such as {pile}/cron.mbox:" in mailvane("suggest", pile).stderr


def test_a_web_form_is_no_source_of_notices(tmp_path):
    form = "\n".join(vocabulary("form")[:40]) + "\n"
    (tmp_path / "pile.mbox").write_bytes(mbox(*(
        message(topic, n, "form@example.org", ending=form * (topic == "music"))
        for topic in TOPICS for n in range(80))))
    groups = json_lines("suggest", tmp_path / "pile.mbox")
    assert [group["messages"] for group in groups] == [80] * 4


def test_chinese_and_japanese_give_words():
    words = [word for group in json_lines("suggest", "--groups", 15, SAMPLE_TRAIN)
             for word in group["words"]]
    assert {"发票", "試合"} <= set(words)


def test_written_groups_are_an_archive_of_whole_messages(pile, tmp_path):
    before = snapshot(pile)
    groups = json_lines("suggest", "--write", tmp_path / "groups", pile)
    assert snapshot(pile) == before
    assert stat.S_IMODE((tmp_path / "groups").stat().st_mode) == 0o700
    folders = sorted((tmp_path / "groups").iterdir())
    for number, (group, folder) in enumerate(zip(groups, folders, strict=True), 1):
        assert folder.name == "-".join([f"{number:02}", *group["words"][:3]])
        assert {file.read_bytes().rstrip() for file in folder.iterdir()} == {
            message(mailbox_of(source), int(source.rsplit(":", 1)[1]) - 1).rstrip()
            for source in group["examples"]}
    report = train(tmp_path / "model", "--unsorted", pile, tmp_path / "groups")
    assert list(report["categories"]) == [folder.name for folder in folders]


def test_write_touches_nothing_that_exists(pile, tmp_path):
    (tmp_path / "taken").mkdir()
    (tmp_path / "link").symlink_to(pile)
    before = snapshot(tmp_path)
    for folder, status, cause in [("taken", os.EX_CANTCREAT, "exists"),
                                  ("pile/music.mbox", os.EX_CANTCREAT, "exists"),
                                  ("link/new", os.EX_USAGE, "is inside"),
                                  ("no/new", os.EX_CANTCREAT, "No such file")]:
        assert cause in mailvane("suggest", "--write", tmp_path / folder, pile,
                                 status=status).stderr
    assert "twice" in mailvane("suggest", "--write", tmp_path / "new", "-",
                               status=os.EX_USAGE).stderr
    assert snapshot(tmp_path) == before


def test_with_a_model_the_new_topic_comes_first_and_labelled_mail_is_not_asked_for(pile, tmp_path):
    archive = write_mailboxes(tmp_path / "archive", TOPICS[:3], range(40))
    train(tmp_path / "model", "--unsorted", pile, archive)
    new, *known = json_lines("suggest", "-m", tmp_path / "model", pile)
    assert new["category"] is None and make_up(new) == {"lottery": 80}
    assert sorted(group["category"] for group in known) == TOPICS[:3]
    for group in known:
        assert all(int(source.rsplit(":", 1)[1]) > 40 for source in group["examples"])
    assert "fits no category yet" in mailvane("suggest", "-m", tmp_path / "model", pile).stdout


@pytest.mark.parametrize("count", [0, 1, 2, 3, 9])
def test_a_tiny_pile_gives_groups_or_a_reason(tmp_path, count):
    (tmp_path / "pile.mbox").write_bytes(mbox(*(message("music", n) for n in range(count))))
    result = mailvane("suggest", "--groups", 5, tmp_path / "pile.mbox", status=None)
    assert result.returncode == (os.EX_DATAERR if count < 2 else os.EX_OK), result.stderr
    assert "mailvane: " in result.stderr if count < 2 else "such as" in result.stdout


@pytest.mark.parametrize("value", ["0", "1001", "-1", "many"])
def test_a_bad_number_is_refused(value):
    assert "from 1 to 1000" in mailvane("suggest", "--groups", value, SAMPLE_TRAIN,
                                        status=os.EX_USAGE).stderr
