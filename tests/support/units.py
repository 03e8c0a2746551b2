"""The package's services in a private root, where there is no systemd to run them."""

import contextlib
import re
import subprocess

from support.programs import wait_until

SOCKET = "/var/spool/postfix/mailvane/milter.sock"


def unit_settings(machine, unit, key):
    return re.findall(rf"^{key}=(.*)", machine.shell(f"cat /lib/systemd/system/{unit}"), re.M)


def service_command(machine, unit):
    """Prepare a service as systemd would, and give its command, with its user and capabilities."""
    for line in unit_settings(machine, unit, "ExecStartPre"):
        machine.shell(line.lstrip("-+"))
    [user] = unit_settings(machine, unit, "User") or ["root"]
    [capabilities] = unit_settings(machine, unit, "CapabilityBoundingSet")
    kept = "".join(f",+{name.removeprefix('CAP_').lower()}" for name in capabilities.split())
    return machine.command(
        "setpriv", f"--reuid={user}", f"--regid={user}", "--init-groups", "--no-new-privs",
        f"--bounding-set=-all{kept}", *unit_settings(machine, unit, "ExecStart")[0].split(),
    )


@contextlib.contextmanager
def running_milter(machine):
    with subprocess.Popen(service_command(machine, "mailvane-milter.service")) as milter:
        try:
            wait_until(lambda: machine.run("test", "-S", SOCKET, status=None).returncode == 0)
            yield milter
        finally:
            milter.terminate()
    assert milter.returncode == 0
