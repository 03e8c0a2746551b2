"""Archives of any size, made from 20news, whose vocabulary keeps growing as real mail's does.

Each category stands on one newsgroup. A message is a real one's body with its last quarter from
anywhere, and each line gains an invented word. Their ranks have a power-law tail, so that the
vocabulary grows as the archive's size to the power 2/3 (Heaps' law). A quarter of them belong to
the category, and are all that tells it from others on the same newsgroup.
"""

import functools
import random
import time
from pathlib import Path
from typing import NamedTuple

from harness.corpora import mail_by_category, write_mbox
from harness.files import cached

TEST_MESSAGES = 5000
SHARED_SCALE = 1000
CATEGORY_SCALE = 5
FIRST_DATE, YEAR = 1_600_000_000, 31_536_000
DIGITS_AS_LETTERS = bytes.maketrans(b"0123456789", b"hiklmnorst")


class Source(NamedTuple):
    sender: bytes
    subject: bytes
    lines: list[bytes]


def parse(message: bytes) -> Source:
    head, _, body = message.partition(b"\n\n")
    headers = {line.partition(b": ")[0]: line.partition(b": ")[2] for line in head.split(b"\n")}
    return Source(headers.get(b"From", b""), headers.get(b"Subject", b""),
                  [line for line in body.split(b"\n") if line.strip()])


@functools.cache
def sources(split: str) -> list[list[Source]]:
    return [list(map(parse, mail)) for mail in mail_by_category(f"20news/{split}").values()]


def invented_words(chance: random.Random, category: int, count: int) -> list[bytes]:
    draw = chance.random
    words = [
        b"%xz%x" % (int(CATEGORY_SCALE / (1 - draw()) ** 2), category) if draw() < 0.25
        else b"%xu" % int(SHARED_SCALE / (1 - draw()) ** 2)
        for _ in range(count)
    ]
    return b" ".join(words).translate(DIGITS_AS_LETTERS).split()


def invent_message(chance: random.Random, category: int, groups: list[list[Source]]) -> bytes:
    source = chance.choice(groups[category % len(groups)])
    other = chance.choice(chance.choice(groups))
    kept = len(source.lines) * 3 // 4 + 1
    lines = [source.subject, *source.lines[:kept], *other.lines[:kept // 3]]
    subject, *body = map(b" ".join, zip(lines, invented_words(chance, category, len(lines))))
    date = time.strftime("%d %b %Y %H:%M:%S +0000",
                         time.gmtime(FIRST_DATE + chance.randrange(YEAR)))
    return b"From: %s\nSubject: %s\nDate: %s\nMessage-ID: <%x@example.test>\n\n%s\n" % (
        source.sender, subject, date.encode(), chance.getrandbits(64), b"\n".join(body))


def generated(messages: int, categories: int) -> Path:
    """A folder with train/ and test/. The test mail is made from 20news's test split."""
    def make(folder: Path) -> None:
        for split, total in [("train", messages), ("test", TEST_MESSAGES)]:
            (folder / split).mkdir()
            for category in range(categories):
                chance = random.Random(f"{split} {category}")
                write_mbox(folder / split / f"topic-{category:03}.mbox",
                           (invent_message(chance, category, sources(split))
                            for _ in range(total // categories)))

    return cached(f"generated-{messages}-{categories}", make)
