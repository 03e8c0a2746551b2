"""A post goes through Postfix and the milter to Mailman 3, and through both again to the list."""

import contextlib
import os
import subprocess
import sys

import pytest

from support.milter import Milter
from support.postfix import Postfix
from support.programs import free_port, run, wait_until
from support.recipes import FORGERY, categories, parse, recipe, sample
from support.servers import unpack

LIST = "help@lists.example.org"
SUBSCRIBERS = ["ann@example.test", "bob@outside.test"]
POSTER_ADDRESS = "127.0.0.2"  # not the trusted one
IPV6_ADDRESSES = "/proc/net/if_inet6"

SETTINGS = """\
[mailman]
layout: test
[paths.test]
var_dir: {folder}
[mta]
incoming: mailman.mta.null.NullMTA
lmtp_host: 127.0.0.1
lmtp_port: {lmtp_port}
smtp_host: {smtp_host}
smtp_port: {smtp_port}
"""

# Mailman's own runners take one post in turn: `mailman start` would bring up a dozen processes.
SERVE_ONE_POST = f"""\
from mailman.core.initialize import initialize
initialize()

from mailman.app.lifecycle import create_list
from mailman.bin.runner import make_runner
from mailman.config import config
from mailman.interfaces.action import Action
from mailman.interfaces.domain import IDomainManager
from mailman.interfaces.usermanager import IUserManager
from zope.component import getUtility

getUtility(IDomainManager).add("lists.example.org")
mlist = create_list("{LIST}")
mlist.default_nonmember_action = Action.accept
mlist.send_welcome_message = False
for subscriber in {SUBSCRIBERS}:
    mlist.subscribe(getUtility(IUserManager).create_address(subscriber))
config.db.commit()

server = make_runner("lmtp", 0, 1).lmtp
server.start()
print("listening", flush=True)
input()
for name in ["in", "pipeline", "out"]:
    make_runner(name, 0, 1, once=True).run()
"""


@contextlib.contextmanager
def mailman(folder, **addresses):
    """Accepts a post during the `with` block, and sends it to the list at its end."""
    settings = folder / "mailman.cfg"
    settings.write_text(SETTINGS.format(folder=folder, **addresses))
    env = {**os.environ, **unpack("mailman").env, "MAILMAN_CONFIG_FILE": str(settings)}
    with subprocess.Popen(
        [sys.executable, "-c", SERVE_ONE_POST],
        env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
    ) as process:
        assert process.stdout.readline() == "listening\n"
        yield
        process.communicate("\n", timeout=60)
    assert process.returncode == 0


@pytest.mark.parametrize("localhost", ["::1", "127.0.0.1"])
def test_subscribers_get_the_category_and_the_subject_tag(public_tmp, sample_model, localhost):
    """Mailman connects to `localhost`, which is one or the other as /etc/hosts has it."""
    if localhost == "::1" and "0" * 31 + "1" not in run("cat", IPV6_ADDRESSES, status=None).stdout:
        pytest.skip("this machine has no IPv6")
    lmtp_port, smtp_port = free_port(), free_port()
    config = public_tmp / "mailvane.yaml"
    config.write_text(recipe("Mailman 3", "yaml") + "  socket_mode: 0666\n")
    main = f"""
relay_domains = lists.example.org
relay_transport = lmtp:[127.0.0.1]:{lmtp_port}
inet_protocols = {"all" if localhost == "::1" else "ipv4"}
"""
    master = f"lmtp unix - - n - - lmtp\n[{localhost}]:{smtp_port} inet n - n - - smtpd"

    with Postfix(main=main, master=master) as postfix:
        with Milter(postfix.folder / "m", sample_model, postfix.milter_socket, config=config):
            with mailman(public_tmp, lmtp_port=lmtp_port, smtp_host=localhost, smtp_port=smtp_port):
                postfix.send(FORGERY + sample("billing-en"), [LIST], source=POSTER_ADDRESS)
                wait_until(lambda: "status=sent" in postfix.log, "Mailman to accept the post")
            deliveries = postfix.collect(len(SUBSCRIBERS))

    subject = parse(sample("billing-en"))["Subject"]
    assert sorted(delivery.recipient for delivery in deliveries) == SUBSCRIBERS
    for delivery in deliveries:
        assert categories(delivery.raw) == ["billing"]
        assert delivery.message["Subject"] == f"[Help] [billing] {subject}"
        assert "help.lists.example.org" in delivery.message["List-Id"]
