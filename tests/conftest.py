"""Fixtures for every pytest suite."""

import os
import shutil
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")

from support import programs  # noqa: E402


@pytest.hookimpl(trylast=True)
def pytest_sessionfinish():
    """A worker of pytest-xdist may be ended before its exit handlers run."""
    shutil.rmtree(programs.session_folder(), ignore_errors=True)


@pytest.fixture(scope="session")
def sanitizer_logs():
    """Send sanitizer reports to files, so that those of background processes are seen too."""
    folder = programs.session_folder() / "sanitizer-logs"
    folder.mkdir()
    folder.chmod(0o1777)
    for variable in ("ASAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS"):
        os.environ[variable] = f"{os.environ.get(variable, '')}:log_path={folder}/report"
    return folder


def fail_on_reports(folder):
    reports = ""
    for log in folder.iterdir():
        reports += log.read_text(errors="replace")
        log.unlink()
    programs.assert_no_sanitizer_report(reports)


@pytest.fixture(scope="session", autouse=True)
def session_is_clean(sanitizer_logs):
    """Catches the reports of servers that outlive the last test."""
    yield
    fail_on_reports(sanitizer_logs)


@pytest.fixture(autouse=True)
def each_test_is_clean(sanitizer_logs):
    yield
    fail_on_reports(sanitizer_logs)


@pytest.fixture(scope="session", autouse=True)
def usual_umask():
    """Servers that change user must be able to read the files that tests write for them."""
    os.umask(0o022)


@pytest.fixture(scope="session", autouse=True)
def no_real_mailbox():
    """A login sets these, and a delivery agent would prefer them to a test's own settings."""
    for variable in ("MAIL", "MAILDIR", "MAIL_CONFIG"):
        os.environ.pop(variable, None)


@pytest.fixture
def public_tmp():
    """Like tmp_path, but every user can enter it, and its path is short enough for a socket."""
    folder = programs.make_public_folder()
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture(scope="session")
def sample_model():
    """A model of the sample archive, shared by all tests: copy it before changing it."""
    model = programs.session_folder() / "sample-model"
    programs.mailvane("train", "-m", model, programs.SAMPLE_TRAIN)
    return model


@pytest.fixture(scope="session")
def corpora():
    """The folder of unpacked public corpora; without one, the test is skipped."""
    if not os.environ.get("MAILVANE_CORPORA"):
        pytest.skip("MAILVANE_CORPORA is not set")
    return Path(os.environ["MAILVANE_CORPORA"])
