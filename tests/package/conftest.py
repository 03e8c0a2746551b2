"""These tests start from a clone of the last commit, as a user would."""

import fcntl
import os
import shlex
import shutil

import pytest

from support.private_root import PrivateRoot
from support.programs import SOURCE, run


def make_clone(folder):
    if not (SOURCE / ".git").exists():
        pytest.skip("this is not a git checkout")
    # Under sudo, git would refuse to read another user's checkout.
    (folder / "gitconfig").write_text("[safe]\ndirectory = *\n")
    run("git", "clone", "--quiet", SOURCE.as_uri(), folder / "mailvane",
        env={"GIT_CONFIG_GLOBAL": str(folder / "gitconfig")})
    return folder / "mailvane"


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    return make_clone(tmp_path_factory.mktemp("clone"))


@pytest.fixture(scope="session")
def deb(tmp_path_factory):
    """Built once for all of pytest-xdist's workers, from a clone that is then removed."""
    own = tmp_path_factory.getbasetemp()
    package = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "mailvane.deb"
    with open(package.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not package.exists():
            clone = make_clone(tmp_path_factory.mktemp("clone"))
            shutil.copy(run(clone / "packaging/build-deb", timeout=900).stdout.strip(), package)
            shutil.rmtree(clone)
    return package


@pytest.fixture
def machine(deb, tmp_path):
    """A machine with the package, a `postfix` user and no checkout."""
    checkout = shlex.quote(str(SOURCE))
    with PrivateRoot(tmp_path) as root:
        root.write("/tmp/mailvane.deb", deb.read_bytes())
        root.write("/tmp/send.lua", (SOURCE / "packaging/send.lua").read_bytes())
        root.shell(f"""
            [ ! -d {checkout} ] || mount -t tmpfs tmpfs {checkout}
            # Without these, dpkg keeps the examples and does not index the man pages.
            rm -rf /etc/dpkg/dpkg.cfg.d /var/lib/man-db/auto-update
            dpkg --purge mailvane
            rm -rf /var/lib/mailvane /etc/postfix /usr/sbin/postconf
            getent passwd postfix || useradd --system --user-group postfix
            mkdir /etc/postfix
            echo 'smtpd_milters = inet:localhost:8891' >/etc/postfix/main.cf
            dpkg --install /tmp/mailvane.deb
        """)
        yield root
