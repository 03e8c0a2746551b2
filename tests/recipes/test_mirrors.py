"""The recipes of docs/mirrors.md, with the real programs."""

import json
import os
import shutil

import pytest

from support.mail_host import CONFIG, MailHost
from support.programs import needs_root, program, run
from support.pst import pst_of
from support.recipes import recipe
from support.training import message

pytestmark = needs_root

DOVECOT = """\
protocols = imap
listen = 127.0.0.1
log_path = /dev/stderr
ssl = no
first_valid_uid = 1
mail_fsync = never
mail_location = {location}
mail_plugins = {plugins}
namespace inbox {{
  inbox = yes
}}
passdb {{
  driver = static
  args = password=secret
}}
userdb {{
  driver = static
  args = uid=vmail gid=vmail home=/home/vmail
}}
plugin {{
  zlib_save = lz4
  mail_crypt_save_version = 2
  mail_crypt_global_private_key = </etc/dovecot/private.pem
  mail_crypt_global_public_key = </etc/dovecot/public.pem
}}
"""
KEYS = """
cd /etc/dovecot
openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:prime256v1 -out private.pem
openssl pkey -in private.pem -pubout -out public.pem
"""
FOLDERS = {
    "INBOX": "sailing", "Home/Garden": "garden", "Home/Müsik": "music", "Old": "sailing",
    "Papierkorb": "garden",
}


def mirror_recipe(heading, language, replacements=None):
    return recipe(heading, language, replacements, page="mirrors.md")


def mail(folder, number, headers=""):
    headers += f"From: a@example.org\nMessage-ID: <{folder.encode().hex()}.{number}@example.org>\n"
    return message(FOLDERS[folder], f"{folder.encode().hex()}{number}", headers).encode()


@pytest.fixture
def host(public_tmp, sample_model):
    with MailHost(public_tmp, "mirrors", sample_model, "/etc/dovecot /etc/mailvane") as host:
        host.add_users("dovecot", "dovenull")
        host.add_users("vmail", options="--system --create-home")
        run("cp", program("mailvane").with_name("mailvane-full"), host.path("/usr/bin"))
        host.shell("rm -r /var/lib/mailvane/model; mkdir -p /etc/mailvane /etc/dovecot /srv/export")
        host.shell(mirror_recipe("Mirrors", "sh"))
        host.write(CONFIG, mirror_recipe("Mirrors", "yaml"))
        yield host


def start_dovecot(host, location, plugins="", separator="/"):
    if not host.shell("dovecot --version").startswith("2.3"):
        pytest.skip("these settings are for Dovecot 2.3")
    host.shell(KEYS)
    host.write("/etc/dovecot/dovecot.conf", DOVECOT.format(location=location, plugins=plugins))
    host.start("dovecot", "-F", port=143)
    names = [folder.replace("/", separator) for folder in FOLDERS]
    host.run("doveadm", "mailbox", "create", "-u", "ann", *names[1:])
    for folder, name in zip(FOLDERS, names):
        for number in range(4):
            host.run("doveadm", "save", "-u", "ann", "-m", name, input=mail(folder, number))
    host.shell("doveadm flags add -u ann '\\Seen' all")


def learnt(host, script):
    """Mirror and train, and return the messages read per category."""
    host.shell(script)
    report = json.loads(host.run("mailvane", "train", "--force", "--json").stdout)
    return {name: row["read"] for name, row in report["read"]["categories"].items() if row["read"]}


def follows_the_user(host, script, separator="/"):
    garden, music = "Home/Garden", "Home/Müsik"
    assert learnt(host, script) == {"(inbox)": 4, garden: 4, music: 4, "Old": 4}
    host.shell(f"doveadm move -u ann Home{separator}Garden mailbox INBOX uid 1")
    host.shell("doveadm mailbox rename -u ann Old Boats")
    assert learnt(host, script) == {"(inbox)": 3, garden: 5, music: 4, "Boats": 4}


@pytest.mark.parametrize("location, plugins, separator", [
    ("mdbox:~/mail", "", "/"),
    ("sdbox:~/mail", "zlib mail_crypt", "/"),
    ("maildir:~/mail", "mail_crypt", "."),
])
def test_doveadm(host, location, plugins, separator):
    start_dovecot(host, location, plugins, separator)
    direct = host.run("mailvane", "train", "/home/vmail/mail", status=os.EX_NOINPUT)
    assert "doveadm backup" in direct.stderr
    follows_the_user(host, mirror_recipe("doveadm", "sh"), separator)


def test_mbsync(host):
    start_dovecot(host, "mdbox:~/mail")
    direct = host.run("mailvane", "train", "imap://127.0.0.1/INBOX", status=os.EX_NOINPUT)
    assert "mbsync" in direct.stderr
    host.write("/etc/mailvane/ann.password", "secret\n")
    host.write("/etc/mailvane/mbsyncrc", mirror_recipe("mbsync", "mbsyncrc", {
        "imap.example.org": "127.0.0.1", "SSLType IMAPS": "SSLType None\nAuthMechs LOGIN",
    }))
    follows_the_user(host, mirror_recipe("mbsync", "sh"))


def test_readpst(host):
    export = host.path("/srv/export/ann.pst")
    folders = {name: [mail(name, number) for number in range(4)] for name in FOLDERS}
    folders.update({"Home": [], "Posteingang": folders.pop("INBOX")})
    export.write_bytes(pst_of(folders))
    direct = host.run("mailvane", "train", "/srv/export/ann.pst", status=os.EX_DATAERR)
    assert "readpst" in direct.stderr

    script = mirror_recipe("readpst", "sh")
    assert learnt(host, script) == {"(inbox)": 4, "Home/Garden": 4, "Home/Müsik": 4, "Old": 4}
    folders["Home/Garden"].append(folders["Posteingang"].pop())
    folders["Boats"] = folders.pop("Old")
    export.write_bytes(pst_of(folders))
    assert learnt(host, script) == {"(inbox)": 3, "Home/Garden": 5, "Home/Müsik": 4, "Boats": 4}


def test_systemd_accepts_the_unit(tmp_path):
    analyze = shutil.which("systemd-analyze") or pytest.skip("there is no systemd here")
    unit = tmp_path / "mailvane-mirror.service"
    unit.write_text(mirror_recipe("Before each training", "ini"))
    assert unit.name not in run(analyze, "verify", unit).stderr
