"""A private Postfix on loopback. It has no DNS and, unless a test adds one, no SMTP client.

    with Postfix(main="milter_default_action = accept") as postfix:
        with postfix_milter(postfix, model):
            postfix.send(message, ["ann@example.test"])
            [delivery] = postfix.collect(1)

Mail for example.test and outside.test lands in one Maildir, and all other mail is discarded.
"""

import email
import email.policy
import os
import re
import shutil
import smtplib
import subprocess
from dataclasses import dataclass

import pytest

from support.milter import Milter
from support.programs import free_port, make_public_folder, wait_until
from support.servers import unpack

SENDER = "sender@outside.test"
RECIPIENT = "ann@example.test"

# Accounts that every Debian system has stand in for `postfix` and `postdrop`.
OWNER = "daemon"
DROP_GROUP = "mail"

MAIN = """\
compatibility_level = 3.6
mail_owner = {owner}
setgid_group = {drop_group}
command_directory = {root}/usr/sbin
daemon_directory = {root}/usr/lib/postfix/sbin
shlib_directory = {root}/usr/lib/postfix
meta_directory = {folder}/etc
import_environment = MAIL_CONFIG MAIL_LOGTAG TZ LANG=C LD_LIBRARY_PATH POSTLOG_SERVICE
    POSTLOG_HOSTNAME
export_environment = MAIL_CONFIG TZ LANG LD_LIBRARY_PATH
queue_directory = {folder}/queue
data_directory = {folder}/data
maillog_file = {folder}/maillog
maillog_file_prefixes = {folder}
myhostname = mx.example.test
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
mynetworks = 127.0.0.0/8
mydestination =
alias_maps =
smtpd_peername_lookup = no
smtp_dns_support_level = disabled
default_transport = discard
relay_transport = discard
virtual_mailbox_domains = example.test outside.test
virtual_mailbox_base = {folder}/mail
virtual_mailbox_maps = static:box/
virtual_uid_maps = static:65534
virtual_gid_maps = static:65534
in_flow_delay = 0
local_header_rewrite_clients =
smtpd_milters = unix:milter/m.sock
non_smtpd_milters = $smtpd_milters
"""

MASTER = """\
127.0.0.1:{port} inet n - {chroot} - - smtpd
pickup unix n - {chroot} 60 1 pickup
cleanup unix n - {chroot} - 0 cleanup
qmgr unix n - n 300 1 qmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
flush unix n - n - 0 flush
proxymap unix - - n - - proxymap
error unix - - n - - error
retry unix - - n - - error
discard unix - - n - - discard
virtual unix - n n - - virtual
anvil unix - - n - 1 anvil
scache unix - - n - 1 scache
postlog unix-dgram n - n - 1 postlogd
"""

QUEUES = ["maildrop", "incoming", "active", "deferred"]
OTHER_FOLDERS = ["hold", "bounce", "defer", "trace", "flush", "corrupt", "private", "public"]

# Now and then a file's time stamp passes into the next second before Postfix's coarser clock does.
CLOCK_WARNINGS = re.compile(r".*warning: (file system clock is|resetting file time stamps).*\n")


@dataclass(frozen=True)
class Delivery:
    """One recipient's copy, as stored: with LF line ends and Postfix's delivery headers."""

    raw: bytes

    @property
    def message(self):
        return email.message_from_bytes(self.raw, policy=email.policy.default)

    @property
    def recipient(self):
        return re.search(rb"^Delivered-To: (.*)", self.raw, re.M)[1].decode()


class Postfix:
    """Runs inside a `with` block, and skips the test when not root.

    `main` and `master` are lines to add, and a setting in `main` replaces the usual one. They may
    name files under $config_directory, which `files` gives as {name: text}.
    """

    def __init__(self, main="", master="", files=None, chroot=False):
        if os.geteuid() != 0:
            pytest.skip("Postfix needs root")
        self.packages = unpack("postfix")
        self.folder = make_public_folder()
        self.etc = self.folder / "etc"
        self.queue = self.folder / "queue"
        self.port = free_port()
        self.milter_socket = f"unix:{self.queue}/milter/m.sock"
        self.process = None
        self.make_folders()
        usual = MAIN.format(
            owner=OWNER, drop_group=DROP_GROUP, root=self.packages.root, folder=self.folder
        )
        for name in re.findall(r"^(\w+) *=", main, re.M):
            usual = re.sub(rf"^{name} =.*\n(?: .*\n)*", "", usual, flags=re.M)
        services = MASTER.format(port=self.port, chroot="y" if chroot else "n")
        own = {"main.cf": f"{usual}{main}\n", "master.cf": f"{services}{master}\n"}
        for name, text in {**own, **(files or {})}.items():
            (self.etc / name).write_text(text)
            # Postfix waits for a file that has only just been written.
            os.utime(self.etc / name, (0, 0))

    def make_folders(self):
        for name in ["etc", "data", "mail", "queue/pid", "queue/milter"]:
            (self.folder / name).mkdir(parents=True)
        for name in QUEUES + OTHER_FOLDERS:
            (self.queue / name).mkdir()
            shutil.chown(self.queue / name, OWNER, DROP_GROUP)
        shutil.chown(self.folder / "data", OWNER)
        os.chown(self.folder / "mail", 65534, 65534)
        (self.folder / "maillog").touch()

    def __enter__(self):
        self.process = subprocess.Popen(
            [self.packages.root / "usr/lib/postfix/sbin/master", "-c", self.etc, "-d"],
            env={**os.environ, **self.packages.env},
            stdin=subprocess.DEVNULL,
            start_new_session=True,
        )
        wait_until(
            lambda: "daemon started" in self.log or self.process.poll() is not None, "Postfix"
        )
        assert self.process.poll() is None, self.log
        return self

    def __exit__(self, error_type, error, traceback):
        self.process.terminate()
        self.process.wait()
        if error:
            print(self.log[-8000:])
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def log(self):
        return CLOCK_WARNINGS.sub("", (self.folder / "maillog").read_text(errors="replace"))

    def run(self, name, *arguments, **options):
        """Run one of Postfix's commands, such as postcat, on this instance."""
        return self.packages.run(name, *arguments, env={"MAIL_CONFIG": str(self.etc)}, **options)

    def smtp(self, port=None, source="127.0.0.1"):
        """An open smtplib.SMTP, from any loopback address."""
        return smtplib.SMTP(
            "127.0.0.1", port or self.port, "client.test", timeout=60, source_address=(source, 0)
        )

    def send(self, message, recipients=(RECIPIENT,), sender=SENDER, **connection):
        """Send bytes by SMTP; raises smtplib's errors."""
        with self.smtp(**connection) as client:
            client.sendmail(sender, list(recipients), with_crlf(message))

    def submit(self, message, recipients=(RECIPIENT,), sender=SENDER):
        """Send bytes with sendmail(1)."""
        self.run("sendmail", "-i", "-f", sender, *recipients, input=message)

    def queued(self, *queues):
        """The files in the given queues, or in all but `hold`."""
        return [
            os.path.join(folder, name)
            for queue in queues or QUEUES
            for folder, _, names in os.walk(self.queue / queue)
            for name in names
        ]

    def collect(self, count):
        """Wait for the queue to empty, then take the deliveries, which must number `count`."""
        new = self.folder / "mail/box/new"
        wait_until(
            lambda: len(list(new.glob("*"))) >= count and not self.queued(), f"{count} deliveries"
        )
        deliveries = []
        for path in sorted(new.glob("*"), key=lambda path: path.stat().st_mtime_ns):
            deliveries.append(Delivery(path.read_bytes()))
            path.unlink()
        assert len(deliveries) == count, [delivery.recipient for delivery in deliveries]
        return deliveries


def postfix_milter(postfix, model, **options):
    """A Milter, not yet started, on the socket that this Postfix uses."""
    return Milter(postfix.folder / "filter", model, postfix.milter_socket, **options)


def with_crlf(message):
    return re.sub(rb"\r?\n", b"\r\n", message)
