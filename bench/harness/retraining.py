"""What `train --all` costs when it runs every quarter of an hour."""

import json
import os
import random
from pathlib import Path

from harness import product
from harness.corpora import mail_by_category
from harness.files import scratch
from harness.report import Figure, Figures
from harness.usage import medians, timed

USERS = 300
FOLDERS = 5  # besides the inbox
MESSAGES = 100  # in each
FIRST_UID = 62000


def write_maildir(maildir: Path, groups: list[list[Path]], chance: random.Random) -> None:
    """Its messages are hard links, which spares the disk."""
    for number, group in enumerate(chance.sample(groups, FOLDERS + 1)):
        folder = maildir / f".topic{number}" if number > 0 else maildir
        for part in ("cur", "new", "tmp"):
            (folder / part).mkdir(parents=True)
        for message in chance.sample(group, MESSAGES):
            os.link(message, folder / f"cur/1700000000.M{message.name}.host:2,S")


def make_site() -> Path:
    """Run by root, it gives each Maildir to another user, as on a server with system users."""
    site, chance = scratch(), random.Random(0)
    groups = []
    for name, messages in mail_by_category("20news/train").items():
        (site / name).mkdir()
        groups.append([site / name / str(number) for number in range(len(messages))])
        for path, message in zip(groups[-1], messages):
            path.write_bytes(message)
    for user in range(USERS):
        write_maildir(site / f"mail/user{user}", groups, chance)
        if os.geteuid() == 0:
            os.chown(site / f"mail/user{user}", FIRST_UID + user, FIRST_UID + user)
    (site / "mailvane.yaml").write_text(
        json.dumps({"model_template": "models/{user}", "archives_template": "mail/{user}"}))
    return site


def unchanged() -> Figures:
    """`train --all` for 300 users who have filed nothing, against their first training"""
    site = make_site()
    options = ["--all", "-c", site / "mailvane.yaml"]
    command = product.command("train", *options)
    first = timed(command).wall
    [again] = medians(5, lambda: timed(command).wall)
    for maildir in site.glob("mail/*"):
        (maildir / "new/arrival").write_text("Subject: hello\n\nHello\n")
    arrivals = timed(command).wall
    reasons = [report.get("reason") for report in product.json_lines("train", *options)]
    if reasons != ["unchanged"] * USERS or list(site.glob("models/*/version-000002")):
        raise RuntimeError("some users were trained again; did a new day begin?")
    basis = f"{(FOLDERS + 1) * MESSAGES} messages each; {first:.1f} s the first time"
    yield Figure(f"train --all, {USERS} unchanged users", first / again, "x faster",
                 f"{basis}, then {again:.2f} s", floor=20, target=100, digits=0)
    yield Figure("the same, with a new message in every inbox", first / arrivals, "x faster",
                 f"{arrivals:.2f} s", digits=0)
