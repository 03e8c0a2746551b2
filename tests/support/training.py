"""Small archives and model folders, for the tests of train, info and rollback."""

import json
import os
import random

from support.programs import mailvane

TOPICS = {
    "garden": "soil seed compost tulip hedge spade bloom weed mulch prune",
    "music": "chord violin tempo choir melody piano octave drum concert tune",
    "sailing": "mast keel harbour anchor tide rudder jib knot deck buoy",
}
FILLER = "the a we should about today think maybe after with some more very that".split()


def message(topic, number, headers=""):
    """A message that follows from its arguments alone."""
    chance = random.Random(f"{topic} {number}")
    words = chance.choices(TOPICS[topic].split(), k=12) + chance.choices(FILLER, k=12)
    chance.shuffle(words)
    return f"{headers}Subject: {words[0]} {topic[0]}{number}\n\n{' '.join(words)}\n"


def add_mail(folder, topic, numbers, headers=""):
    folder.mkdir(parents=True, exist_ok=True)
    for number in numbers:
        (folder / f"{topic}-{number}.eml").write_text(message(topic, number, headers))


def make_archive(path, count=30):
    for topic in TOPICS:
        add_mail(path / topic, topic, range(count))
    return path


def make_maildir(path, topics=TOPICS, count=15):
    """A Maildir++ of mail that has been read."""
    for folder in [path, *(path / f".{topic}" for topic in topics)]:
        for part in ("cur", "new", "tmp"):
            (folder / part).mkdir(parents=True)
    for topic in topics:
        for number in range(count):
            (path / f".{topic}/cur/{number}.host:2,S").write_text(message(topic, number))
    return path


def train(model, *arguments, **options):
    """Run `train --json` and return its report."""
    return json.loads(mailvane("train", "--json", "-m", model, *arguments, **options).stdout)


def info(model, *arguments, **options):
    return json.loads(mailvane("info", "--json", "-m", model, *arguments, **options).stdout)


def best(model, topic, **options):
    """The category that a model gives an unseen message on the topic."""
    result = mailvane("classify", "--json", "-m", model, input=message(topic, -1), **options)
    return json.loads(result.stdout)["best"]


def snapshot(folder):
    """All that a folder holds, for comparing."""
    return {
        path: os.readlink(path) if path.is_symlink() else path.is_dir() or path.read_bytes()
        for path in folder.rglob("*")
    }


def names(folder):
    return sorted(os.listdir(folder))
