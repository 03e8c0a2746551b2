"""Filed, left and unsorted mail each reach the training as what they are."""

import os

import pytest

from support.programs import mailvane
from support.stores import json_lines
from support.training import add_mail, make_maildir, train


def counts(report):
    """The messages found, per row of the tally."""
    rows = report["read"]["categories"].items()
    found = {name: row["read"] + sum(row["skipped"].values()) for name, row in rows}
    return {name: count for name, count in found.items() if name.startswith("(")}


@pytest.fixture
def store(public_tmp):
    maildir = make_maildir(public_tmp / "Maildir")
    add_mail(maildir / "cur", "music", range(100, 103))
    add_mail(public_tmp / "one", "music", range(200, 205))
    add_mail(public_tmp / "two", "music", range(300, 307))
    return public_tmp


@pytest.mark.parametrize("settings, expected", [
    ("{}", {"(inbox)": 3}),
    ("{training: {inbox: unsorted}}", {"(unsorted)": 3}),
    ("{training: {inbox: skip}}", {}),
    ("{categories: {exclude: [inbox]}}", {}),
    ("{categories: {include: ['*', inbox]}}", {}),
])
def test_settings_say_what_the_inbox_is(settings, expected, store):
    (store / "c.yaml").write_text(settings)
    assert counts(train("m", "-c", "c.yaml", "Maildir", cwd=store)) == expected


def test_an_inbox_and_unsorted_mail_may_be_named(store):
    report = train("m", "Maildir", "INBOX=one", "--unsorted", "one", "--unsorted=two", cwd=store)
    assert counts(report) == {"(inbox)": 8, "(unsorted)": 12}


def test_configured_mail_keeps_its_kind_when_its_owner_reads_it(store):
    (store / "c.yaml").write_text("{model: m, archives: [Maildir], unsorted: [one, two]}")
    if os.geteuid() == 0:
        os.chown(store / "two", 4321, 4321)
    report, = json_lines("train", "--all", "-c", store / "c.yaml")
    assert counts(report) == {"(inbox)": 3, "(unsorted)": 12}
    mailvane("train", "--all", "--unsorted", "one", "-c", store / "c.yaml", status=os.EX_USAGE)
