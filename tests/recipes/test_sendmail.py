"""Sendmail as the MTA: SMTP on its stdin, in a namespace with no network."""

import os
import subprocess

import pytest

from support.milter import Milter
from support.postfix import with_crlf
from support.programs import needs_root, wait_until
from support.recipes import FORGERY, categories, recipe, sample
from support.servers import unpack

pytestmark = needs_root

# All mail goes to a mailer that stores one file per recipient.
MC = """\
include(`{cf}/m4/cf.m4')dnl
OSTYPE(`linux')dnl
define(`QUEUE_DIR', `{folder}/queue')dnl
define(`STATUS_FILE', `{folder}/statistics')dnl
define(`ALIAS_FILE', `')dnl
define(`confPID_FILE', `{folder}/pid')dnl
define(`confSERVICE_SWITCH_FILE', `{folder}/switch')dnl
define(`confDEF_USER_ID', `65534:65534')dnl
define(`confDELIVERY_MODE', `interactive')dnl
define(`confDONT_PROBE_INTERFACES', `True')dnl
define(`confDONT_BLAME_SENDMAIL', `WorldWritableAliasFile, TrustStickyBit')dnl
define(`confQUEUE_LA', `1000')define(`confREFUSE_LA', `1000')dnl
define(`SMART_HOST', `{mailer}:mx')dnl
FEATURE(`nocanonify')FEATURE(`accept_unresolvable_domains')FEATURE(`promiscuous_relay')dnl
{recipe}
MAILER(`local')dnl
MAILER_DEFINITIONS
M{mailer}, P=/bin/sh, F=n, A=sh {folder}/store $u
"""


class Sendmail:
    def __init__(self, folder, mailer="store"):
        self.packages = unpack("sendmail")
        self.folder = folder
        self.socket = f"unix:{folder}/m.sock"
        (folder / "queue").mkdir(mode=0o700)
        (folder / "mail").mkdir()
        os.chown(folder / "mail", 65534, 65534)
        (folder / "switch").write_text("hosts files\n")
        (folder / "store").write_text(f'cat >>"{folder}/mail/$1"\n')
        cf = self.packages.root / "usr/share/sendmail/cf"
        line = recipe("Sendmail", "m4", {"unix:/run/mailvane/milter.sock": self.socket})
        source = MC.format(cf=cf, folder=folder, recipe=line, mailer=mailer)
        (folder / "test.cf").write_text(
            self.packages.run("m4", f"-D_CF_DIR_={cf}/", input=source).stdout
        )

    def send(self, message, recipients):
        """Returns each recipient's copy."""
        server = self.packages.root / "usr/libexec/sendmail/sendmail"
        script = f"hostname mx.example.test && exec {server} -C {self.folder}/test.cf -bs"
        commands = [
            "EHLO client.test", "MAIL FROM:<sender@outside.test>",
            *(f"RCPT TO:<{recipient}>" for recipient in recipients), "DATA",
        ]
        with subprocess.Popen(
            ["unshare", "--net", "--uts", "sh", "-c", script],
            env={**os.environ, **self.packages.env}, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
        ) as process:
            for line in [*map(str.encode, commands), with_crlf(message) + b".", b"QUIT"]:
                while (reply := process.stdout.readline())[3:4] != b" " or not reply[:3].isdigit():
                    assert reply
                assert reply[:1] in b"23", reply
                process.stdin.write(line + b"\r\n")
                process.stdin.flush()
            process.communicate(timeout=60)
        wait_until(lambda: not any((self.folder / "queue").iterdir()), "an empty queue")
        copies = {path.name: path.read_bytes() for path in (self.folder / "mail").iterdir()}
        for name in copies:
            (self.folder / "mail" / name).unlink()
        return copies


@pytest.fixture
def sendmail(public_tmp):
    return Sendmail(public_tmp)


def test_mail_is_tagged_and_forgeries_are_removed(sendmail, sample_model):
    with Milter(sendmail.folder / "m", sample_model, sendmail.socket):
        for name, category in [("billing-en", "billing"), ("招聘-zh", "招聘")]:
            [raw] = sendmail.send(FORGERY * 3 + sample(name), ["ann@a.test"]).values()
            assert categories(raw) == [category]
            assert raw.endswith(sample(name).partition(b"\n\n")[2])


def test_routes_move_one_recipient_only(sendmail, sample_model):
    settings = {"routes": {"support@a.test": {"billing": "billing@a.test"}}}
    with Milter(sendmail.folder / "m", sample_model, sendmail.socket, settings):
        copies = sendmail.send(sample("billing-en"), ["Support@A.test", "ann@a.test"])
    assert sorted(copies) == ["ann@a.test", "billing@a.test"]


@pytest.mark.parametrize("mailer", ["esmtp", "relay"])
def test_mail_that_is_leaving_is_not_tagged(public_tmp, sample_model, mailer):
    sendmail = Sendmail(public_tmp, mailer)
    with Milter(sendmail.folder / "m", sample_model, sendmail.socket):
        [raw] = sendmail.send(FORGERY + sample("billing-en"), ["eve@outside.test"]).values()
    assert categories(raw) == []


def test_routes_to_a_recipient_give_one_copy(sendmail, sample_model):
    settings = {"routes": {"support@a.test": {"billing": "billing@a.test"}}}
    with Milter(sendmail.folder / "m", sample_model, sendmail.socket, settings):
        copies = sendmail.send(sample("billing-en"), ["support@a.test", "billing@a.test"])
    assert copies.pop("billing@a.test").count(b"X-Mailvane-Category") == 1 and not copies


def test_mail_passes_while_the_milter_is_down(sendmail):
    [raw] = sendmail.send(sample("billing-en"), ["ann@a.test"]).values()
    assert categories(raw) == []
