"""Unsorted mail for tests: topics with so many words that a few examples hold only some."""

import random

from support.stores import mbox

TOPICS = ["garden", "music", "sailing", "lottery"]
FILLER = "the a we should about today think maybe after with some more very that".split()


def vocabulary(topic):
    """Made-up words, whose spelling says nothing of the topic."""
    chance = random.Random(topic)
    return ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=9)) for _ in range(150)]


def message(topic, number, sender=None, subject=None, ending=""):
    chance = random.Random(f"{topic} {number}")
    words = chance.choices(vocabulary(topic), k=12) + chance.choices(FILLER, k=12)
    chance.shuffle(words)
    return (f"From: {sender or f'user{chance.randrange(40)}@example.org'}\n"
            f"Subject: {subject or ' '.join(words[:5])}\n\n"
            f"{' '.join(words[5:])}\n{ending}").encode()


def write_mailboxes(folder, topics, numbers):
    """An mbox for each topic, which serves as an archive or as a pile."""
    folder.mkdir()
    for topic in topics:
        (folder / f"{topic}.mbox").write_bytes(mbox(*(message(topic, n) for n in numbers)))
    return folder
