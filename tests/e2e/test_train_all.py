"""`train --all`, and what root does on behalf of users."""

import grp
import json
import os
import pwd
import re
import shutil
import signal
import stat
import subprocess
import time

import pytest

from support.programs import mailvane, needs_root, program, run
from support.training import best, info, make_maildir, message, names, train

ANN, BOB, STRANGER = 61001, 61002, 61003
MILTER = pwd.getpwnam("daemon")
TEMPLATES = "model_template: models/{user}\narchives_template: home/{user}/Maildir\n"


def acting_as(uid, gid=None):
    return {"user": uid, "group": gid or uid, "extra_groups": []}


AS_MILTER = acting_as(MILTER.pw_uid, MILTER.pw_gid)


def give(folder, uid):
    """Make a folder its owner's alone. Without root, every user is the one who runs the tests."""
    for path in [folder, *folder.rglob("*")]:
        path.chmod(0o700 if path.is_dir() else 0o600)
        if os.geteuid() == 0:
            os.chown(path, uid, uid)


@pytest.fixture
def site(public_tmp):
    make_maildir(public_tmp / "home/ann/Maildir", ["garden", "music"])
    make_maildir(public_tmp / "home/bob/Maildir", ["music", "sailing"])
    give(public_tmp / "home/ann", ANN)
    give(public_tmp / "home/bob", BOB)
    return public_tmp


def configure(site, text):
    (site / "mailvane.yaml").write_text(f"{text}milter: {{user: {MILTER.pw_name}}}\n")
    return site / "mailvane.yaml"


def train_all(site, text=TEMPLATES, **options):
    result = mailvane("train", "--all", "--json", "-c", configure(site, text), **options)
    reports = map(json.loads, result.stdout.splitlines())
    return {os.path.basename(report["model"]): report for report in reports}


def test_each_model_has_its_own_gate(site):
    listed = "models:\n- {recipients: example.org, model: listed, archives: home/bob/Maildir}\n"
    reports = train_all(site, TEMPLATES + listed)
    assert {name: list(report["categories"]) for name, report in reports.items()} == {
        "listed": ["music", "sailing"], "ann": ["garden", "music"], "bob": ["music", "sailing"]
    }
    for path in sorted(site.glob("home/ann/Maildir/.*/cur/*"))[::2]:
        path.unlink()
    for part in ("cur", "new"):
        (site / "home/ann/Maildir" / part).rmdir()
    next(site.glob("home/bob/Maildir/.music/cur/*")).unlink()
    reports = train_all(site, status=os.EX_UNAVAILABLE)
    assert "shrunk" in reports["ann"]["reason"] and reports["bob"]["version"] == 2
    assert "refused" in names(site / "models/ann") and "refused" not in names(site / "models/bob")
    assert train_all(site, status=os.EX_UNAVAILABLE)["ann"]["reason"] == reports["ann"]["reason"]

    mailvane("rollback", "-m", site / "models/bob")
    train(site / "models/ann", "-c", site / "mailvane.yaml", "--force")
    reports = train_all(site)
    assert reports["ann"]["reason"] == "identical" and reports["bob"]["reason"] == "pinned"


def test_a_listed_model_never_gets_the_top_level_archives(site):
    config = configure(site, """model: main
archives: home/ann/Maildir
models:
- {recipients: a.test, model: bobs, archives: home/bob/Maildir}
- {recipients: b.test, model: by-hand}
- {recipients: c.test, model: main}
""")
    mailvane("train", "-c", config, "-m", site / "by-hand", status=os.EX_USAGE)
    (site / "alias").symlink_to("bobs")
    for model, topic in [("bobs", "sailing"), ("alias", "sailing"), ("main", "garden"),
                         ("unlisted", "garden")]:
        assert topic in train(site / model, "-c", config)["categories"]


def test_a_user_without_topics_is_no_failure_and_gets_no_folder(site):
    make_maildir(site / "home/cy/Maildir", [])
    make_maildir(site / "home/di/Maildir", ["music"])
    give(site / "home/cy", STRANGER)
    give(site / "home/di", STRANGER)
    result = mailvane("train", "--all", "-c", configure(site, TEMPLATES))
    assert result.stderr.count("passed over") == 2 and result.stdout.count("Published") == 2
    assert names(site / "models") == ["ann", "bob"]
    result = mailvane("check", "-c", site / "mailvane.yaml", "--socket", f"unix:{site}/m.sock",
                      env={"MAIL_CONFIG": str(site)})
    assert result.stdout.count("is not trained yet") == 2


def test_each_report_stands_under_its_model_however_many_one_process_trains(site):
    for number in range(4):
        make_maildir(site / f"home/user{number}/Maildir", count=10 + number)
    command = ["train", "--all", "-c", configure(site, TEMPLATES)]
    sections = mailvane(*command).stdout.split("== ")[1:]
    assert len(sections) == 6
    for section in sections:
        assert re.findall("Published .* in (.*)", section) == section.split("\n")[:1]
    assert mailvane(*command).stdout == "6 of 6 models were left as they are.\n"


def test_a_template_may_name_the_homes(site):
    reports = train_all(site, "model_template: models/{user}\narchives_template: home/{user}\n")
    assert list(reports["ann"]["categories"]) == ["garden", "music"] and reports["bob"]["published"]


def test_a_model_is_trained_and_used_with_its_own_settings(site):
    make_maildir(site / "home/cy/Maildir")
    text = TEMPLATES + """min_confidence: 0
template: {exclude: bob, categories: {exclude: sailing}}
models:
- {recipients: cy@a.test, model: models/cy, min_confidence: 1, categories: {exclude: music}}
"""
    assert {name: list(report["categories"]) for name, report in train_all(site, text).items()} == {
        "ann": ["garden", "music"], "cy": ["garden", "sailing"]
    }

    def tag(*arguments):
        result = mailvane("filter", "-c", site / "mailvane.yaml", *arguments,
                          input=message("garden", -1))
        return re.findall("Category: (.*)", result.stdout)

    assert tag("--recipient", "ann@a.test") == ["garden"] and tag("--recipient", "bob@a.test") == []
    assert tag("--recipient", "cy@a.test") == tag("-m", site / "models/cy") == ["unsure"]
    assert tag("--recipient", "cy@a.test", "--min-confidence", "0") == ["garden"]


def test_a_fifo_is_no_archive(site):
    shutil.rmtree(site / "home/ann/Maildir")
    os.mkfifo(site / "home/ann/Maildir")
    give(site / "home/ann", ANN)
    reports = train_all(site, status=os.EX_NOPERM, timeout=20)
    assert "regular file" in reports["ann"]["reason"] and reports["bob"]["published"]


def descendants(pid):
    try:
        with open(f"/proc/{pid}/task/{pid}/children") as file:
            children = [int(child) for child in file.read().split()]
    except OSError:
        return []
    return children + [later for child in children for later in descendants(child)]


def reads(pid, path):
    try:
        return any(os.readlink(f"/proc/{pid}/fd/{fd}") == str(path)
                   for fd in os.listdir(f"/proc/{pid}/fd"))
    except OSError:
        return False


@needs_root
def test_a_user_who_stops_their_reader_holds_up_nobody(site):
    train_all(site)
    endless = site / "home/ann/Maildir/endless.mbox"
    endless.write_text("From a@b.test Mon Jan  1 00:00:00 2024\nSubject: long\n\n")
    os.truncate(endless, 1 << 40)
    give(site / "home/ann", ANN)
    text = TEMPLATES + "training: {time_limit: 3}\n"
    command = [program("mailvane"), "train", "--all", "--json", "-c", configure(site, text)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as trainer:
        while not (readers := [pid for pid in descendants(trainer.pid) if reads(pid, endless)]):
            assert trainer.poll() is None
            time.sleep(0.05)
        os.kill(readers[0], signal.SIGSTOP)
        bob, ann = map(json.loads, trainer.stdout)
    assert bob["reason"] == "identical" and "training.time_limit" in ann["reason"]
    assert trainer.returncode == os.EX_TEMPFAIL and not os.path.exists(f"/proc/{readers[0]}")

    # Such a model is not tried again before the night.
    next(site.glob("home/ann/Maildir/.music/cur/*")).unlink()
    assert train_all(site, text, status=os.EX_UNAVAILABLE)["ann"]["reason"] == ann["reason"]


@needs_root
def test_root_opens_no_mail_and_no_model(site):
    if shutil.which("strace") is None or run("strace", "true", status=None).returncode != 0:
        pytest.skip("needs strace")
    config = configure(site, "model: model\narchives: [home/ann/Maildir, home/bob/Maildir]\n")
    mailvane("train", "-c", config)
    env = {"ASAN_OPTIONS": os.environ["ASAN_OPTIONS"] + ":detect_leaks=0"}
    run("strace", "-ff", "-y", "-o", site / "trace", program("mailvane"), "train", "-c", config,
        env=env)
    readers = set()
    for trace in site.glob("trace.*"):
        text = trace.read_text()
        for read in re.finditer(r"read\w*\(\d+<[^>]*/home/(\w+)/", text):
            readers.add((read[1], *re.findall(r"setresuid\w*\((\d+)", text[:read.start()])))
        as_root = text.split("setresuid")[0]
        assert not re.search(r"(read|mmap)\w*\(.*<[^>]*/(manifest|vocabulary)>", as_root)
    assert readers == {("ann", str(ANN)), ("bob", str(BOB))}
    assert list(info(site / "model")["categories"]) == ["garden", "music", "sailing"]


@needs_root
def test_mail_read_by_its_owner_gives_the_same_model_and_tally(site):
    maildir = site / "home/ann/Maildir"
    make_maildir(maildir / ".Trash", [])
    (maildir / ".Trash/cur/1:2,S").write_text("Subject: gone\n\ngone\n")
    (maildir / ".music/cur/2:2,ST").write_text("Subject: deleted\n\ndeleted\n")
    (maildir / ".music/new/3").write_text("X-Mailvane-Category: music\n\n钢琴 piano\n")
    give(maildir, ANN)
    by_root = train(site / "by-root", maildir)
    by_owner = train_all(site)["ann"]
    for key in ("id", "read", "unchecked"):
        assert by_owner[key] == by_root[key]

    os.chown(maildir / ".music/new/3", BOB, BOB)
    shutil.rmtree(site / "models")
    assert list(train_all(site)["ann"]["read"]["unreadable"]) == [f"{maildir}/.music/new/3"]


def assert_only_the_milter_reads(model):
    assert best(model, "music", **AS_MILTER) == "music"
    for stranger in (STRANGER, BOB):
        mailvane("info", "-m", model, status=os.EX_NOPERM, **acting_as(stranger))
    for path in model.glob("version-*/*"):
        assert path.stat().st_uid == 0 and stat.S_IMODE(path.stat().st_mode) in (0o640, 0o600)


@needs_root
@pytest.mark.parametrize("umask", [0o077, 0o000])
def test_what_root_trains_is_for_the_milter_and_no_stranger(site, umask):
    train_all(site, umask=umask)
    assert_only_the_milter_reads(site / "models/ann")
    (site / "made").mkdir(0o700)
    for model in (site / "made", site / "new/deep/model"):
        train(model, "-c", site / "mailvane.yaml", site / "home/ann/Maildir", umask=umask)
        assert_only_the_milter_reads(model)


@needs_root
def test_a_model_is_open_to_the_one_user_who_reads_all_its_mail(site):
    shared = "model: shared\narchives: [home/ann/Maildir, home/bob/Maildir]\n"
    train(site / "models/ann", site / "home/ann/Maildir")
    assert train_all(site, TEMPLATES + shared)["ann"]["reason"] == "identical"
    for user, name in ((ANN, "ann"), (BOB, "bob")):
        assert best(site / "models" / name, "music", **acting_as(user)) == "music"
        mailvane("info", "-m", site / "shared", status=os.EX_NOPERM, **acting_as(user))
    mailvane("info", "-m", site / "models/bob", status=os.EX_NOPERM, **acting_as(ANN))
    assert run("touch", site / "models/ann/current/manifest", status=1, **acting_as(ANN)).stderr


@needs_root
def test_the_group_is_a_setting(site):
    group = grp.getgrnam("bin")
    train_all(site, TEMPLATES + "training: {group: bin}\n")
    assert best(site / "models/ann", "music", **acting_as(STRANGER, group.gr_gid)) == "music"
    mailvane("info", "-m", site / "models/ann", status=os.EX_NOPERM, **AS_MILTER)
    reports = train_all(site, TEMPLATES + "training: {group: no-such}\n", status=os.EX_CONFIG)
    assert "no-such" in reports["ann"]["reason"]


def link(path, target, uid):
    path.symlink_to(target)
    os.lchown(path, uid, uid)


@needs_root
def test_a_link_does_not_bring_in_anothers_mail(site):
    shutil.rmtree(site / "home/bob/Maildir")
    link(site / "home/bob/Maildir", site / "home/ann/Maildir", BOB)
    assert "does not follow" in train_all(site, status=os.EX_NOPERM)["bob"]["reason"]
    assert names(site / "models") == ["ann"]


@needs_root
def test_a_link_cannot_climb_out_through_a_missing_folder(site):
    in_homes = "model_template: home/{user}/model\narchives_template: home/{user}/Maildir\n"
    link(site / "home/bob/model", "missing/../../../planted", BOB)
    mailvane("train", "--all", "-c", configure(site, in_homes))
    assert "planted" not in names(site) and names(site / "home/bob") == ["Maildir", "model"]


@needs_root
def test_links_do_not_lead_roots_writing_astray(site):
    in_homes = "model_template: home/{user}/model\narchives_template: home/{user}/Maildir\n"
    system = site / "system"
    system.mkdir(0o700)
    (system / "file").write_text("root's")
    link(site / "home/bob/model", system, BOB)
    model = site / "home/ann/model"
    model.mkdir()
    os.chown(model, ANN, ANN)
    for name in (".mailvane-staging", "version-000001", "current"):
        link(model / name, system, ANN)
    for name in (".mailvane-temporary", "refused"):
        link(model / name, system / "file", ANN)
    result = mailvane("train", "--all", "-c", configure(site, in_homes), status=os.EX_NOPERM)
    assert "bob/model: root does not follow" in result.stderr
    assert names(system) == ["file"] and (system / "file").read_text() == "root's"
    assert (system.stat().st_gid, stat.S_IMODE(system.stat().st_mode)) == (0, 0o700)
    assert best(model, "garden", **acting_as(ANN)) == "garden"
