"""Exim and OpenSMTPD with Debian's settings, each running `mailvane filter` at delivery."""

import smtplib

import pytest

from support.mail_host import CONFIG, MODEL, MailHost
from support.postfix import with_crlf
from support.programs import needs_root, wait_until
from support.recipes import FORGERY, categories, recipe, sample

pytestmark = needs_root

PAGE = "other-servers.md"
USER = "mailvane-ann"

# What the package's questions come to when each gets its default answer.
EXIM_ANSWERS = """\
dc_eximconfig_configtype='local'
dc_other_hostnames='example.test'
dc_local_interfaces='127.0.0.1'
CFILEMODE='644'
"""


def edit(path, old, new):
    text = path.read_text()
    assert text.count(old) == 1
    path.write_text(text.replace(old, new))


class Exim:
    packages, settings = "exim", "/etc/exim4"
    stored = "var/mail/*"

    def __init__(self, host):
        self.host = host
        host.add_users("Debian-exim")
        host.write("/etc/exim4/update-exim4.conf.conf", EXIM_ANSWERS)
        edit(host.path("/etc/exim4/exim4.conf.template"), "\nmail_spool:\n",
             "\nmail_spool:\n" + recipe("Exim", "exim", page=PAGE))
        host.shell("""
            install -d -o Debian-exim /var/spool/exim4 /var/log/exim4 /run/exim4
            chmod u+s /usr/sbin/exim4
            update-exim4.conf
        """)
        host.start("exim4", "-bdf", port=25)

    def deferred(self):
        return " defer " in self.host.path("/var/log/exim4/mainlog").read_text()

    def retry(self):
        self.host.run("exim4", "-qff")

    def idle(self):
        return self.host.run("exim4", "-bpc").stdout == "0\n"


class OpenSMTPD:
    packages, settings = "opensmtpd", "/etc/smtpd.conf"
    stored = "home/*/Maildir/new/*"

    def __init__(self, host):
        self.host = host
        host.add_users("opensmtpd", "opensmtpq")
        host.write("/usr/local/bin/mailvane-deliver", recipe("OpenSMTPD", "sh", page=PAGE))
        edit(host.path("/etc/smtpd.conf"), 'action "local" maildir alias <aliases>\n',
             recipe("OpenSMTPD", "smtpd", page=PAGE))
        host.shell("""
            chmod +x /usr/local/bin/mailvane-deliver
            chgrp opensmtpq /usr/sbin/smtpctl && chmod g+s /usr/sbin/smtpctl
        """)
        self.log = host.start("smtpd", "-d", port=25)

    def deferred(self):
        return "result=TempFail" in self.log.read_text()

    def retry(self):
        self.host.run("smtpctl", "schedule", "all")

    def idle(self):
        return self.host.run("smtpctl", "show", "queue").stdout == ""


@pytest.fixture(params=[Exim, OpenSMTPD])
def server(request, tmp_path, sample_model):
    with MailHost(tmp_path, request.param.packages, sample_model, request.param.settings) as host:
        host.add_users(USER, options="--create-home")
        yield request.param(host)


def send(message):
    with smtplib.SMTP("127.0.0.1", 25, "localhost", timeout=60) as client:
        client.sendmail("sender@localhost", [f"{USER}@localhost"], with_crlf(message))


def take(server):
    wait_until(server.idle, "an empty queue")
    [path] = server.host.path("/").glob(server.stored)
    raw = path.read_bytes()
    path.unlink()
    return raw


def test_each_copy_is_tagged_by_its_recipients_model(server):
    send(FORGERY + sample("招聘-zh"))
    raw = take(server)
    assert categories(raw) == ["招聘"]
    assert sample("招聘-zh").partition(b"\n\n")[2] in raw

    server.host.write(CONFIG, "model_template: /var/lib/mailvane/{user}\n")
    send(FORGERY + sample("billing-en"))
    raw = take(server)
    assert categories(raw) == [] and b"untagged" not in raw

    server.host.run("mv", MODEL, f"/var/lib/mailvane/{USER}")
    send(FORGERY + sample("billing-en"))
    assert categories(take(server)) == ["billing"]


@pytest.mark.parametrize("stand_in", ["#!/bin/sh\nhead -n 2\nkill -KILL $$\n", None],
                         ids=["killed", "missing"])
def test_mail_waits_for_a_filter_that_does_not_finish(server, stand_in):
    server.host.run("mv", "/usr/bin/mailvane", "/tmp/mailvane")
    if stand_in:
        server.host.write("/usr/bin/mailvane", stand_in)
        server.host.run("chmod", "+x", "/usr/bin/mailvane")
    send(sample("billing-en"))
    wait_until(server.deferred, "a deferral")
    server.host.run("mv", "/tmp/mailvane", "/usr/bin/mailvane")
    wait_until(lambda: server.retry() or server.idle(), "another attempt")
    assert categories(take(server)) == ["billing"]
