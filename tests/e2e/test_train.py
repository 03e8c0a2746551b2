"""What `train` and `info` say, and how they meet bad input."""

import os
import pty
import resource
import shutil

import pytest

from support.programs import SAMPLE_TRAIN, mailvane, needs_root, program, run
from support.training import (
    TOPICS, add_mail, best, info, make_archive, make_maildir, message, names, snapshot, train,
)

# Root reads and writes anything, so the tests of permissions run as someone else.
UNPRIVILEGED = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


@pytest.fixture
def archive(public_tmp):
    return make_archive(public_tmp / "archive")


@pytest.fixture
def model(public_tmp, archive):
    public_tmp.chmod(0o777)
    train(public_tmp / "model", archive, **UNPRIVILEGED)
    return public_tmp / "model"


def test_it_says_what_it_read_and_how_good_the_model_is(archive, tmp_path):
    shutil.copy(archive / "music/music-0.eml", archive / "music/copy.eml")
    shutil.copy(archive / "music/music-1.eml", archive / "garden/shared.eml")
    (archive / "garden/blank.eml").write_text("Subject:\n\n\n")
    (archive / "garden/latin.eml").write_bytes(b"Subject: soil\n\nbl\xfchen im Fr\xfchling\n")
    add_mail(archive / "tiny", "sailing", range(100, 103))
    add_mail(archive / "Trash", "sailing", [200])
    result = mailvane("train", "-m", tmp_path / "model", "--precision", "0.9", archive)
    for expected in (
        "1 duplicate", "1 without words", "Skipped Trash", "several categories", "text.charset",
        "latin.eml", "under 10 messages: tiny", "Accuracy", "Weakest", "Most confused",
        "known to about", "At 90% precision", "Published version 1",
    ):
        assert expected in result.stdout
    assert result.stderr == ""


def test_the_json_report_matches_what_info_finds(archive, tmp_path):
    report = train(tmp_path / "model", archive)
    assert report["published"] and report["messages"] == 90
    assert report["categories"] == {topic: {"messages": 30, "held_out": 6} for topic in TOPICS}
    assert report["read"]["categories"]["music"]["read"] == 30
    assert report["held_out"]["messages"] == 18 and report["held_out"]["accuracy"] > 0.9
    found = info(tmp_path / "model")
    assert found["id"] == report["id"] and found["choices"].keys() == report["choices"].keys()
    assert [(v["version"], v["live"], v["id"]) for v in found["versions"]] == [
        (1, True, report["id"])
    ]
    assert [point["precision"] for point in found["at_precision"]] == [0.9, 0.95, 0.98, 0.99]
    for name, size in found["files"].items():
        assert (tmp_path / "model/current" / name).stat().st_size == size
    assert str(archive) not in (tmp_path / "model/current/report.json").read_text()


def test_info_gives_exact_header_values(sample_model):
    categories = info(sample_model)["categories"]
    assert categories["billing"]["header_value"] == "billing"
    value = categories["招聘"]["header_value"]
    text = (SAMPLE_TRAIN / "招聘.mbox").read_bytes().split(b"\n\nFrom ")[0]
    assert f"X-Mailvane-Category: {value}\n".encode() in mailvane(
        "filter", "-m", sample_model, input=text
    ).stdout
    assert value in mailvane("info", "-m", sample_model).stdout


def test_progress_shows_on_a_terminal(archive, tmp_path):
    ours, theirs = pty.openpty()
    mailvane("train", "-m", tmp_path / "model", archive, stderr=theirs)
    assert b"Reading mail" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)


def test_the_same_mail_gives_the_same_files(archive, tmp_path):
    paths = [f"{topic}={archive / topic}" for topic in TOPICS]
    files = train(tmp_path / "one", *paths)["files"]
    one_core = {min(os.sched_getaffinity(0))}
    train(tmp_path / "two", *paths[::-1], preexec_fn=lambda: os.sched_setaffinity(0, one_core))
    for name in files:
        assert (tmp_path / "one/current" / name).read_bytes() == (
            tmp_path / "two/current" / name
        ).read_bytes(), name


def test_the_configuration_names_model_archives_and_limits(tmp_path):
    maildir = make_maildir(tmp_path / "Maildir")
    old = "Date: Mon, 1 Jan 2001 00:00:00 +0000\n"
    for name, text in {
        "cur/old:2,S": message("music", 50, old),
        "cur/moved:2,S": message("music", 51, "X-Topic-Category: garden\n"),
        "new/ours": message("music", 52, "X-Topic-Category: music\n"),
    }.items():
        (maildir / ".music" / name).write_text(text)
    config = tmp_path / "mailvane.yaml"
    settings = "model: model\narchives: Maildir\nheaders: {prefix: X-Topic}\ntraining:\n"
    config.write_text(settings + "  max_age_days: 3650\n")
    mailvane("train", "-c", config)
    found = info(tmp_path / "model")
    assert (found["messages"], found["corrections"], found["unchecked"]) == (47, 1, 1)
    config.write_text(settings + "  max_messages: 12\n")
    mailvane("train", "-c", config)
    found = info(tmp_path / "model")
    assert (found["messages"], found["corrections"], found["unchecked"]) == (36, 1, 0)


def test_one_message_a_category_is_enough_for_a_model(tmp_path):
    report = train(tmp_path / "model", make_archive(tmp_path / "archive", count=1))
    assert report["too_small"] == list(TOPICS) and report["held_out"]["messages"] == 0
    assert best(tmp_path / "model", "music") == "music"


def test_an_estimate_from_split_threads_says_so(tmp_path):
    for topic in TOPICS:
        add_mail(tmp_path / "archive" / topic, topic, range(20), "References: <one@a.test>\n")
    assert "may be too good" in mailvane("train", "-m", tmp_path / "m", tmp_path / "archive").stdout


def assert_refused(model, archive, status, words, **options):
    before = snapshot(model)
    result = mailvane("train", "-m", model, archive, status=status, **UNPRIVILEGED, **options)
    assert len(result.stderr.splitlines()) == 1 and words in result.stderr
    assert snapshot(model) == before
    return result


def test_a_missing_archive(model, public_tmp):
    assert_refused(model, public_tmp / "missing", os.EX_NOINPUT, "missing")


def test_an_empty_archive(model, public_tmp):
    (public_tmp / "empty").mkdir()
    assert_refused(model, public_tmp / "empty", os.EX_NOINPUT, "empty")


def test_one_category(model, archive):
    assert_refused(model, f"music={archive}/music", os.EX_DATAERR, 'only one category, "music"')


def test_an_unreadable_folder(model, archive):
    (archive / "music").chmod(0)
    assert_refused(model, archive, os.EX_NOPERM, "music")
    (archive / "music").chmod(0o755)


def test_an_unreadable_message_is_skipped_and_counted(model, archive):
    (archive / "music/music-3.eml").chmod(0)
    report = train(model, archive, **UNPRIVILEGED)
    assert report["read"]["categories"]["music"] == {"read": 29, "skipped": {"unreadable": 1}}


def test_an_unwritable_model_folder_is_found_before_any_reading(model, public_tmp):
    model.chmod(0o550)
    assert_refused(model, public_tmp / "missing", os.EX_NOPERM, "cannot write the model folder")
    model.chmod(0o750)


def test_a_file_that_cannot_grow(model, archive):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    assert_refused(model, archive, None, "File too large", preexec_fn=limit_files)


@needs_root
def test_a_disk_that_fills_at_any_point(model, archive, public_tmp):
    disk = public_tmp / "disk"
    disk.mkdir()
    if run("unshare", "-m", "mount", "-t", "tmpfs", "none", disk, status=None).returncode != 0:
        pytest.skip("cannot mount a small file system")
    pages = sum(-(-path.stat().st_size // 4096) for path in (model / "current").iterdir())
    add_mail(archive / "music", "music", [99])
    script = """mount -t tmpfs -o nr_blocks="$1" none "$2" && cp -a "$3/." "$2" || exit 99
                "$4" train -m "$2" "$5" > /dev/null && exit 98
                diff -r "$3" "$2" """
    for spare in (0, pages // 2, pages - 1):
        arguments = (pages + spare, disk, model, program("mailvane"), archive)
        result = run("unshare", "-m", "sh", "-c", script, "sh", *arguments)
        assert len(result.stderr.splitlines()) == 1 and "No space left" in result.stderr


def test_a_failed_first_run_leaves_no_folder(tmp_path):
    mailvane("train", "-m", tmp_path / "model", tmp_path / "missing", status=os.EX_NOINPUT)
    assert names(tmp_path) == []


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[:-9] + b"\xa5" * 9])
def test_a_damaged_model_is_named_and_can_be_replaced(model, archive, damage):
    for name in info(model)["files"]:
        path = model / "current" / name
        path.write_bytes(damage(path.read_bytes()))
    result = mailvane("info", "-m", model, status=os.EX_DATAERR)
    assert len(result.stderr.splitlines()) == 1 and "live" in result.stdout
    train(model, archive)
    assert best(model, "garden") == "garden"


@pytest.mark.parametrize("arguments", [[], ["--all"], ["--all", "archive"]])
def test_usage_errors(tmp_path, arguments):
    (tmp_path / "empty.yaml").touch()
    options = ["-c", tmp_path / "empty.yaml", "-m", tmp_path / "model"]
    mailvane("train", *options, *arguments, status=os.EX_USAGE)
