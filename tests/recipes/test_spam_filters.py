"""rspamd and amavis with Debian's settings, beside the milter on Postfix."""

import contextlib
import re
import smtplib

import pytest

from support.mail_host import MailHost
from support.postfix import Postfix, postfix_milter
from support.programs import needs_root
from support.recipes import FORGERY, categories, recipe, sample
from support.servers import unpack

pytestmark = needs_root

PAGE = "other-servers.md"
DESK, BILLING = "support@example.test", "billing@example.test"
ROUTES = {"routes": {DESK: {"billing": BILLING}}}

# The standard test for spam filters. With Y for its first letter, rspamd only marks the message.
GTUBE = b"XJS*C4JDBQADN1.NSBN3*2IDNEN*GTUBE-STANDARD-ANTI-UBE-TEST-EMAIL*C.34X\n"

RSPAMD_OPTIONS = """\
enable_test_patterns = true;
gtube_patterns = "all";
disable_hyperscan = true; # compiling its rules takes minutes
url_tld = "/tmp/suffixes"; # and the public list, ten seconds
dns { timeout = 1ms; retransmits = 1; } # there is none
"""

TOPIC_RULE = 'if header :is "X-Mailvane-Category" "billing" { fileinto :create "billing"; }\n'


def folder_for(host, raw):
    """Where Sieve files the message, with the manual's rule in front of one for a topic."""
    host.write("/tmp/rules.sieve", recipe("Beside a spam filter", "sieve", page=PAGE) + TOPIC_RULE)
    host.write("/tmp/message", raw)
    host.write("/tmp/dovecot.conf", "mail_location = maildir:/tmp/Maildir\n")
    actions = host.run("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups",
                       "env", "HOME=/tmp", "USER=nobody", "sieve-test", "-c", "/tmp/dovecot.conf",
                       "/tmp/rules.sieve", "/tmp/message").stdout
    return re.findall(r"store message in folder: (\S+)", actions)


@contextlib.contextmanager
def mail_host(folder, name, model):
    unpack("postfix")  # while there is a network
    dovecot = unpack("dovecot")
    with MailHost(folder, name, model, f"/etc/{name} /var/lib/{name}") as host:
        host.copy_tree(dovecot.root)
        yield host


def check_filing(host, postfix, marked_spam):
    for message, folder in [(sample("billing-en"), "billing"), (marked_spam, "Junk")]:
        postfix.send(FORGERY + message, [DESK])
        [delivery] = postfix.collect(1)
        assert (delivery.recipient, categories(delivery.raw)) == (BILLING, ["billing"])
        assert folder_for(host, delivery.raw) == [folder]


def test_rspamd_decides_first(tmp_path, sample_model):
    main = recipe("rspamd", "postfix", {"mailvane/milter.sock": "milter/m.sock"}, page=PAGE)
    with mail_host(tmp_path, "rspamd", sample_model) as host:
        host.add_users("_rspamd")
        host.shell("install -d -o _rspamd /var/lib/rspamd /var/log/rspamd /etc/rspamd/local.d")
        host.write("/etc/rspamd/local.d/options.inc", RSPAMD_OPTIONS)
        host.write("/tmp/suffixes", "com\ntest\n")
        host.start("rspamd", "--no-fork", "--user=_rspamd", "--group=_rspamd", port=11332)
        with Postfix(main) as postfix, postfix_milter(postfix, sample_model,
                                                      settings=ROUTES) as milter:
            with pytest.raises(smtplib.SMTPDataError, match="Gtube"):
                postfix.send(sample("billing-en") + GTUBE, [DESK])
            check_filing(host, postfix, sample("billing-en") + b"Y" + GTUBE[1:])
            assert milter.log.count("category=") == 2


def test_mail_from_amavis_keeps_its_tag_and_route(tmp_path, sample_model):
    main, master = (recipe("amavis", part, page=PAGE) for part in ("postfix", "master"))
    with mail_host(tmp_path, "amavis", sample_model) as host:
        host.add_users("amavis")
        # Debian's README has the operator uncomment these two lines.
        host.shell("""
            install -d -o amavis /run/amavis /var/lib/amavis
            cd /var/lib/amavis && install -d -o amavis db tmp virusmails
            sed -i '/bypass_spam_checks/s/^#//' /etc/amavis/conf.d/15-content_filter_mode
            echo '$sa_local_tests_only = 1;' >/etc/amavis/conf.d/60-no_network
        """)
        host.start("amavisd", "foreground", port=10024)
        with Postfix(main, master) as postfix, postfix_milter(postfix, sample_model,
                                                              settings=ROUTES) as milter:
            check_filing(host, postfix, sample("billing-en") + GTUBE)
            assert milter.log.count("category=") == 2
