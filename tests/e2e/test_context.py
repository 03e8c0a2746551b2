"""The context stage, and what a model leaves alone."""

import email.utils
import json
import random

import pytest

from support.programs import mailvane
from support.training import FILLER, TOPICS, add_mail, make_archive, message, train

TORN = "\nsoil violin tulip chord about the today\n"


def verdict(model, text, *options):
    return json.loads(mailvane("classify", "--json", "-m", model, *options, input=text).stdout)


def dated(day):
    return f"Date: {email.utils.formatdate(1_600_000_000 + day * 86400)}\n"


def write(folder, texts):
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(texts):
        (folder / f"extra-{number}.eml").write_text(text)


def prose(seed, vocabulary, headers=""):
    """Mail whose words are drawn as a language's are: a few often, and most seldom."""
    chance = random.Random(seed)
    words = chance.choices(vocabulary, [1 / rank for rank in range(1, len(vocabulary) + 1)], k=60)
    return f"{headers}\n{' '.join(words)}\n"


def invented(seed, letters, count=400, length=6):
    chance = random.Random(seed)
    return ["".join(chance.choices(letters, k=length)) for _ in range(count)]


@pytest.mark.parametrize("learnt, live", [
    ("From: {}@a.test", "From: {}@a.test"),
    ("From: s{number}@a.test\nCc: {}@b.test", "Cc: {}@b.test"),
    ("List-Id: <{}.lists.test>", "List-Id: <{}.lists.test>"),
    ("Message-ID: <{}{number}@a.test>", "References: <{}3@a.test>"),
])
def test_context_sways_what_the_text_leaves_open(tmp_path, learnt, live):
    names = {"garden": "ann", "music": "bob", "sailing": "cy"}
    for topic, name in names.items():
        for number in range(30):
            add_mail(tmp_path / "mail" / topic, topic, [number],
                     learnt.format(name, number=number) + "\n")
    train(tmp_path / "model", tmp_path / "mail")

    def odds(headers):
        votes = verdict(tmp_path / "model", "Subject: today\n" + headers + TORN)["votes"]
        return (votes["garden"] + 1) / (votes["music"] + 1)

    assert odds(live.format("ann") + "\n") > 3 * odds("") > 9 * odds(live.format("bob") + "\n")


def test_a_teams_address_is_no_crutch(tmp_path):
    for topic in TOPICS:
        add_mail(tmp_path / "addressed" / topic, topic, range(30),
                 f"To: {topic}@a.test\nList-Id: <{topic}.a.test>\n")
    train(tmp_path / "model", tmp_path / "addressed")
    for topic in TOPICS:
        found = verdict(tmp_path / "model", message(topic, -1, "To: desk@a.test\n"))
        assert found["category"] == topic


def test_addresses_are_stored_only_as_keys(tmp_path):
    add_mail(make_archive(tmp_path / "mail") / "music", "music", range(50, 60),
             "To: quentin@a.test\nMessage-ID: <zebedee@a.test>\n")
    train(tmp_path / "model", tmp_path / "mail")
    stored = b"".join(path.read_bytes() for path in (tmp_path / "model/current").iterdir())
    assert b"violin" in stored and b"quentin" not in stored and b"zebedee" not in stored


def test_the_model_does_not_depend_on_which_copy_is_read_first(tmp_path):
    copies = [message("music", 99, f"Message-ID: <1@a.test>\nTo: {name}@a.test\n") for name in "ab"]
    for name, texts in ("one", copies), ("other", copies[::-1]):
        write(make_archive(tmp_path / name) / "music", texts)
        train(tmp_path / f"{name}-model", tmp_path / name)
    assert ((tmp_path / "one-model/current/manifest").read_bytes()
            == (tmp_path / "other-model/current/manifest").read_bytes())


def test_a_folder_gains_by_being_in_use_lately(tmp_path):
    def votes(name, day_of):
        for number in range(100):
            for folder, topic in ("one" if number < 50 else "two", "garden"), ("music", "music"):
                add_mail(tmp_path / name / folder, topic, [number], dated(day_of(number)))
        train(tmp_path / f"{name}-model", tmp_path / name)
        return sum(verdict(tmp_path / f"{name}-model", message("garden", -n))["votes"]["two"]
                   for n in range(1, 11))

    assert votes("later", lambda number: number) > 1.2 * votes("earlier", lambda number: -number)


def test_two_identical_folders_give_about_a_half(tmp_path):
    for name in ("one", "two"):
        add_mail(tmp_path / "mail" / name, "garden", range(30))
    train(tmp_path / "model", tmp_path / "mail")
    found = verdict(tmp_path / "model", message("garden", -1))
    assert found["category"] is None and 0.3 < found["confidence"] < 0.6


def test_one_folder_and_an_inbox_are_enough(tmp_path):
    add_mail(tmp_path / "mail/garden", "garden", range(30))
    add_mail(tmp_path / "mail/INBOX", "music", range(30))
    train(tmp_path / "model", tmp_path / "mail")
    assert verdict(tmp_path / "model", message("garden", -1))["category"] == "garden"
    for method in ("combined", "imcm", "sr", "nb"):
        found = verdict(tmp_path / "model", message("music", -1), "--method", method)
        assert (found["category"], found["reason"], found["best"]) == (None, "inbox", "garden")
        assert found["confidence"] < 0.5 and list(found["votes"]) == ["garden"]


@pytest.mark.parametrize("inbox, days, warned", [
    (["sailing"], range(60), False),
    (["sailing"], range(60, 120), True),
    (["garden", "music"], range(60), True),
])
def test_an_inbox_that_looks_unsorted_is_named(tmp_path, inbox, days, warned):
    for number in range(120):
        for topic in ("garden", "music"):
            add_mail(tmp_path / "mail" / topic, topic, [number], dated(number // 2))
        add_mail(tmp_path / "mail/INBOX", inbox[number % len(inbox)], [200 + number],
                 dated(days[number // 2]))
    result = mailvane("train", "-m", tmp_path / "model", tmp_path / "mail")
    assert ("training.inbox" in result.stdout + result.stderr) == warned


def test_a_scripts_only_folder_does_not_claim_all_its_mail(tmp_path):
    letters = "абвгдежзиклмнопрстуф"
    everyday, ours, foreign = (invented(seed, letters) for seed in range(3))

    def russian(seed, topic):
        return prose(seed, everyday) + prose(-seed, topic)

    write(make_archive(tmp_path / "mail") / "russian", (russian(n, ours) for n in range(1, 61)))
    train(tmp_path / "model", tmp_path / "mail")
    for topic, expected in (ours, "russian"), (foreign, None):
        found = [verdict(tmp_path / "model", russian(n, topic)) for n in range(100, 110)]
        assert sum(one["category"] == expected for one in found) >= 7
        assert all(one["confidence"] <= 0.75 for one in found if one["category"] is None)


def test_a_precision_does_not_let_foreign_mail_in(tmp_path):
    train(tmp_path / "model", make_archive(tmp_path / "mail", 100))
    foreign = f"\n{' '.join(FILLER + invented(0, 'abcdefgh', 10))} soil\n"
    for text, expected in (message("music", -1), "music"), (foreign, None):
        assert verdict(tmp_path / "model", text, "--precision", "90%")["category"] == expected
