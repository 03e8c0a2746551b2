"""Routes on the R project's mailing lists, through a real Postfix."""

import email
import email.utils
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterable, Mapping, Optional

from harness import product
from harness.corpora import categories, corpus, mail_by_category, read_messages, write_archive
from harness.files import scratch
from harness.report import Figure, Figures
from harness.support import Milter, Postfix, with_crlf

ADDRESS = "desk@example.test"
LIST = "r-sig-geo"
NEIGHBOURS = ["r-devel", "r-sig-mac", "r-sig-mixed-models"]


@dataclass(frozen=True)
class Arrival:
    mailbox: str
    verdict: str


def posts(name: str, *months: str) -> list[bytes]:
    """Of the months that match the patterns. A "From " line in a body starts no message."""
    files = [file for month in months for file in corpus(f"r-lists/train/{name}").glob(f"{month}*")]
    return [post for file in sorted(files) for post in read_messages(file)
            if post.startswith(b"From: ") and b"\nMessage-ID:" in post]


def by_date(mail: Iterable[bytes]) -> list[bytes]:
    def sent(post: bytes) -> float:
        date = str(email.message_from_bytes(post)["Date"])
        return email.utils.parsedate_to_datetime(date).timestamp()

    return sorted(mail, key=sent)


def send_all(server: Any, model: Path, teams: Mapping[str, str],
             mail: list[bytes]) -> list[Arrival]:
    """Through a milter that starts for this mail and then stops."""
    settings = {"routes": {ADDRESS: {name: f"{team}@example.test" for name, team in teams.items()}}}
    with Milter(server.folder / "filter", model, server.milter_socket, settings):
        with server.smtp() as client:
            for number, post in enumerate(mail):
                client.sendmail(f"{number}@outside.test", [ADDRESS], with_crlf(post))
    arrivals = {}
    for delivery in server.collect(len(mail)):
        headers = email.message_from_bytes(delivery.raw)
        arrivals[int(headers["Return-Path"][1:].split("@")[0])] = Arrival(
            delivery.recipient.split("@")[0], headers["X-Mailvane-Category"])
    return [arrivals[number] for number in range(len(mail))]


def named_in(post: bytes, *headers: str) -> list[str]:
    """Message-IDs, the nearest in the thread first."""
    parsed = email.message_from_bytes(post)
    return [name for header in headers
            for name in reversed(re.findall(r"<[^<>\s]+>", str(parsed[header])))]


def threads() -> Figures:
    """whether replies stay with their team under a young model, across a restart"""
    lists = list(categories(corpus("r-lists/train")))
    model = product.train(write_archive({name: posts(name, "2019-Jan") for name in lists},
                                        scratch()))
    mail = by_date(post for name in lists for post in posts(name, "2019-Feb", "2019-Mar"))
    teams = {name: name for name in lists}
    with Postfix() as server:
        arrivals = [arrival for half in (mail[:len(mail) // 2], mail[len(mail) // 2:])
                    for arrival in send_all(server, model, teams, half)]
    routed: dict[str, str] = {}
    replies = followed = by_verdict = 0
    for post, arrival in zip(mail, arrivals):
        parents = named_in(post, "In-Reply-To", "References")
        team: Optional[str] = next((routed[name] for name in parents if name in routed), None)
        if team is not None:
            replies += 1
            followed += arrival.mailbox == team
            by_verdict += arrival.verdict == team
        if arrival.mailbox in teams:
            for name in named_in(post, "Message-ID"):
                routed.setdefault(name, arrival.mailbox)
    yield Figure("replies that follow the routed message that they name", 100 * followed / replies,
                 "%", f"{followed} of {replies}, in {len(mail)} posts; by their own verdicts "
                 f"{by_verdict} would", 99, digits=1)


def off_topic() -> Figures:
    """one list that sends off-topic posts to its moderator"""
    others = [post for name in NEIGHBOURS for post in posts(name, "2021")]
    model = product.train(write_archive({LIST: posts(LIST, "2020", "2021"), "other": others},
                                        scratch()))
    openers = mail_by_category("r-lists/test")
    groups = {
        f"later posts to {LIST}": by_date(posts(LIST, "2022")),
        "new threads of the lists trained beside it":
            [post for name in NEIGHBOURS for post in openers[name]],
        "new threads of the other three lists":
            [post for name in openers if name not in [LIST, *NEIGHBOURS] for post in openers[name]],
    }
    with Postfix() as server:
        for name, mail in groups.items():
            arrivals = send_all(server, model, {"other": "moderator", "unsure": "moderator"}, mail)
            held = sum(arrival.mailbox == "moderator" for arrival in arrivals)
            yield Figure(f"held: {name}", 100 * held / len(mail), "%", f"{held} of {len(mail)}",
                         digits=1)
