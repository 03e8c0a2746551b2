"""Archives that are missing, damaged, unreadable or too large, and links that lead astray."""

import bz2
import gzip
import lzma
import os
import shutil
import subprocess

import pytest

from support.programs import mailvane, needs_root, program
from support.stores import (
    ENVELOPE, json_lines, mbox, message, survey, tar_of, write_tree, zip_of
)

A = message("alpha")
NOBODY = 65534
AS_STRANGER = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
MEGABYTE = 1 << 20


def refusal(model, *arguments, status, **options):
    result = mailvane("eval", "-m", model, *arguments, status=status, **options)
    assert result.stdout == "" and result.stderr.count("\n") == 1
    return result.stderr


def bomb(start):
    return gzip.compress(start) + gzip.compress(b"\n" * 4 * MEGABYTE) * 500


@pytest.mark.parametrize(
    "argument, status, cause",
    [
        ("missing", os.EX_NOINPUT, "missing: No such file"),
        ("a=missing", os.EX_NOINPUT, "missing: No such file"),
        ("empty", os.EX_NOINPUT, "no mail in empty"),
        ("flat", os.EX_NOINPUT, "NAME=PATH"),
        ("binned", os.EX_NOINPUT, "Trash, not a topic"),
        ("Unsure=flat", os.EX_USAGE, "is reserved"),
        ("=flat", os.EX_USAGE, "is empty"),
        ("a\x1bb=flat", os.EX_USAGE, "control character"),
        ("\udcff=flat", os.EX_USAGE, "not UTF-8"),
        ("x" * 256 + "=flat", os.EX_USAGE, "255 bytes"),
    ],
    ids=lambda value: ascii(value)[:16],
)
def test_one_clear_message(argument, status, cause, tmp_path, sample_model):
    write_tree(tmp_path, {"flat/1.eml": A, "binned/Trash/1": A})
    (tmp_path / "empty").mkdir()
    assert cause in refusal(sample_model, argument, status=status, cwd=tmp_path)


@pytest.mark.parametrize("name, front, cause", [
    ("a.pst", b"!BDN\0", "Outlook's PST"),
    ("u.1", b"2 M1e C5c2b6e49\n\1\2N          0000000000000070\n", "Dovecot's dbox"),
], ids=["pst", "dbox"])
def test_a_format_that_we_cannot_read_is_named(name, front, cause, tmp_path, sample_model):
    write_tree(tmp_path, {f"work/{name}": front + A})
    assert cause in refusal(sample_model, tmp_path, status=os.EX_NOINPUT)
    assert cause in refusal(sample_model, tmp_path / "work" / name, status=os.EX_DATAERR)


def numbered(count, identified=True):
    return [message(f"m{n}", *[f"Message-ID: <{n}@x.org>"] * identified) for n in range(count)]


PILES = {
    "joined.mbox": b"".join(numbered(5)),
    "without-ids.mbox": b"\n".join(numbered(9, identified=False)),
    "escaped": ENVELOPE + b"\n>From a@b.org Tue Jan  1 13:40:25 2019\n".join(numbered(5)),
    "babyl": b"BABYL OPTIONS:\n" + b"\x1f\x0c\n0,,\n*** EOOH ***\n".join([b"", *numbered(5)]),
}


@pytest.mark.parametrize("name", PILES)
def test_a_mailbox_that_cannot_be_split_is_refused(name, tmp_path, sample_model):
    write_tree(tmp_path, {name: PILES[name], "sound.mbox": mbox(A)})
    error = refusal(sample_model, tmp_path, status=os.EX_DATAERR)
    assert name in error and 'no mbox "From " line' in error


def test_one_pile_among_messages_is_named_and_stops_nothing(tmp_path, sample_model):
    write_tree(tmp_path, {"a.mbox": mbox(b"".join(numbered(6)), A)})
    read, tally = survey(sample_model, tmp_path)
    assert read == {"a": 1} and "6 messages" in tally["unreadable"][f"{tmp_path}/a.mbox:1"]
    assert "6 messages" in mailvane("classify", "-m", sample_model, tmp_path).stderr


@pytest.mark.parametrize("introduction", [
    b"\n--part\nContent-Type: message/rfc822\n\n", b"\n--part\n\n", b"\n" + b"-" * 30 + b"\n\n",
    b"\nBegin forwarded message:\n\n", b"\n----- Original Message -----\n", b"\nSent: today\n",
])
def test_digests_and_quotations_are_one_message(introduction, tmp_path, sample_model):
    write_tree(tmp_path, {"a.mbox": mbox(introduction.join(numbered(12)))})
    assert survey(sample_model, tmp_path)[0] == {"a": 1}


def wrapped(data, layers):
    return wrapped(gzip.compress(data), layers - 1) if layers else data


REFUSED = {
    "truncated-mailbox": (lambda: {"a.gz": gzip.compress(mbox(A) * 9)[:-30]}, "cannot read"),
    "truncated-tar": (lambda: {"a.tar": tar_of({"1": A, "2": A * 99})[:2600]}, "cannot read"),
    "mailbox-bomb": (lambda: {"a.mbox.gz": bomb(ENVELOPE + A)}, "expands more than 200"),
    "message-bomb": (lambda: {"a/1.gz": bomb(A)}, "expands more than 200"),
    "zip-bomb": (lambda: {"a.zip": zip_of({".x": bytes(60 * MEGABYTE)})}, "expands more than"),
    "layers": (lambda: {"a.gz": wrapped(mbox(A), 6)}, "more than 5 times over"),
    "depth": (lambda: {"a/" * 70 + "1": A}, "more than 64 deep"),
    "depth-in-tar": (lambda: {"a.tar": tar_of({"1": A, "a/" * 70 + "1": A})}, "more than 64 deep"),
    "categories": (lambda: {f"c{n}": mbox(A) for n in range(1001)}, "more than 1000 categories"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_damage_and_limits_are_refused(case, tmp_path, sample_model):
    files, cause = REFUSED[case]
    assert cause in refusal(sample_model, write_tree(tmp_path, files()), status=os.EX_DATAERR)


def test_a_bomb_in_a_maildir_is_only_a_long_message(tmp_path, sample_model):
    attachment = b"Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: image/png\n\n"
    write_tree(tmp_path, {"a/cur/1": bomb(attachment), "a/cur/2": A})
    assert survey(sample_model, tmp_path)[0] == {"a": 2}
    assert json_lines("classify", "-m", sample_model, tmp_path)[0]["limits"] == ["input"]


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress, bz2.compress])
def test_a_damaged_message_is_skipped_and_counted(compress, tmp_path, sample_model):
    write_tree(tmp_path, {"a/1": compress(A)[:-30], "a/2": A, "a/3": gzip.compress(b"")})
    read, tally = survey(sample_model, tmp_path)
    assert (read, tally["skipped"]) == ({"a": 1}, {"a": {"unreadable": 1, "empty": 1}})


@pytest.mark.parametrize("closed", ["a/1", "Junk", "b", "c.mbox"])
def test_without_permission(closed, public_tmp, sample_model):
    model = shutil.copytree(sample_model / "current", public_tmp / "model")
    for path in [model, *model.iterdir()]:
        path.chmod(0o755)
    files = {"a/1": A, "a/2": A, "Junk/1": A, "b/1": A, "c.mbox": mbox(A)}
    store = write_tree(public_tmp / "store", files)
    (store / closed).chmod(0)
    if closed in ("b", "c.mbox"):
        said = refusal(model, store, status=os.EX_NOPERM, **AS_STRANGER)
        assert f"{closed}: Permission denied" in said
    else:
        read, tally = survey(model, store, **AS_STRANGER)
        assert read["a"] + len(tally["unreadable"]) == 2
        assert list(tally["unreadable"]) == ([str(store / closed)] if closed == "a/1" else [])
    (store / closed).chmod(0o700)


def test_a_fifo_does_not_block_the_walk(tmp_path, sample_model):
    write_tree(tmp_path, {"a/1": A})
    os.mkfifo(tmp_path / "a/2")
    (tmp_path / "a/3").symlink_to("2")
    read, tally = survey(sample_model, tmp_path)
    assert (read, tally["skipped"]) == ({"a": 1}, {"a": {"special file": 2}})


def test_links_below_the_top_stay_inside(tmp_path, sample_model):
    write_tree(tmp_path, {"store/a/1": A, "store/b/1": A, "store2/1": A, "elsewhere/1": A})
    links = {
        "store/linked": "../elsewhere", "elsewhere/2": "1", "elsewhere/3": "../store2/1",
        "store/self": ".", "store/a/relative": "../b/1", "store/a/absolute": tmp_path / "store/b/1",
        "store/b/file": "../../store2/1", "store/b/folder": "../../store2", "store/b/up": "..",
        "store/b/chain": "folder/1", "store/b/loop": "loop",
    }
    for name, target in links.items():
        (tmp_path / name).symlink_to(target)
    read, tally = survey(sample_model, "store", cwd=tmp_path)
    assert read == {"a": 3, "b": 1, "linked": 2}
    outward = {name for name, why in tally["skipped_folders"].items() if "leads out" in why}
    assert outward == {"store/b/file", "store/b/folder", "store/b/chain", "store/linked/3"}


@needs_root
def test_a_users_link_at_the_top_reaches_only_their_own_mail(tmp_path, sample_model):
    write_tree(tmp_path, {"theirs/cur/1": A, "mine/cur/1": A, "Maildir/.a/cur/1": A})
    os.chown(tmp_path / "mine", NOBODY, NOBODY)
    for name in ("theirs", "mine"):
        (tmp_path / f"Maildir/.{name}").symlink_to(f"../{name}")
        os.lchown(tmp_path / f"Maildir/.{name}", NOBODY, NOBODY)
    assert survey(sample_model, tmp_path / "Maildir")[0] == {"a": 1, "mine": 1}


def peak_kilobytes_reading(pieces):
    """Of `terms`, measured while it waits for the end of its input."""
    with subprocess.Popen(
        [program("mailvane"), "terms"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        for piece in [ENVELOPE + A + b"\n", ENVELOPE + A, *pieces, b"\n\n" + ENVELOPE + A]:
            process.stdin.write(piece)
        process.stdin.flush()
        with open(f"/proc/{process.pid}/status") as status:
            peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
        assert process.communicate()[0].count(b"subject\talpha") == 3
    return peak


def test_a_long_line_in_a_mailbox_is_not_held():
    small = peak_kilobytes_reading([b"x" * MEGABYTE])
    assert peak_kilobytes_reading([b"x" * MEGABYTE] * 50) < small + 4096


def test_classify_says_what_it_passed_over(tmp_path, sample_model):
    write_tree(tmp_path, {"1": A, "a.html": b"<p>", "b.pst": b"!BDN"})
    result = mailvane("classify", "-m", sample_model, tmp_path)
    assert result.stdout.count("\n") == 1
    assert result.stderr == (
        "Skipped: 1 in Outlook's PST format, 1 not mail\nSkipped mail in Outlook's PST format: "
        "convert it with readpst (see mirrors.md in the manual)\n"
    )
