"""The public corpora, and archives made from them."""

import functools
import mailbox
import os
import random
import re
from pathlib import Path
from typing import Iterable, Mapping

from harness.files import cached, scratch

LABELLED = ["tickets", "banking77", "20news", "sogou5", "livedoor", "r-lists"]
USERS = ["beck-s", "farmer-d", "kaminski-v", "lokay-m"]  # of enron
SEPARATOR = b"From bench@example.test Thu Jan  1 00:00:00 2015\n"

Mail = Mapping[str, list[bytes]]


def corpus(name: str) -> Path:
    """The folder of "mixed-mail", or of a split such as "20news/test"."""
    folder = Path(os.environ.get("MAILVANE_CORPORA", "")) / name
    if not folder.is_dir():
        raise RuntimeError(f"set MAILVANE_CORPORA to the folder that holds {name}")
    return folder.resolve()


def categories(archive: Path) -> dict[str, Path]:
    return {path.name.removesuffix(".mbox"): path for path in sorted(archive.iterdir())}


def read_messages(path: Path) -> list[bytes]:
    """From a folder of message files, or an mbox."""
    if path.is_dir():
        return [file.read_bytes() for file in sorted(path.iterdir())]
    box = mailbox.mbox(path, create=False)
    return [box.get_bytes(key) for key in box.keys()]


@functools.cache
def mail_by_category(name: str) -> Mail:
    return {category: read_messages(path) for category, path in categories(corpus(name)).items()}


def newsgroups(split: str, *prefixes: str) -> dict[str, list[bytes]]:
    return {name: read_messages(path)
            for name, path in categories(corpus(f"20news/{split}")).items()
            if name.startswith(prefixes)}


@functools.cache
def filed_mail(user: str) -> Mail:
    """One enron user's folders, without the inbox."""
    mail = mail_by_category(f"enron/{user}")
    return {name: messages for name, messages in mail.items() if name != "INBOX"}


def all_mail(name: str) -> list[bytes]:
    """Shuffled, as mail arrives, and without mbox separators."""
    mail = [re.sub(rb"\AFrom .*\n", b"", message)
            for messages in mail_by_category(name).values() for message in messages]
    random.Random(0).shuffle(mail)
    return mail


def message_files(name: str) -> list[Path]:
    """Of a corpus that has a file for each message, shuffled."""
    files = sorted(corpus(name).glob("*/*"))
    random.Random(0).shuffle(files)
    return files


def write_mbox(path: Path, messages: Iterable[bytes]) -> None:
    with open(path, "wb") as box:
        for message in messages:
            box.write(SEPARATOR + message.replace(b"\nFrom ", b"\n>From ") + b"\n\n")


def write_archive(mail: Mail, folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    for category, messages in mail.items():
        write_mbox(folder / f"{category}.mbox", messages)
    return folder


def as_one_mbox(name: str) -> Path:
    folder = cached(f"mbox-{name.replace('/', '-')}",
                    lambda new: write_mbox(new / "all.mbox", all_mail(name)))
    return folder / "all.mbox"


@functools.cache
def one_message(name: str) -> Path:
    """A file with the corpus's message of median size."""
    mail = sorted(all_mail(name), key=len)
    path = scratch() / "message.eml"
    path.write_bytes(mail[len(mail) // 2])
    return path
