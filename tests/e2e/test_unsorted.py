"""Training on a few labels and a pile of unsorted mail."""

import json
import random

import pytest

from support.piles import TOPICS, message, write_mailboxes
from support.programs import mailvane
from support.stores import json_lines, mbox
from support.training import train

KNOWN = TOPICS[:3]


@pytest.fixture(scope="module")
def mail(tmp_path_factory):
    """The pile has a fourth topic, which has no folder."""
    folder = tmp_path_factory.mktemp("mail")
    write_mailboxes(folder / "archive", KNOWN, range(6))
    write_mailboxes(folder / "pile", TOPICS, range(100, 250))
    write_mailboxes(folder / "test", KNOWN, range(1000, 1050))
    write_mailboxes(folder / "foreign", TOPICS[3:], range(1000, 1050))
    return folder


@pytest.fixture(scope="module")
def report(mail):
    return train(mail / "model", "--unsorted", mail / "pile", mail / "archive")


def measure(model, mail):
    return json_lines("eval", "-m", model, mail / "test")[0]


def test_the_pile_teaches_words_that_no_example_holds(mail, report, tmp_path):
    train(tmp_path / "plain", mail / "archive")
    found = measure(mail / "model", mail)
    assert report["unsorted"]["use"] != "none"
    assert found["accuracy"] == 1 > measure(tmp_path / "plain", mail)["accuracy"]
    assert found["coverage"] > 0.9


def test_a_topic_without_a_folder_stays_unsure(mail, report):
    assert report["unsorted"]["foreign"] >= 150
    verdicts = json_lines("classify", "-m", mail / "model", mail / "foreign")
    assert {verdict["category"] for verdict in verdicts} == {None}


def test_guesses_are_not_counted(mail, report, tmp_path):
    plain = train(tmp_path / "plain", mail / "archive")
    assert report["messages"] == 18
    assert report["categories"] == plain["categories"]
    assert report["held_out"]["messages"] == plain["held_out"]["messages"]
    assert report["unsorted"]["judged"] == 18


def test_an_unsorted_inbox_is_the_same_pile(mail, report, tmp_path):
    (tmp_path / "mailvane.yaml").write_text(json.dumps({"training": {"inbox": "unsorted"}}))
    again = train(tmp_path / "model", "-c", tmp_path / "mailvane.yaml", mail / "archive",
                  f"INBOX={mail / 'pile'}")
    assert again["id"] == report["id"]


def test_a_pile_that_misleads_is_left_out(tmp_path):
    """People file by one word, and the pile's topics cut across that."""
    def marked(number, mark=""):
        return message(random.Random(number).choice(TOPICS), number, ending=mark)

    (tmp_path / "archive").mkdir()
    for place, mark in enumerate(["urgent", "later", "done"]):
        (tmp_path / f"archive/{mark}.mbox").write_bytes(
            mbox(*(marked(100 * place + n, f"{mark}\n") for n in range(60))))
    (tmp_path / "pile.mbox").write_bytes(mbox(*map(marked, range(1000, 1600))))
    plain = train(tmp_path / "plain", tmp_path / "archive")
    result = mailvane("train", "-m", tmp_path / "model", "--unsorted", tmp_path / "pile.mbox",
                      tmp_path / "archive")
    assert "Unsorted mail was not used" in result.stdout
    assert f"(model {plain['id']})" in result.stdout


def test_a_few_unsorted_messages_change_nothing(mail, tmp_path):
    few = write_mailboxes(tmp_path / "few", KNOWN, range(100, 105))
    found = train(tmp_path / "model", "--unsorted", few, mail / "archive")
    assert [found["unsorted"][key] for key in ["use", "messages", "judged"]] == ["none", 15, 0]
    assert found["id"] == train(tmp_path / "plain", mail / "archive")["id"]
