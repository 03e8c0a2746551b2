"""procmail and maildrop, each running `mailvane filter`."""

import shutil

import pytest

from support.programs import program
from support.recipes import (
    AS_MAIL_USER, FORGERY, categories, copy_model, give_to_mail_user, make_maildir, recipe, sample,
    take_new_mail,
)
from support.servers import unpack


class Agent:
    def __init__(self, name, home, model):
        self.name, self.home = name, home
        make_maildir(home / "Maildir")
        make_maildir(home / "Maildir/.billing")
        copy_model(model, home / ".mailvane")

    def deliver(self, message, command=None):
        rules = recipe("procmail and maildrop", self.name, {
            "/usr/bin/mailvane": command or program("mailvane"), "$HOME": self.home,
        })
        path = self.home / "rules"
        path.write_text(f'DEFAULT="{self.home}/Maildir/"\n{rules}')
        path.chmod(0o600)
        give_to_mail_user(self.home)
        options = ["-m", "-p"] if self.name == "procmail" else []
        unpack(self.name).run(
            self.name, *options, path, input=message, cwd=self.home, **AS_MAIL_USER
        )
        return take_new_mail(self.home / "Maildir")


@pytest.fixture(params=["procmail", "maildrop"])
def agent(request, public_tmp, sample_model):
    return Agent(request.param, public_tmp, sample_model)


def test_mail_is_filed_by_category(agent):
    folder, raw = agent.deliver(FORGERY + sample("billing-en"))
    assert (folder, categories(raw)) == ("billing", ["billing"])
    assert sample("billing-en") in raw

    folder, raw = agent.deliver(sample("招聘-zh"))
    assert (folder, categories(raw)) == ("INBOX", ["招聘"])


def test_without_a_model_mail_arrives_and_a_forgery_does_not_steer_it(agent):
    shutil.rmtree(agent.home / ".mailvane")
    folder, raw = agent.deliver(b"X-Mailvane-Category: billing\n" + sample("sport-en"))
    assert (folder, categories(raw)) == ("INBOX", [])
    assert sample("sport-en") in raw


def test_mail_arrives_when_the_filter_is_killed(agent):
    dying = agent.home / "dying"
    dying.write_text(f"#!/bin/sh\nhead -n 2 | tee {agent.home}/begun\nkill -KILL $$\n")
    dying.chmod(0o755)
    folder, raw = agent.deliver(sample("billing-en"), command=dying)
    assert folder == "INBOX" and (agent.home / "begun").exists()
    assert sample("billing-en") in raw
