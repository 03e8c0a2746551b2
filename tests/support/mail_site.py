"""A company's mail server in a private root: Debian's Postfix and Dovecot, and virtual users."""

import contextlib
import os
import subprocess

from support.folders import sample_messages
from support.programs import wait_until
from support.recipes import parse
from support.servers import unpack

DOMAIN = "example.org"

# What the packages' own scripts would do, and then the least that virtual users need.
SET_UP = f"""
ip link set lo up
cp /usr/share/postfix/main.cf.debian /etc/postfix/main.cf
cp /usr/share/postfix/master.cf.dist /etc/postfix/master.cf
cp /usr/share/postfix/dynamicmaps.cf /etc/postfix
cat >>/etc/postfix/main.cf <<END
myhostname = mx.{DOMAIN}
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
smtpd_peername_lookup = no
smtp_dns_support_level = disabled
maillog_file = /var/log/postfix.log
alias_maps =
virtual_mailbox_domains = {DOMAIN}
virtual_transport = lmtp:unix:private/dovecot-lmtp
END
touch -d @0 /etc/postfix/*
chgrp postdrop /usr/sbin/postdrop /usr/sbin/postqueue
chmod g+s /usr/sbin/postdrop /usr/sbin/postqueue
install -d -o postfix /var/lib/postfix
install -d -o vmail -g vmail -m 700 /var/vmail
cp -R /usr/share/dovecot/conf.d /usr/share/dovecot/dovecot.conf /etc/dovecot
echo 'ssl = no' >/etc/dovecot/conf.d/10-ssl.conf
: >/etc/dovecot/conf.d/auth-system.conf.ext
: >/etc/dovecot/users
postfix start
"""

DOVECOT = """
protocols = lmtp
log_path = /var/log/dovecot.log
first_valid_uid = 1
service lmtp {
  unix_listener /var/spool/postfix/private/dovecot-lmtp {
    user = postfix
  }
}
"""

VIRTUAL_USERS = {
    "2.3": """
passdb {
  driver = passwd-file
  args = /etc/dovecot/users
}
userdb {
  driver = passwd-file
  args = /etc/dovecot/users
}
""",
    "2.4": """
mail_driver = maildir
mail_path = ~/Maildir
mail_inbox_path =
protocol lmtp {
  auth_username_format = %{user | lower}
}
passdb passwd-file {
  passwd_file_path = /etc/dovecot/users
}
userdb passwd-file {
  passwd_file_path = /etc/dovecot/users
}
""",
}

STORAGE = {
    "2.3": "userdb_mail=maildir:~/Maildir:LAYOUT={}",
    "2.4": "userdb_mailbox_list_layout={}",
}

SEND = f"""
import smtplib, sys
with smtplib.SMTP("127.0.0.1", 25, "client.test") as client:
    client.sendmail("sender@outside.test", [f"{{user}}@{DOMAIN}" for user in sys.argv[1:]],
                    sys.stdin.buffer.read().replace(b"\\n", b"\\r\\n"))
"""


class MailSite:
    def __init__(self, machine):
        self.machine = machine
        self.version = machine.shell("dovecot --version")[:3]

    def add_user(self, user, layout, folders, inbox=()):
        """`folders` is {sample topic: IMAP name}, and `inbox` the messages that were left there."""
        entry = (f"{user}@{DOMAIN}::vmail:vmail::/var/vmail/{DOMAIN}/{user}::"
                 f"{STORAGE[self.version].format(layout.on_disk)} "
                 f"userdb_namespace/inbox/separator={layout.separator}")
        if layout.prefix:
            entry += f" userdb_namespace/inbox/prefix={layout.prefix}"
        self.machine.shell(f"echo '{entry}' >>/etc/dovecot/users")
        wait_until(lambda: self.machine.run(
            "doveadm", "user", f"{user}@{DOMAIN}", status=None).returncode == 0, "the new user")
        self.doveadm(user, "mailbox status", "messages", "INBOX")
        self.store(user, "INBOX", inbox)
        for topic, name in folders.items():
            self.doveadm(user, "mailbox create", name)
            self.store(user, name, sample_messages(topic))

    def store(self, user, folder, messages):
        path = self.doveadm(user, "mailbox path", folder).strip()
        cur = self.machine.path(path) / "cur"
        for number, message in enumerate(messages):
            file = cur / f"{number}.old:2,S"
            file.write_bytes(message)
            os.chown(file, cur.stat().st_uid, cur.stat().st_gid)

    def doveadm(self, user, command, *arguments):
        return self.machine.run(
            "doveadm", *command.split(), "-u", f"{user}@{DOMAIN}", *arguments
        ).stdout

    def receive(self, message, *users):
        """Send a message by SMTP. For each user, returns its folder and its stored headers."""
        self.machine.run("python3", "-c", SEND, *users, input=message)
        query = ["header", "Message-ID", parse(message)["Message-ID"]]
        copies = []
        for user in users:
            found = wait_until(lambda: self.doveadm(user, "fetch", "mailbox hdr", *query), "mail")
            folder, headers = found.removeprefix("mailbox: ").split("\nhdr:\n")
            copies.append((folder, parse(headers.encode())))
        return copies


@contextlib.contextmanager
def mail_site(machine, *dovecot_suite):
    """Runs both servers, which know nothing of Mailvane yet."""
    machine.shell("rm -rf /etc/postfix /etc/dovecot /usr/lib/dovecot /usr/share/dovecot")
    machine.copy_tree(unpack("postfix").root)
    machine.copy_tree(unpack("dovecot", *dovecot_suite).root)
    machine.add_users("vmail", "dovecot", "dovenull", "postdrop")
    site = MailSite(machine)
    with contextlib.ExitStack() as stack:
        stack.callback(lambda: print(machine.shell("cd /var/log; cat dovecot.log postfix.log")))
        stack.callback(machine.run, "postfix", "stop", status=None)
        machine.shell(SET_UP)
        machine.write("/etc/dovecot/conf.d/95-site.conf", DOVECOT + VIRTUAL_USERS[site.version])
        dovecot = stack.enter_context(subprocess.Popen(machine.command("dovecot", "-F")))
        stack.callback(dovecot.terminate)
        yield site
