"""What a list or its archiver adds to mail is not learnt in place of the topic."""

import random

import pytest

from support.programs import SOURCE
from support.stores import json_lines, mbox, words_in, write_tree
from support.training import FILLER, TOPICS, train

LINK = "URL: <https://example.org/pipermail/{name}/attachments/20260105/0a1b2c3d/attachment.html>\n"
NOTICE = "-------------- next part --------------\nAn HTML attachment was scrubbed...\n" + LINK
MAILMAN = "_" * 47 + "\n{name} mailing list\n{name}@example.org\n"
ADDITIONS = {
    "notice": NOTICE,
    "mailman": MAILMAN,
    "quoted": "\n" + "".join(f"> > {line}\n" for line in MAILMAN.splitlines()),
    "varying": "\nUm diese Diskussion im Web zu sehen: https://example.org/{name}/{token}\n",
    "no link": "-- \nメーリングリスト {name} からお届けしています\n",
}


def lists(folder, addition, sender="s{}@example.org"):
    """Three lists whose authors write the same words."""
    chance = random.Random(1)
    words = FILLER + " ".join(TOPICS.values()).split()

    def post(name):
        token = "".join(chance.choices("abcdefgh", k=8))
        return (
            f"From: {sender.format(token)}\nSubject: {token}\n\n"
            f"{' '.join(chance.choices(words, k=30))}\n{addition.format(name=name, token=token)}"
        ).encode()

    return write_tree(folder, {
        name: mbox(*(post(name) for _ in range(100)))
        for name in ("alpha", "beta", "gamma")
    })


def accuracy(archive):
    return train(archive.with_name("model"), archive)["held_out"]["accuracy"]


@pytest.mark.parametrize("addition", ADDITIONS)
def test_lists_with_the_same_words_cannot_be_told_apart(addition, tmp_path):
    assert accuracy(lists(tmp_path / "lists", ADDITIONS[addition])) < 0.6


def test_one_senders_notices_keep_their_wording(tmp_path):
    assert accuracy(lists(tmp_path / "notices", MAILMAN, sender="robot@example.org")) > 0.9


def test_colleagues_signatures_are_evidence(tmp_path):
    signature = "\nDr {token}{token}\nThe {name} company\nhttps://{name}.example.org/\n"
    assert accuracy(lists(tmp_path / "firms", signature)) > 0.9


GERMAN = "-------------- nächster Teil --------------\nEin Dateianhang wurde abgetrennt...\n"


@pytest.mark.parametrize("body, clean", [
    ("Text.\n" + NOTICE + NOTICE + "More.\n", "Text.\nMore.\n"),
    ("Text.\n" + GERMAN + "Dateiname: a.pdf\n" + LINK, "Text.\n"),
    ("Text.\n" + "".join(f"> {line}\n" for line in NOTICE.splitlines()), "Text.\n"),
    (NOTICE.split("\n", 1)[1], ""),
])
def test_the_archivers_notice_gives_no_words(body, clean, tmp_path):
    write_tree(tmp_path, {"1": f"To: a\n\n{body}".encode(), "2": f"To: a\n\n{clean}".encode()})
    scrubbed, expected = words_in(tmp_path)
    assert scrubbed == expected


def test_an_authors_link_to_an_attachment_is_text(tmp_path):
    write_tree(tmp_path, {"1": f"To: a\n\nSee this:\n{LINK}".encode()})
    assert "see" in str(words_in(tmp_path)) and "pipermail" in str(words_in(tmp_path))


def test_a_model_of_format_1_reads_the_notice_as_it_learnt_to(tmp_path):
    write_tree(tmp_path, {"1": f"To: a\n\nText.\n{NOTICE}".encode()})
    old = SOURCE / "tests/fixtures/format-1/model"
    assert "scrubbed" in str(json_lines("terms", "-m", old, tmp_path))
