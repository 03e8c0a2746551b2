"""From a clone: the demo, and `cmake --install`."""

import bisect
import json
import re
import shutil
from types import SimpleNamespace

import pytest

from support.programs import SAMPLE_TRAIN, SAMPLE_UNSEEN, run

EXPECTED = {path.name: path.name.split("-")[0] for path in SAMPLE_UNSEEN.glob("*.eml")}


@pytest.fixture(scope="module")
def built(clone, tmp_path_factory):
    """What is left once the clone has been used and deleted."""
    stage = tmp_path_factory.mktemp("stage")
    demo = run(clone / "packaging/demo", timeout=900).stdout
    changes = run("git", "-C", clone, "status", "--porcelain").stdout
    run("cmake", "--install", clone / "build", "--prefix", "/opt/mv", env={"DESTDIR": str(stage)})
    shutil.rmtree(clone)
    return SimpleNamespace(demo=demo, changes=changes, stage=stage, prefix=stage / "opt/mv")


def test_demo_tags_and_routes_the_unseen_mail_rightly(built):
    rows = re.findall(r"^(\S+\.eml) +(\S+) +(\S+)$", built.demo, re.M)
    assert {name: category for name, category, _ in rows} == EXPECTED
    routes = dict(re.findall(r"^ +(\S+): (\S+@\S+)$", built.demo, re.M))
    assert routes and all(route == routes.get(category, "(stays)") for _, category, route in rows)
    assert re.search(r"^Subject: .*^X-Mailvane-Category: billing$", built.demo, re.M | re.S)


def test_demo_leaves_the_checkout_clean(built):
    assert built.changes == ""


def test_install_keeps_to_the_prefix_under_destdir(built):
    files = [path for path in built.stage.rglob("*") if path.is_file()]
    assert {str(path.relative_to(built.prefix)) for path in files} >= {
        "bin/mailvane",
        "libexec/mailvane/mailvane-full",
        "sbin/mailvane-milter",
        "lib/systemd/system/mailvane-train.timer",
        "share/bash-completion/completions/mailvane",
        "share/doc/mailvane/examples/mailvane.yaml",
        "share/man/man1/mailvane.1",
        "share/man/man5/mailvane.yaml.5",
        "share/man/man8/mailvane-milter.8",
    }


def test_units_name_the_prefix_without_destdir(built):
    units = built.prefix / "lib/systemd/system"
    assert "=/opt/mv/sbin/mailvane-milter\n" in (units / "mailvane-milter.service").read_text()
    assert "=/opt/mv/bin/mailvane train" in (units / "mailvane-train.service").read_text()


def test_filter_runs_in_the_address_space_that_dovecot_allows(built, tmp_path):
    """A thread would need a stack as large as that, so the number of cores cannot matter."""
    mailvane = built.prefix / "bin/mailvane"
    run(mailvane, "train", "-m", tmp_path / "model", SAMPLE_TRAIN)
    tagged = run("prlimit", f"--as={256 << 20}", f"--stack={256 << 20}", mailvane, "filter", "-m",
                 tmp_path / "model", input=(SAMPLE_UNSEEN / "travel-zh.eml").read_bytes())
    assert tagged.stdout.startswith(b"X-Mailvane-Category: travel")


def test_filter_passes_mail_on_wherever_memory_runs_out(built, tmp_path):
    mailvane = built.prefix / "bin/mailvane"
    run(mailvane, "train", "-m", tmp_path / "model", SAMPLE_TRAIN)
    message = (SAMPLE_UNSEEN / "travel-zh.eml").read_bytes() * 100

    def within(kilobytes):
        return run("prlimit", f"--as={kilobytes << 10}", mailvane, "filter", "-m",
                   tmp_path / "model", input=message, status=None)

    limits = range(0, 256 << 10, 64)
    first = bisect.bisect(limits, False, key=lambda limit: message in within(limit).stdout)
    results = [within(limit) for limit in limits[first:first + 120]]
    assert all(result.returncode == 0 and result.stdout.endswith(message) for result in results)
    assert results[0].stdout == message and results[-1].stdout != message


def test_installed_program_works_without_the_checkout(built, tmp_path):
    sample = built.prefix / "share/doc/mailvane/examples/sample"
    mailvane = built.prefix / "bin/mailvane"
    run(mailvane, "train", "-m", tmp_path / "model", sample / "train")
    verdict = run(
        mailvane, "classify", "--json", "-m", tmp_path / "model", sample / "unseen/travel-zh.eml"
    )
    assert json.loads(verdict.stdout)["category"] == "travel"
