"""The Sieve script of docs/filing.md, under Dovecot 2.3's delivery agent and doveadm."""

import re
from pathlib import Path

import pytest

from support.folders import LAYOUTS, UNSEEN, filing_recipe, sample_messages
from support.postfix import Postfix, postfix_milter
from support.programs import mailvane, program, run
from support.recipes import (
    AS_MAIL_USER, FORGERY, categories, copy_model, give_to_mail_user, make_maildir, parse, sample,
)
from support.servers import unpack

SETTINGS = """\
base_dir = {home}/run
log_path = /dev/stderr
stats_writer_socket_path =
import_environment = LD_LIBRARY_PATH HOME USER
ssl = no
hostname = mx.example.test
postmaster_address = postmaster@example.test
mail_location = maildir:{home}/Maildir:LAYOUT={layout.on_disk}
mail_plugin_dir = {root}/usr/lib/dovecot/modules
mail_fsync = never
namespace inbox {{
  inbox = yes
  separator = {layout.separator}
  prefix = {layout.prefix}
}}
plugin {{
  sieve = {home}/own.sieve
  sieve_plugin_dir = {root}/usr/lib/dovecot/modules/sieve
}}
"""


class Dovecot:
    """One user, with filing turned on. It needs no master process."""

    def __init__(self, folder, layout=LAYOUTS[0]):
        self.packages = unpack("dovecot")
        if (self.packages.root / "usr/share/dovecot/conf.d/30-dict-server.conf").exists():
            pytest.skip("this is Dovecot 2.4, which tests/package covers")
        self.home = folder
        self.maildir = folder / "Maildir"
        self.config = folder / "mailvane.yaml"
        self.config.write_text(f"model: {folder}/model\narchives: [{self.maildir}]\n")
        make_maildir(self.maildir)
        here = {"/etc/dovecot": folder}
        (folder / "dovecot.conf").write_text(
            SETTINGS.format(home=folder, root=self.packages.root, layout=layout)
            + filing_recipe("Dovecot 2.3", "dovecot", here)
        )
        (folder / "mailvane.sieve").write_text(filing_recipe("3. Connect Dovecot", "sieve"))
        command = f"{program('mailvane')} filter -c {self.config}"
        steps = filing_recipe("Both versions", "sh", {**here, "/usr/bin/mailvane filter": command})
        steps += filing_recipe("5. Turn filing on", "sh", here)
        # Here the delivery agent may compile the script itself.
        run("sh", "-ec", re.sub(r"^(doveadm|sievec) .*", "", steps, flags=re.M))
        give_to_mail_user(folder)

    def run(self, service, path, *arguments, **options):
        # Each program would run the machine's doveconf, so ours runs the program instead.
        return self.packages.run(
            "doveconf", "-c", self.home / "dovecot.conf", "-f", f"service={service}",
            "-m", service, "-e", self.packages.root / path, *arguments,
            env={"HOME": str(self.home), "USER": "ann", "LC_ALL": "C.UTF-8"},
            **AS_MAIL_USER, **options,
        )

    def doveadm(self, *arguments):
        return self.run("doveadm", "usr/bin/doveadm", *arguments).stdout

    def learn(self, folders):
        """Make the folders as a mail reader would, fill them with sample mail, and train."""
        self.doveadm("mailbox", "create", *folders.values())
        for topic, name in folders.items():
            path = Path(self.doveadm("mailbox", "path", name).strip())
            for number, message in enumerate(sample_messages(topic)):
                (path / f"cur/{number}.old:2,S").write_bytes(message)
        self.train()

    def train(self):
        mailvane("train", "-c", self.config, **AS_MAIL_USER)

    def deliver(self, message, recipient="ann@example.test"):
        """Returns the folder that the message went to, and its bytes."""
        before = set(self.maildir.glob("**/new/*"))
        self.log = self.run(
            "lda", "usr/lib/dovecot/dovecot-lda", "-a", recipient, input=message
        ).stderr.decode()
        [path] = set(self.maildir.glob("**/new/*")) - before
        return re.search("stored mail into mailbox '(.*)'", self.log)[1], path.read_bytes()


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_mail_goes_to_the_very_folder_that_was_learnt(public_tmp, layout):
    dovecot = Dovecot(public_tmp, layout)
    dovecot.learn(layout.folders())
    for topic, name in layout.folders().items():
        folder, raw = dovecot.deliver(b"X-Mailvane-Filed: x\n" + FORGERY + sample(UNSEEN[topic]))
        assert folder == name
        assert parse(raw).get_all("X-Mailvane-Filed") == categories(raw)
        assert not re.search("Error|Warning", dovecot.log)


def test_the_inbox_keeps_what_has_no_folder_and_own_rules_come_first(public_tmp):
    dovecot = Dovecot(public_tmp)
    dovecot.learn({topic: topic for topic in UNSEEN})
    dovecot.doveadm("mailbox", "rename", "billing", "unsure")
    dovecot.doveadm("mailbox", "delete", "sport")
    folders = dovecot.doveadm("mailbox", "list")
    (dovecot.home / "own.sieve").write_text(
        'require "fileinto"; if exists "X-Mine" { fileinto "travel"; }'
    )
    for message, expected, tags in [
        (sample("billing-en"), "INBOX", ["billing"]),
        (sample("sport-en"), "INBOX", ["sport"]),
        (sample("unsure-en"), "INBOX", ["unsure"]),
        (b"X-Mine: yes\n" + sample("support-en"), "travel", []),
    ]:
        folder, raw = dovecot.deliver(message)
        assert (folder, categories(raw), parse(raw)["X-Mailvane-Filed"]) == (expected, tags, None)
    assert dovecot.doveadm("mailbox", "list") == folders


def test_a_fault_leaves_the_message_as_it_came_and_a_new_user_is_no_fault(public_tmp, sample_model):
    dovecot = Dovecot(public_tmp)
    dovecot.config.write_text(f"model_template: {public_tmp}/models/{{user}}\n")
    dovecot.doveadm("mailbox", "create", "billing", "travel")
    copy_model(sample_model, public_tmp / "models/ann")
    copy_model(sample_model, public_tmp / "models/shut").chmod(0)
    message = FORGERY + sample("billing-en") + b"More.\n" * 50000
    assert dovecot.deliver(message, "Ann+shop@example.test")[0] == "billing"

    folder, raw = dovecot.deliver(message, "shut@example.test")
    assert folder == "INBOX" and raw.endswith(message) and "Permission denied" in dovecot.log
    (public_tmp / "models/shut").chmod(0o700)

    folder, raw = dovecot.deliver(message, "new@example.test")
    assert (folder, categories(raw)) == ("INBOX", []) and len(dovecot.log.splitlines()) == 1


def test_without_the_filter_sieve_files_by_the_milters_tag(public_tmp, sample_model):
    dovecot = Dovecot(public_tmp)
    script = public_tmp / "mailvane.sieve"
    script.write_text(re.sub("if not filter .*", "", script.read_text()))
    dovecot.doveadm("mailbox", "create", "billing", "travel", "招聘")
    with Postfix() as postfix, postfix_milter(postfix, sample_model):
        for name, folder in {"billing-en": "billing", "招聘-zh": "招聘", "unsure-en": "INBOX"}.items():
            postfix.send(FORGERY + sample(name))
            assert dovecot.deliver(postfix.collect(1)[0].raw)[0] == folder


def rail_pass(number, month):
    """Reads like billing, but this user keeps such mail under travel."""
    return (
        f"From: season@rail.example\nSubject: Rail pass invoice for {month}\n"
        f"Message-ID: <pass{number}@rail.example>\n\n"
        f"Your invoice {4100 + number} for the Northline rail pass is attached. The payment for\n"
        f"{month} is due, and the amount will be charged to your card. Keep this receipt.\n"
    ).encode()


def test_similar_mail_follows_a_move(public_tmp):
    dovecot = Dovecot(public_tmp)
    dovecot.learn({topic: topic for topic in UNSEEN})
    for number, month in enumerate(["January", "February", "March"]):
        assert dovecot.deliver(rail_pass(number, month))[0] == "billing"
    dovecot.doveadm("move", "travel", "mailbox", "billing", "subject", "Rail pass")
    dovecot.train()
    assert dovecot.deliver(rail_pass(9, "April"))[0] == "travel"
    assert dovecot.deliver(sample("billing-en"))[0] == "billing"
