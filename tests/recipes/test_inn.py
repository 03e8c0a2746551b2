"""INN's nnrpd with our posting filter: with no innd, posts are left in its spool folder."""

import json
import os
import shutil
import socket
import subprocess

import pytest

from support.postfix import with_crlf
from support.programs import SOURCE, mailvane, program, run
from support.recipes import (
    AS_MAIL_USER, FORGERY, categories, copy_model, give_to_mail_user, parse, sample,
)
from support.servers import unpack

SETTINGS = """\
domain: example.test
pathhost: news.example.test
mta: "/bin/false %s"
hismethod: hisv6
ovmethod: tradindexed
spoolfirst: true
nnrpdloadlimit: 0
runasuser: {user}
runasgroup: {group}
pathnews: {folder}
"""

READERS = """\
auth all {
    hosts: *
    default: <user>
}
access all {
    users: *
    newsgroups: *
}
"""


class News:
    def __init__(self, folder, model):
        self.packages = unpack("inn2")
        self.folder = folder
        self.env = {"INNCONF": f"{folder}/etc/inn.conf", "PATH": f"{folder}/bin"}
        self.model = copy_model(model, folder / "model")
        for name in ["etc", "db", "run", "tmp", "bin/filter", "spool/incoming", "spool/overview"]:
            (folder / name).mkdir(parents=True)
        user, group = (run("id", flag, **AS_MAIL_USER).stdout.strip() for flag in ["-un", "-gn"])
        (folder / "etc/inn.conf").write_text(SETTINGS.format(folder=folder, user=user, group=group))
        (folder / "etc/readers.conf").write_text(READERS)
        (folder / "etc/storage.conf").write_text("method trash {\nnewsgroups: *\nclass: 0\n}\n")
        (folder / "db/active").write_text("local.help 0000000000 0000000001 y\n")
        shutil.copy(SOURCE / "packaging/inn/filter_nnrpd.pl", folder / "bin/filter")
        self.command = folder / "bin/mailvane"
        self.command.write_text(f'#!/bin/sh\nexec {program("mailvane")} "$@" -m {self.model}\n')
        self.command.chmod(0o755)
        give_to_mail_user(folder)
        self.packages.run("tdx-util", "-c", "-n", "local.help", env=self.env, **AS_MAIL_USER)

    def converse(self, commands):
        """Start nnrpd on a loopback connection, as inetd would, and return all its replies."""
        with socket.create_server(("127.0.0.1", 0)) as listener:
            client = socket.create_connection(listener.getsockname(), timeout=60)
            with listener.accept()[0] as connection:
                server = subprocess.Popen(
                    [self.packages.program("nnrpd")], stdin=connection, stdout=connection,
                    env={**os.environ, **self.packages.env, **self.env}, **AS_MAIL_USER,
                )
        with server, client, client.makefile("rb") as replies:
            client.sendall(with_crlf(commands))
            return replies.read()

    def post(self, message):
        """Returns the article as nnrpd passes it on."""
        head, _, body = message.partition(b"\n\n")
        kept = [line for line in head.split(b"\n") if not line.startswith((b"Date:", b"To:"))]
        article = b"\n".join([b"Newsgroups: local.help", *kept, b"", body])
        replies = self.converse(b"POST\n" + article + b".\nQUIT\n")
        assert [line[:3] for line in replies.splitlines()] == [b"200", b"340", b"240", b"205"]
        [path] = (self.folder / "spool/incoming").iterdir()
        raw = path.read_bytes()
        path.unlink()
        assert raw.endswith(b"\n\n" + body)
        return raw


@pytest.fixture
def news(public_tmp, sample_model):
    return News(public_tmp, sample_model)


@pytest.mark.parametrize("name, category", [("billing-en", "billing"), ("招聘-zh", "招聘")])
def test_a_post_is_tagged_as_classify_would(news, sample_model, name, category):
    raw = news.post(FORGERY + FORGERY.lower() + sample(name))
    assert categories(raw) == [category]
    verdict = json.loads(mailvane("classify", "-m", sample_model, "--json", input=raw).stdout)
    assert parse(raw)["X-Mailvane-Votes"].startswith(f"{category}={verdict['votes'][category]},")


def test_the_posters_own_headers_stay(news):
    raw = news.post(b"X-Folded: a\n b\n" + sample("招聘-zh"))
    article = parse(raw)
    assert (article["X-Folded"], article["Subject"]) == ("a b", parse(sample("招聘-zh"))["Subject"])


def test_a_post_longer_than_a_pipe_is_tagged(news):
    message = sample("billing-en")
    assert categories(news.post(message + message.partition(b"\n\n")[2] * 2000)) != []


@pytest.mark.parametrize("missing", ["model/current", "bin/mailvane"])
def test_a_post_goes_on_untagged_when_the_filter_fails(news, missing):
    (news.folder / missing).unlink()
    assert categories(news.post(FORGERY + sample("billing-en"))) == []
    assert b"X-Note: a\nX-Note: b\n" in news.post(b"X-Note: a\nX-Note: b\n" + sample("billing-en"))
