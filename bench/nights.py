#!/usr/bin/python3
"""Nightly retraining on 20news, where the mailbox fills with the model's own verdicts.

The talk.* groups belong in the inbox, and each other group has a folder. Part of the training split
starts a Maildir, and more of it arrives each day. A tagged message is filed where the model chose,
with its headers; unsure mail stays in the inbox. A third of what is in the wrong place is moved to
the right one. Each night's model is judged on the test split, which is later mail. The floor:
accuracy on the folders' mail never falls more than half a point below the first night's, and ends
above it.
"""

import argparse
import email.utils
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CORRECTED = 1 / 3
GREATEST_FALL = 0.005
DAY = 24 * 60 * 60
INBOX = "INBOX"


def home(group: Path) -> str:
    """Where a newsgroup's mail belongs."""
    return INBOX if group.name.startswith("talk.") else group.name


class Site:
    """A Maildir and its model."""

    def __init__(self, program: Path, folder: Path) -> None:
        self.program = program
        self.maildir = folder / "mail"
        self.model = folder / "model"

    def run(self, command: str, *paths: str | Path) -> str:
        arguments: list[str | Path] = [self.program, command, "--json", "-m", self.model, *paths]
        return subprocess.run(arguments, check=True, stdout=subprocess.PIPE, text=True).stdout

    def file(self, message: Path, category: str, date: float, tag: str | None, read: bool) -> None:
        headers = f"Date: {email.utils.formatdate(date)}\n"
        if tag is not None:
            headers += f"X-Mailvane-Category: {tag}\n"
        if tag not in (None, "unsure"):
            headers += f"X-Mailvane-Filed: {tag}\n"
        for part in ("cur", "new", "tmp"):
            (self.maildir / category / part).mkdir(parents=True, exist_ok=True)
        name = f"{message.parent.name}-{message.name}:2,{'S' if read else ''}"
        (self.maildir / category / "cur" / name).write_bytes(
            headers.encode() + message.read_bytes()
        )

    def deliver(self, mail: list[Path], date: float, read: float, chance: random.Random) -> None:
        for message, line in zip(mail, self.run("classify", *mail).splitlines(), strict=True):
            tag, truth = json.loads(line)["category"], home(message.parent)
            folder = tag or INBOX
            if folder != truth and chance.random() < CORRECTED:
                self.file(message, truth, date, tag or "unsure", True)
            else:
                self.file(message, folder, date, tag or "unsure", chance.random() < read)


def simulate(site: Site, options: argparse.Namespace) -> list[float]:
    """Each night's accuracy on later mail."""
    corpus = options.corpora / "20news"
    chance = random.Random(options.seed)
    mail = sorted(corpus.glob("train/*/*"))
    chance.shuffle(mail)
    if options.start + (options.nights - 1) * options.daily > len(mail):
        sys.exit(f"20news has only {len(mail)} training messages")
    date = time.time() - options.nights * DAY
    for message in mail[:options.start]:
        site.file(message, home(message.parent), date, None, True)

    test = [f"{home(group)}={group}" for group in sorted(corpus.glob("test/*"))]
    accuracies = []
    print("Night  Messages  Unread  Corrections  Held out  Later mail  Filed right  Inbox filed")
    for night in range(options.nights):
        if night > 0:
            first = options.start + (night - 1) * options.daily
            arrivals = mail[first:first + options.daily]
            site.deliver(arrivals, date + night * DAY, options.read, chance)
        report = json.loads(site.run("train", site.maildir))
        later = json.loads(site.run("eval", *test))
        accuracies.append(later["accuracy"])
        print(
            f"{night + 1:5} {report['messages']:9} {report['unchecked']:7}"
            f" {report['corrections']:12} {report['held_out']['accuracy']:9.1%}"
            f" {later['accuracy']:11.2%} {later['filed_right']:12.1%}"
            f" {later['inbox']['filed_away']:12.1%}",
            flush=True,
        )
    return accuracies


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    build = Path(os.environ.get("MAILVANE_BUILD", Path(__file__).resolve().parents[1] / "build"))
    corpora = os.environ.get("MAILVANE_CORPORA")
    parser.add_argument("--build", type=Path, default=build)
    parser.add_argument("--corpora", type=Path, default=corpora, required=not corpora)
    parser.add_argument("--nights", type=int, default=30)
    parser.add_argument("--start", type=int, default=2000, help="messages on the first night")
    parser.add_argument("--daily", type=int, default=150, help="new messages each day")
    parser.add_argument("--read", type=float, default=0, help="share of uncorrected mail read")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        first, *later = simulate(Site(options.build / "mailvane", Path(folder)), options)
    reached = min(later) >= first - GREATEST_FALL and later[-1] > first
    print(
        f"First night {first:.2%}, lowest since {min(later):.2%}, last {later[-1]:.2%}: "
        f"the floor is {'reached' if reached else 'MISSED'}"
    )
    return 0 if reached else 1


if __name__ == "__main__":
    sys.exit(main())
