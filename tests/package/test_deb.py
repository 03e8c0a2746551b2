"""The Debian package: built from a clone, and installed into a private root."""

import re
import shutil

import pytest

from support.programs import needs_root, run, wait_until
from support.servers import MULTIARCH, unpack
from support.units import SOCKET, running_milter, service_command

SAMPLE = "/usr/share/doc/mailvane/examples/sample"

# What a chrooted smtpd does to reach a milter.
CONNECT_AS_POSTFIX = """
import os, pwd, socket
postfix = pwd.getpwnam("postfix")
os.chroot("/var/spool/postfix")
os.chdir("/")
os.setgroups([])
os.setgid(postfix.pw_gid)
os.setuid(postfix.pw_uid)
socket.socket(socket.AF_UNIX).connect("mailvane/milter.sock")
"""


def train_nightly(machine):
    """Train on an archive that only its owner can read."""
    machine.shell(f"""
        useradd --create-home archivist
        cp -R {SAMPLE}/train /home/archivist/mail
        chown -R archivist: /home/archivist
        chmod -R go= /home/archivist
        echo 'archives: [/home/archivist/mail]' >>/etc/mailvane/mailvane.yaml
    """)
    run(*service_command(machine, "mailvane-train.service"))


def headers_added(machine, name):
    return machine.run(
        "miltertest", "-D", f"socket=unix:{SOCKET}", "-D", f"message={SAMPLE}/unseen/{name}",
        "-s", "/tmp/send.lua", status=None,
    ).stdout


def test_lintian_finds_no_error(deb):
    lintian = unpack("lintian")
    modules = [*lintian.root.glob(f"usr/lib/{MULTIARCH}/perl5/*"), lintian.root / "usr/share/perl5"]
    lintian.run("lintian", "--allow-root", "--fail-on", "error", deb, timeout=600,
                env={"PERL5LIB": ":".join(map(str, modules))})


@pytest.mark.parametrize("unit, limit", [("mailvane-milter", 25), ("mailvane-train", 35)])
def test_units_are_valid_and_hardened(deb, tmp_path, unit, limit):
    """`limit` is on systemd's exposure score, where a unit with no hardening has 96."""
    analyze = shutil.which("systemd-analyze") or pytest.skip("there is no systemd here")
    run("dpkg-deb", "--extract", deb, tmp_path)
    service, *others = sorted(tmp_path.glob(f"lib/systemd/system/{unit}.*"))
    run(analyze, "security", "--offline=true", f"--threshold={limit}", service)
    service.write_text(service.read_text().replace("ExecStart=", f"ExecStart={tmp_path}"))
    assert "mailvane" not in run(analyze, "verify", "--man=no", service, *others).stderr


def test_the_trainer_runs_each_quarter_hour_within_limits(deb, tmp_path):
    run("dpkg-deb", "--extract", deb, tmp_path)
    text = "".join(unit.read_text() for unit in tmp_path.glob("lib/systemd/system/mailvane-train*"))
    settings = dict(re.findall(r"^(\w+)=(.*)", text, re.M))
    assert settings["OnCalendar"] == "*:0/15" and settings["OOMPolicy"] == "continue"
    assert {"MemoryMax", "TimeoutStartSec"} <= set(settings)
    assert "CAP_KILL" in settings["CapabilityBoundingSet"]


@needs_root
def test_install_enables_the_milter_and_the_timer_and_leaves_postfix_alone(machine):
    assert machine.shell("cd /etc/systemd/system; ls -d */mailvane*").split() == [
        "multi-user.target.wants/mailvane-milter.service",
        "timers.target.wants/mailvane-train.timer",
    ]
    assert machine.shell("cat /etc/postfix/*") == "smtpd_milters = inet:localhost:8891\n"
    # The first night may come before any archive is configured.
    run(*service_command(machine, "mailvane-train.service"))


@needs_root
def test_nightly_model_reaches_the_running_milter_and_no_stranger(machine):
    with running_milter(machine):
        machine.run("python3", "-c", CONNECT_AS_POSTFIX)
        train_nightly(machine)
        wait_until(lambda: "Category: travel\n" in headers_added(machine, "travel-zh.eml"))
        assert "unix:mailvane/milter.sock" in machine.shell("mailvane check")
        machine.run("runuser", "-u", "archivist", "--", "test", "-w", SOCKET, status=1)
    assert "招聘" in machine.shell("runuser -u archivist -- mailvane info")
    for stranger in ["postfix", "nobody"]:
        refusal = machine.run("runuser", "-u", stranger, "--", "mailvane", "info", status=None)
        assert "Permission denied" in refusal.stderr


@needs_root
def test_purge_keeps_the_models(machine):
    train_nightly(machine)
    machine.shell("dpkg --purge mailvane; test ! -e /usr/bin/mailvane; test ! -e /etc/mailvane")
    machine.shell("dpkg --install /tmp/mailvane.deb")
    assert "招聘" in machine.shell("runuser -u mailvane -- mailvane info")
