"""Labelled Korean text as mail: LibreOffice's help pages, by the program that they describe."""

import html
import random
import re
from email.message import EmailMessage
from pathlib import Path
from typing import Optional

from harness.corpora import write_archive
from harness.files import cached, scratch
from harness.support import run

PACKAGE = "libreoffice-help-ko"
PROGRAMS = ["sbasic", "scalc", "schart", "shared", "simpress", "swriter"]


def as_mail(page: Path) -> Optional[bytes]:
    """The page's own headings and paragraphs, where they have been translated."""
    content = page.read_text().partition('id="DisplayArea"')[2].partition("<footer")[0]
    blocks = [html.unescape(re.sub(r"<[^>]*>", "", block))
              for _, block in re.findall(r"<(p|h\d)\b[^>]*>(.*?)</\1>", content, re.S)]
    korean = [" ".join(block.split()) for block in blocks if re.search("[가-힣]", block)]
    if len(korean) < 3:
        return None
    message = EmailMessage()
    message["Subject"] = korean[0]
    message.set_content("\n\n".join(korean[1:]), cte="8bit")
    return message.as_bytes()


def make_archives(folder: Path) -> None:
    # Only its files are wanted, and packaging/setup would fetch LibreOffice along with them.
    tree = scratch()
    run("apt-get", "-qq", "download", PACKAGE, cwd=tree, timeout=None)
    run("dpkg-deb", "--extract", *tree.glob("*.deb"), tree)
    train, test = {}, {}
    for name in PROGRAMS:
        pages = sorted(tree.glob(f"usr/share/libreoffice/help/ko/text/{name}/**/*.html"))
        mail = list(filter(None, map(as_mail, pages)))
        random.Random(0).shuffle(mail)
        train[name], test[name] = mail[::2], mail[1::2]
    write_archive(train, folder / "train")
    write_archive(test, folder / "test")


def korean_archives() -> Path:
    """A folder with train/ and test/."""
    return cached("korean", make_archives)
