"""docs/filing.md, followed step by step from the package, with Postfix and both Dovecots."""

import re
from pathlib import Path

import pytest

from support.folders import LAYOUTS, UNSEEN, filing_recipe, sample_messages
from support.mail_site import DOMAIN, mail_site
from support.programs import needs_root, run
from support.recipes import FORGERY, sample
from support.units import running_milter, service_command

pytestmark = needs_root

CONFIG = "/etc/mailvane/mailvane.yaml"
MODELS = f"/var/lib/mailvane/users/{DOMAIN}"
EX_NOPERM = 77


@pytest.fixture(params=[(), ("trixie",)], ids=["own", "trixie"])
def site(machine, request):
    if request.param and "VERSION_CODENAME=bookworm" not in Path("/etc/os-release").read_text():
        pytest.skip("Debian 13's Dovecot is laid only over Debian 12")
    with mail_site(machine, *request.param) as site, running_milter(machine) as milter:
        assert site.version == "2.4" or not request.param
        machine.write("/usr/bin/systemctl", f"""#!/bin/sh
            [ "$*" = "reload mailvane-milter" ] && kill -USR1 {milter.pid}""")
        machine.shell("chmod +x /usr/bin/systemctl")
        yield site


def follow(site, heading):
    return site.machine.shell(filing_recipe(heading, "sh"))


def follow_up_to_the_dry_run(site):
    machine = site.machine
    templates = filing_recipe("1. Install and train", "yaml")
    machine.write(CONFIG, re.sub(r"^model:.*\n", templates, machine.shell(f"cat {CONFIG}"),
                                 flags=re.M))
    follow(site, "1. Install and train")
    follow(site, "2. Connect Postfix")
    machine.write("/etc/dovecot/mailvane.sieve", filing_recipe("3. Connect Dovecot", "sieve"))
    machine.write("/etc/dovecot/conf.d/99-mailvane.conf",
                  filing_recipe(f"Dovecot {site.version}", "dovecot"))
    follow(site, "Both versions")
    assert set(re.findall(r"^\S*", machine.shell("mailvane check").strip(), re.M)) == {"ok"}


def timer_fires(site):
    run(*service_command(site.machine, "mailvane-train.service"))


def numbered(name, number):
    return sample(name).replace(b"Message-ID: <", b"Message-ID: <%d." % number)


def canteen_bill(month):
    """Reads like billing, but this user wants it in the inbox."""
    return (
        f"From: canteen@staff.example\nSubject: Canteen invoice for {month}\n"
        f"Date: Mon, 04 May 2026 09:00:00 +0000\nMessage-ID: <{month}@staff.example>\n\n"
        f"Your invoice for lunches at the staff canteen is attached. The payment for {month} is\n"
        "due, and the amount will be charged to your card. Keep this receipt.\n"
    ).encode()


def assert_the_filter_keeps_nothing_of_roots(site):
    spy = '/bin/sh -pc "cat /proc/self/status >/tmp/status; cat"'
    site.machine.run("sed", "-i", f"s|/usr/bin/mailvane .*|{spy}|",
                     "/etc/dovecot/sieve-filter/mailvane")
    site.receive(numbered("billing-en", 7), "ann")
    status = site.machine.shell("cat /tmp/status")
    assert re.search(r"^Uid:(\t[1-9]\d*){4}$.*^CapPrm:\t0+$", status, re.M | re.S), status


def test_from_the_package_to_filing_and_a_correction(site):
    machine = site.machine
    site.add_user("ann", LAYOUTS[0], {"billing": "Bills", "travel": "Trips", "support": "Help"},
                  inbox=sample_messages("sport"))
    site.add_user("bob", LAYOUTS[0], {"billing": "Money", "sport": "Games"})
    follow_up_to_the_dry_run(site)

    [(folder, headers)] = site.receive(FORGERY + numbered("billing-en", 1), "ann")
    assert (folder, headers.get_all("X-Mailvane-Category")) == ("INBOX", ["Bills"])
    assert "X-Mailvane-Filed" not in headers
    assert f"{MODELS}/ann" in follow(site, "4. Watch the dry run")

    follow(site, "5. Turn filing on")
    copies = site.receive(numbered("billing-en", 2), "ann", "bob")
    assert [(folder, headers["X-Mailvane-Filed"]) for folder, headers in copies] == [
        ("Bills", "Bills"), ("Money", "Money"),
    ]
    assert site.receive(sample("sport-en"), "ann")[0][0] == "INBOX"

    assert site.receive(canteen_bill("March"), "ann")[0][0] == "Bills"
    site.doveadm("ann", "move", "INBOX", "mailbox", "Bills", "subject", "Canteen")
    timer_fires(site)
    assert site.receive(canteen_bill("April"), "ann")[0][0] == "INBOX"
    assert site.receive(numbered("billing-en", 3), "ann")[0][0] == "Bills"

    # New users need no step, whatever their folders are like. tests/recipes has them all on 2.3.
    layouts = LAYOUTS[-1:] if site.version == "2.3" else LAYOUTS
    users = [f"user{number}" for number in range(len(layouts))]
    for user, layout in zip(users, layouts):
        site.add_user(user, layout, layout.folders())
    assert site.receive(numbered("billing-en", 4), users[0])[0][0] == "INBOX"
    timer_fires(site)
    for topic, name in UNSEEN.items():
        folders = [folder for folder, _ in site.receive(sample(name), *users)]
        assert folders == [layout.folders()[topic] for layout in layouts]
    assert "Error" not in machine.shell("cat /var/log/dovecot.log")

    for stranger in ["postfix", "dovecot", "nobody"]:
        machine.run("runuser", "-u", stranger, "--", "mailvane", "info", "-m", f"{MODELS}/ann",
                    status=EX_NOPERM)

    # A model as an earlier release left it.
    machine.run("python3", "-c", f"import os; os.removexattr('{MODELS}/ann', "
                                 "'system.posix_acl_access')")
    report = machine.run("mailvane", "check", status=EX_NOPERM).stdout
    assert "as user vmail" in report
    [(folder, headers)] = site.receive(numbered("billing-en", 5), "ann")
    assert (folder, headers["X-Mailvane-Category"]) == ("INBOX", "Bills")
    machine.shell(re.search("mailvane train .*", report)[0] + "; mailvane check")
    assert site.receive(numbered("billing-en", 6), "ann")[0][0] == "Bills"

    assert_the_filter_keeps_nothing_of_roots(site)
