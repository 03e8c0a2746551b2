"""Dovecot's delivery agent with Sieve, and doveadm. Neither needs a running master process."""

import mailbox
import shutil

import pytest

from support.milter import Milter
from support.postfix import Postfix
from support.programs import SAMPLE_TRAIN, mailvane, program
from support.recipes import (
    AS_MAIL_USER, FORGERY, categories, copy_model, give_to_mail_user, make_maildir, recipe, sample,
    take_new_mail,
)
from support.servers import unpack

PER_USER = "A model per user, at delivery"
JOBS_FOLDER = "&YtuAWA-"  # 招聘 in modified UTF-7

SETTINGS = """\
base_dir = {home}/run
log_path = /dev/stderr
stats_writer_socket_path =
import_environment = LD_LIBRARY_PATH HOME USER
ssl = no
hostname = mx.example.test
postmaster_address = postmaster@example.test
mail_location = maildir:{home}/Maildir
mail_plugin_dir = {root}/usr/lib/dovecot/modules
protocol lda {{
  mail_plugins = sieve
}}
plugin {{
  sieve = {home}/rules.sieve
  sieve_plugin_dir = {root}/usr/lib/dovecot/modules/sieve
}}
"""


class Dovecot:
    def __init__(self, folder):
        self.packages = unpack("dovecot")
        self.folder = folder
        self.home = folder / "home"
        self.maildir = self.home / "Maildir"
        self.config = folder / "mailvane.yaml"
        make_maildir(self.maildir)
        (folder / "dovecot.conf").write_text(
            SETTINGS.format(home=self.home, root=self.packages.root)
            + recipe(PER_USER, "dovecot", {"/etc/dovecot/sieve-filter": folder / "filters"})
        )
        script = folder / "filters/mailvane"
        script.parent.mkdir()
        command = f"{program('mailvane')} filter -c {self.config}"
        script.write_text(recipe(PER_USER, "sh", {"/usr/bin/mailvane filter": command}))
        script.chmod(0o755)

    def use_rules(self, heading):
        (self.home / "rules.sieve").write_text(recipe(heading, "sieve"))
        give_to_mail_user(self.home)

    def run(self, service, path, *arguments, **options):
        # Each program would run the machine's doveconf, so ours runs the program instead.
        return self.packages.run(
            "doveconf", "-c", self.folder / "dovecot.conf", "-f", f"service={service}",
            "-m", service, "-e", self.packages.root / path, *arguments,
            env={"HOME": str(self.home), "USER": "support"}, **AS_MAIL_USER, **options,
        )

    def doveadm(self, *arguments):
        return self.run("doveadm", "usr/bin/doveadm", *arguments).stdout

    def deliver(self, message, recipient="support@example.test"):
        self.run("lda", "usr/lib/dovecot/dovecot-lda", "-a", recipient, input=message)


@pytest.fixture
def dovecot(public_tmp):
    return Dovecot(public_tmp)


def test_sieve_files_what_the_milter_tagged(dovecot, sample_model):
    dovecot.use_rules("Dovecot Sieve")
    expected = {"billing-en": "billing", "招聘-zh": JOBS_FOLDER, "unsure-en": "INBOX"}
    with Postfix() as postfix, Milter(postfix.folder / "m", sample_model, postfix.milter_socket):
        for name, folder in expected.items():
            postfix.send(b"X-Mailvane-Category: billing\n" + sample(name))
            dovecot.deliver(postfix.collect(1)[0].raw)
            assert take_new_mail(dovecot.maildir)[0] == folder
    assert "招聘" in dovecot.doveadm("mailbox", "list").split()


def test_each_user_gets_their_own_model(dovecot, sample_model):
    models = dovecot.folder / "models"
    copy_model(sample_model, models / "ann")
    mailvane("train", "-m", models / "bob", f"money={SAMPLE_TRAIN}/billing.mbox",
             f"fun={SAMPLE_TRAIN}/sport.mbox", f"trips={SAMPLE_TRAIN}/travel.mbox")
    give_to_mail_user(models)
    dovecot.config.write_text(f"model_template: {models}/{{user}}\n")
    dovecot.use_rules(PER_USER)

    for recipient, name, folder, tags in [
        ("Ann+shop@example.test", "billing-en", "billing", ["billing"]),
        ("bob@example.test", "billing-en", "money", ["money"]),
        ("ann@example.test", "招聘-zh", JOBS_FOLDER, ["招聘"]),
        ("ann@example.test", "unsure-en", "INBOX", ["unsure"]),
        ("no-model@example.test", "billing-en", "INBOX", []),
    ]:
        dovecot.deliver(FORGERY + sample(name), recipient)
        found, raw = take_new_mail(dovecot.maildir)
        assert (found, categories(raw)) == (folder, tags)
        assert raw.endswith(sample(name))


def rail_pass(number, month):
    """Reads like billing, but this user keeps such mail under travel."""
    return (
        f"From: season@rail.example\nSubject: Rail pass invoice for {month}\n"
        f"Message-ID: <pass{number}@rail.example>\n\n"
        f"Your invoice {4100 + number} for the Northline rail pass is attached. The payment for\n"
        f"{month} is due, and the amount will be charged to your card. Keep this receipt.\n"
    ).encode()


def test_similar_mail_follows_a_move(dovecot):
    for path in SAMPLE_TRAIN.glob("[a-z]*.mbox"):
        folder = dovecot.maildir / f".{path.stem}"
        make_maildir(folder)
        mbox = mailbox.mbox(shutil.copy(path, dovecot.folder))
        for key in mbox.keys():
            (folder / f"cur/{key}.old:2,S").write_bytes(mbox.get_bytes(key))
    dovecot.config.write_text(recipe("Teaching by moving mail", "yaml", {
        "/var/lib/mailvane": dovecot.home, "/home/support": dovecot.home,
    }))
    dovecot.use_rules(PER_USER)

    def count(folder):
        return dovecot.doveadm("search", "mailbox", folder, "subject", "Rail pass").count("\n")

    mailvane("train", "-c", dovecot.config, **AS_MAIL_USER)
    for number, month in enumerate(["January", "February", "March"]):
        dovecot.deliver(rail_pass(number, month))
    assert (count("billing"), count("travel")) == (3, 0)

    dovecot.doveadm("move", "travel", "mailbox", "billing", "subject", "Rail pass")
    mailvane("train", "-c", dovecot.config, **AS_MAIL_USER)
    dovecot.deliver(rail_pass(9, "April"))
    assert (count("billing"), count("travel")) == (0, 4)

    dovecot.deliver(sample("billing-en"))
    assert dovecot.doveadm("search", "mailbox", "billing", "header", "X-Mailvane-Category", "bill")
