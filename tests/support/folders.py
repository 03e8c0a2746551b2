"""The ways in which Dovecot names and stores folders, for the tests of docs/filing.md."""

import re
from dataclasses import dataclass

from support.programs import SAMPLE_TRAIN
from support.recipes import recipe


@dataclass(frozen=True)
class Layout:
    on_disk: str
    separator: str
    prefix: str

    def __str__(self):
        return f"{self.on_disk}-{self.prefix}a{self.separator}b"

    def folders(self):
        """{sample topic: IMAP name}: nested, deeply nested, below the inbox, and not ASCII."""
        # Only this layout lets a name hold a dot.
        rail = "rail.example" if (self.on_disk, self.separator) == ("fs", "/") else "Rail"
        levels = {
            "billing": ["Work", "Bills"], "support": ["Work", "Help desk", "2026", "Q1"],
            "sport": ["Sport"] if self.prefix else ["INBOX", "Sport"], "招聘": ["招聘"],
            "travel": ["Trips", rail],
        }
        return {topic: self.prefix + self.separator.join(path) for topic, path in levels.items()}


LAYOUTS = [
    Layout(on_disk, separator, prefix)
    for on_disk in ["maildir++", "fs"] for separator in "./" for prefix in ["", f"INBOX{separator}"]
]

UNSEEN = {
    "billing": "billing-en", "support": "support-en", "sport": "sport-en", "招聘": "招聘-zh",
    "travel": "travel-ja",
}


def sample_messages(topic):
    return re.split(rb"^From .*\n", (SAMPLE_TRAIN / f"{topic}.mbox").read_bytes(), flags=re.M)[1:]


def filing_recipe(heading, language, replacements=None):
    return recipe(heading, language, replacements, page="filing.md")
