"""The model folder: the gate, versions, rollback, and trainers that collide or are killed."""

import fcntl
import itertools
import json
import os
import shutil
import signal
import subprocess

import pytest

from support.programs import SOURCE, mailvane, program, run
from support.stores import json_lines, survey
from support.training import TOPICS, add_mail, best, info, make_archive, names, snapshot, train

REFUSED = os.EX_UNAVAILABLE


@pytest.fixture
def archive(tmp_path):
    return make_archive(tmp_path / "archive")


@pytest.fixture
def model(tmp_path, archive):
    train(tmp_path / "model", archive)
    return tmp_path / "model"


def live(model):
    return os.readlink(model / "current")


def grow(archive, numbers=itertools.count(1000)):
    """One more message, so that the next model is another."""
    add_mail(archive / "music", "music", [next(numbers)])
    return archive


def test_a_shrunken_archive_is_refused_until_forced(model, tmp_path):
    small = make_archive(tmp_path / "small", count=15)
    result = mailvane("train", "-m", model, small, status=REFUSED)
    reason = (model / "refused").read_text()
    assert "shrunk from 90 to 45" in reason and result.stderr == f"mailvane: {reason}"
    assert names(model) == ["current", "refused", "version-000001"]
    assert info(model)["refused"] == reason.strip()
    assert train(model, "--force", small)["published"]
    assert names(model) == ["current", "version-000001", "version-000002"]


def muddle(path):
    for offset, folder in enumerate(TOPICS):
        for topic in TOPICS:
            add_mail(path / folder, topic, range(offset, 60, 3))
    return path


def test_a_fall_in_quality_is_refused(model, tmp_path):
    report = train(model, muddle(tmp_path / "muddled"), status=REFUSED)
    assert not report["published"] and "accuracy has fallen" in report["reason"]
    assert live(model) == "version-000001"


def test_a_model_that_would_tag_nothing_does_not_replace_one_that_tags(model, tmp_path):
    """Eighteen held-out messages can vouch for 94% precision, and fifteen cannot."""
    smaller = make_archive(tmp_path / "smaller", count=25)
    assert "tag no mail" in train(model, "--precision", "94%", smaller, status=REFUSED)["reason"]
    assert train(model, "--precision", "99%", smaller)["at_precision"]["coverage"] == 0


def test_losing_a_small_folder_is_a_warning(model, archive):
    add_mail(archive / "regatta", "sailing", range(100, 105))
    train(model, archive)
    shutil.rmtree(archive / "regatta")
    assert 'category "regatta" is gone' in mailvane("train", "-m", model, archive).stderr
    assert live(model) == "version-000003"


def test_losing_many_small_folders_is_refused(model, archive):
    small = [f"club {n}={archive}/music/music-{n}.eml" for n in range(3)]
    train(model, archive, *small)
    assert "from 6 to 3 categories" in train(model, archive, status=REFUSED)["reason"]


def test_any_failure_of_an_unattended_run_is_left_for_the_metrics(model, tmp_path):
    (tmp_path / "mailvane.yaml").write_text("model: model\narchives: unmounted\n")
    mailvane("train", "-c", tmp_path / "mailvane.yaml", status=os.EX_NOINPUT)
    assert "unmounted" in (model / "refused").read_text()


def test_an_identical_model_is_no_new_version(model, archive, tmp_path):
    first = info(model)["id"]
    train(model, grow(archive))
    train(model, make_archive(tmp_path / "small", count=15), status=REFUSED)
    moved = archive.rename(tmp_path / "moved")
    report = train(model, moved)
    assert (report["published"], report["reason"], report["version"]) == (False, "identical", 2)
    assert names(model) == ["current", "version-000001", "version-000002"]
    assert bytes(moved) in (model / "current/exemplars").read_bytes()
    mailvane("rollback", "-m", model)
    assert info(model)["id"] == first


def test_a_damaged_model_is_replaced_by_its_like(model, archive):
    os.truncate(model / "current/vectors", 10)
    assert train(model, archive)["version"] == 2 and best(model, "music") == "music"


def link_absolutely(model):
    (model / "current").unlink()
    (model / "current").symlink_to(model / "version-000001")


@pytest.mark.parametrize("harm", [
    lambda model: os.truncate(model / "current/report.json", 100),
    lambda model: (model / "current/report.json").unlink(),
    link_absolutely,
], ids=["damaged", "missing", "absolute"])
def test_the_gate_and_pruning_outlast_harm_to_the_folder(model, archive, tmp_path, harm):
    harm(model)
    small = make_archive(tmp_path / "small", count=15)
    assert "shrunk from 90 to 45" in train(model, small, status=REFUSED)["reason"]
    assert "has fallen" in train(model, muddle(tmp_path / "muddled"), status=REFUSED)["reason"]
    (tmp_path / "mailvane.yaml").write_text("training: {keep_versions: 2}\n")
    for _ in range(2):
        train(model, "-c", tmp_path / "mailvane.yaml", grow(archive))
    assert names(model) == ["current", "version-000002", "version-000003"]


def test_an_identical_model_mends_a_damaged_report(model, archive):
    (model / "current/report.json").write_text("{")
    train(model, archive)
    assert json.loads((model / "current/report.json").read_text())["version"] == 1


@pytest.mark.parametrize("has_report", [True, False])
def test_a_folder_of_version_1_0_is_gated_and_can_be_returned_to(archive, tmp_path, has_report):
    model = shutil.copytree(SOURCE / "tests/fixtures/format-1/model", tmp_path / "m", symlinks=True)
    first = info(model)["id"]
    if not has_report:
        (model / "current/report.json").unlink()
    assert "shrunk from 180 to 90" in train(model, archive, status=REFUSED)["reason"]
    assert train(model, SOURCE / "packaging/sample/train")["replaced"] == 1
    mailvane("rollback", "-m", model, "1")
    assert info(model)["id"] == first


def pass_a_day(model):
    for path in model.glob("version-*/report.json"):
        report = json.loads(path.read_text())
        path.write_text(json.dumps({**report, "trained": report["trained"] - 24 * 3600}))


def test_small_losses_do_not_add_up_within_a_day(model, tmp_path):
    pass_a_day(model)
    train(model, make_archive(tmp_path / "less", count=23))
    least = make_archive(tmp_path / "least", count=18)
    assert "from 90 to 54 messages since" in train(model, least, status=REFUSED)["reason"]
    train(model, "--force", least)
    assert train(model, grow(least))["published"]


def test_the_last_version_of_each_day_is_kept(model, archive, tmp_path):
    (tmp_path / "mailvane.yaml").write_text("training: {keep_versions: 3}\n")
    for _ in range(3):
        pass_a_day(model)
        for _ in range(3):
            train(model, "-c", tmp_path / "mailvane.yaml", grow(archive))
    assert [version["version"] for version in info(model)["versions"]] == [4, 7, 8, 9, 10]


def test_old_versions_go_and_other_files_stay(model, archive, tmp_path):
    (tmp_path / "mailvane.yaml").write_text("training: {keep_versions: 2}\n")
    train(model, grow(archive))
    theirs = [model / "notes", model / "version-old/notes", model / "version-000002/notes"]
    for path in theirs:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    for _ in range(2):
        train(model, "-c", tmp_path / "mailvane.yaml", grow(archive))
    assert "version-000001" not in names(model) and names(model / "version-000002") == ["notes"]
    assert all(path.read_text() == "mine" for path in theirs)
    assert [version["version"] for version in info(model)["versions"]] == [3, 4]


@pytest.mark.parametrize("name", ["current", "pinned", "refused"])
def test_a_file_with_one_of_our_names_is_left_alone(archive, tmp_path, name):
    (tmp_path / name).write_text("mine")
    result = mailvane("train", "--force", "-m", tmp_path, archive, status=os.EX_CANTCREAT)
    assert "move it away" in result.stderr and (tmp_path / name).read_text() == "mine"


def test_a_version_is_not_taken_for_a_model_folder(model, archive):
    before = snapshot(model)
    mailvane("train", "-m", model / "current", archive, status=os.EX_USAGE)
    assert snapshot(model) == before


@pytest.mark.parametrize("ending", ["", "/", "//", "/./"])
def test_a_new_model_folder_is_shut_to_strangers_however_it_is_spelt(archive, tmp_path, ending):
    train(f"new/model{ending}", archive, cwd=tmp_path, umask=0)
    assert (tmp_path / "new/model").stat().st_mode & 0o777 == 0o750


@pytest.mark.parametrize("place", ["model", "."])
def test_a_model_inside_its_archive_is_not_mail(archive, place):
    train(archive / place, archive)
    first = train(archive / place, grow(archive))
    mailvane("rollback", "-m", archive / place)
    assert len(json_lines("classify", "-m", archive / place, archive)) == first["messages"]
    assert sum(survey(archive / place, archive)[0].values()) == first["messages"]
    assert train(archive / place, "--force", archive)["id"] == first["id"]


def test_categories_may_have_the_names_of_a_models_files(model, archive):
    for name, topic in zip(["current", "refused"], TOPICS):
        (archive / topic).rename(archive / name)
    assert {"current", "refused"} <= set(survey(model, archive)[0])


def test_a_rollback_stands_until_the_operator_ends_it(model, archive):
    first = info(model)["id"]
    assert "no earlier" in mailvane("rollback", "-m", model, status=os.EX_NOINPUT).stderr
    add_mail(archive / "music", "music", range(30, 40))
    second = train(model, archive)["id"]
    mailvane("rollback", "-m", model)
    assert first != second and (info(model)["id"], info(model)["pinned"]) == (first, True)
    assert "pinned" in mailvane("train", "-m", model, archive).stderr
    assert live(model) == "version-000001"
    mailvane("rollback", "-m", model, "--unpin")
    assert live(model) == "version-000001" and train(model, archive)["version"] == 3

    for name, version in ((first, 1), ("2", 2)):
        mailvane("rollback", "-m", model, name)
        assert info(model)["version"] == version
    mailvane("rollback", "-m", model, "9", status=os.EX_NOINPUT)
    assert train(model, "--force", grow(archive))["published"] and not info(model)["pinned"]


def test_the_version_rolled_back_to_is_kept_and_can_be_returned_to(model, archive, tmp_path):
    (tmp_path / "mailvane.yaml").write_text("training: {keep_versions: 3}\n")
    train(model, grow(archive))
    train(model, grow(archive))
    mailvane("rollback", "-m", model, "1")
    train(model, "--force", "-c", tmp_path / "mailvane.yaml", grow(archive))
    assert [version["version"] for version in info(model)["versions"]] == [1, 3, 4]
    mailvane("rollback", "-m", model)
    assert live(model) == "version-000001"


def test_rollback_refuses_a_damaged_version(model, archive):
    train(model, grow(archive))
    os.truncate(model / "version-000001/vectors", 10)
    mailvane("rollback", "-m", model, status=os.EX_DATAERR)
    assert live(model) == "version-000002" and "pinned" not in names(model)


def test_a_copy_works_elsewhere(model, tmp_path):
    """As `rsync -a` and `rsync -rL` make it."""
    shutil.copytree(model, tmp_path / "copy", symlinks=True)
    shutil.copytree(model, tmp_path / "without-links")
    shutil.rmtree(model)
    assert best(tmp_path / "copy", "music") == best(tmp_path / "without-links", "music") == "music"


def test_trainers_take_turns(model, archive):
    lock = os.open(model, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    command = [program("mailvane"), "train", "-m", model, grow(archive)]
    trainers = [
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        for _ in range(3)
    ]
    waiting = [trainer.stderr.readline() for trainer in trainers]
    while_locked = names(model)
    os.close(lock)
    assert [(trainer.communicate()[1], trainer.returncode) for trainer in trainers] == [("", 0)] * 3
    assert all("waiting for another trainer" in line for line in waiting)
    assert while_locked == ["current", "version-000001"]
    assert live(model) == "version-000002" and best(model, "music") == "music"


@pytest.mark.parametrize(
    "call, step",
    [("mkdirat", 1), ("fsync", 1), ("renameat2?", 1), ("symlinkat", 1), ("unlinkat", 4)],
)
def test_a_killed_trainer_leaves_a_whole_model(model, archive, tmp_path, call, step):
    """Kill it on entering the system calls by which it changes the folder."""
    if shutil.which("strace") is None or run("strace", "true", status=None).returncode != 0:
        pytest.skip("needs strace")
    (tmp_path / "mailvane.yaml").write_text("training: {keep_versions: 2}\n")
    arguments = ["-c", tmp_path / "mailvane.yaml", archive]
    ids = {train(model, archive)["id"]}
    add_mail(archive / "music", "music", [99])
    ids.add(train(tmp_path / "unharmed", archive)["id"])
    # LeakSanitizer cannot work under a tracer.
    env = {"ASAN_OPTIONS": os.environ["ASAN_OPTIONS"] + ":detect_leaks=0"}
    for point in range(1, 100, step):
        result = run(
            "strace", "-o", os.devnull, "-e", f"inject=/^{call}$:signal=KILL:when={point}",
            program("mailvane"), "train", "-m", model, *arguments, status=None, env=env,
        )
        assert info(model)["id"] in ids
        if result.returncode != -signal.SIGKILL:
            break
    assert point > 1 and result.returncode == 0
    train(model, *arguments[:2], grow(archive))
    assert len(names(model)) == 3 and best(model, "music") == "music"
