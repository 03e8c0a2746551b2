"""`mailvane filter`: our headers in, forged ones out, and every other byte as it was."""

import os
import re
import resource
import shutil
import signal
import subprocess

import pytest

from support.milter import Milter
from support.programs import SAMPLE_UNSEEN, mailvane, program
from support.recipes import FORGERY, parse, sample

MESSAGE = sample("billing-en")
HEAD, BODY = MESSAGE.split(b"\n\n", 1)
ENVELOPE = b"From sender@example.com Mon May  4 09:00:00 2026\n"
BOM = b"\xef\xbb\xbf"
OUR_HEADERS = re.compile(
    rb"X-Mailvane-Category: .*\n(X-Mailvane-(Votes|Status): .*\n([ \t].*\n)*){1,2}"
)
MEGABYTE = 1 << 20
EX_TEMPFAIL = 75


@pytest.fixture
def tag(sample_model):
    def tag(message, *arguments, **options):
        return mailvane("filter", "-m", sample_model, *arguments, input=message, **options).stdout

    return tag


def without_ours(output, after=b""):
    """The output less our headers, which must stand directly behind `after`."""
    assert output.startswith(after)
    return after + output[OUR_HEADERS.match(output, len(after)).end():]


def test_the_headers_are_the_milters(tag, sample_model, public_tmp):
    with Milter(public_tmp, sample_model) as milter:
        for path in SAMPLE_UNSEEN.iterdir():
            message = path.read_bytes()
            added = "".join(f"{n}: {v}\n" for n, v in milter.send(message).of("add header"))
            assert tag(message) == added.encode() + message


@pytest.mark.parametrize("front, rest", [
    (b"", b""),
    (b"", b"Subject: no line end"),
    (b"", b"\nonly a body\n"),
    (b"", b"no headers at all\n"),
    (b"", HEAD + b"\n\n" + FORGERY + b"From here\r\0\xff"),
    (b"", b"X-Mailvane-Categoryish: a\nX-Mailvane: b\nX-Other: c\n " + FORGERY + MESSAGE),
    (ENVELOPE, MESSAGE),
    (BOM, MESSAGE),
    (b" would continue our last header\n", MESSAGE),
], ids=range(9))
def test_no_other_byte_changes(tag, front, rest):
    assert without_ours(tag(front + rest), after=front) == front + rest


@pytest.mark.parametrize("saved", [b"\n" + MESSAGE, b"Note: refund my invoice, charged twice\n"],
                         ids=["after a blank line", "without headers"])
def test_a_saved_file_gets_the_votes_that_classify_gives(tag, sample_model, saved):
    line = mailvane("classify", "-m", sample_model, input=saved).stdout
    assert b"X-Mailvane-Votes: " + line.split(b"\t")[3].strip() + b"\n" in tag(saved)


def test_line_ends_follow_the_message_and_not_its_envelope(tag):
    crlf = MESSAGE.replace(b"\n", b"\r\n")
    assert tag(ENVELOPE + crlf) == ENVELOPE + tag(MESSAGE).replace(b"\n", b"\r\n")


def test_a_forgery_goes(tag):
    assert without_ours(tag(FORGERY + MESSAGE)) == MESSAGE


@pytest.mark.parametrize("before, after", [
    (b"Subject: Invoice\n\tdue\n", b"Subject: [billing] Invoice\n\tdue\n"),
    (b"subject:Re: [sport] Invoice\n", b"subject: [billing] Re: Invoice\n"),
    (b"Subject: =?utf-8?q?Invoice?=\n", b"Subject: [billing] =?utf-8?q?Invoice?=\n"),
    (b"Subject:\n", b"Subject: [billing]\n"),
    (b"", b"Subject: [billing]\n"),
], ids=range(5))
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"], ids=["lf", "crlf"])
def test_a_subject_tag_is_added_once(tag, tmp_path, before, after, newline):
    config = tmp_path / "c.yaml"
    config.write_text("min_confidence: 0\nheaders: {subject_tag: true}")

    def message(subject):
        return (b"To: ann@example.test\n" + subject + b"\n" + BODY).replace(b"\n", newline)

    assert without_ours(tag(message(before), "-c", config)) == message(after)
    assert without_ours(tag(message(after), "-c", config)) == message(after)


def test_the_prefix_and_votes_are_settings(tag, tmp_path):
    config = tmp_path / "c.yaml"
    config.write_text("headers: {prefix: X-Topic, votes: 1}")
    output = parse(tag(b"X-Topic-Category: sport\n" + MESSAGE, "-c", config))
    assert output.get_all("X-Topic-Category") == ["billing"]
    assert re.fullmatch(r"billing=\d+", output["X-Topic-Votes"])


@pytest.mark.parametrize("arguments, reason", [
    (["-m", "absent"], "absent"),
    (["-m", "damaged"], "damaged"),
    (["-m", ""], "empty"),
    (["-m"], "a value must follow -m"),
    (["--nonsense"], "--nonsense"),
    (["-m", "damaged", "--method", "svm"], "svm"),
    (["-m", "damaged", "stray"], "stray"),
    (["-c", "absent.yaml"], "absent.yaml"),
    (["-c", "bad.yaml"], "bad.yaml:1"),
    (["-c", "/dev/null"], "name a model"),
    (["-c", "/dev/null", "--recipient", "ann@example.test"], "ann@example.test"),
])
def test_on_any_failure_the_message_goes_out_whole(sample_model, tmp_path, arguments, reason):
    (tmp_path / "bad.yaml").write_text("modle: x\n")
    for path in shutil.copytree(sample_model / "current", tmp_path / "damaged").iterdir():
        os.truncate(path, path.stat().st_size // 2)
    result = mailvane("filter", *arguments, input=FORGERY + MESSAGE, cwd=tmp_path)
    assert result.stdout == MESSAGE
    assert reason.encode() in result.stderr and b"untagged" in result.stderr


@pytest.mark.parametrize("fault", [["-m", "absent"], ["-c", "absent"], ["--nonsense"], ["-m", ""]])
def test_strict_leaves_the_original_to_the_caller(tag, fault):
    assert tag(FORGERY + MESSAGE, *fault, "--strict", status=EX_TEMPFAIL) == b""


def test_strict_tags_as_usual(tag):
    assert tag(MESSAGE, "--strict") == tag(MESSAGE)


def test_a_model_truncated_while_in_use_loses_nothing(sample_model, tmp_path):
    model = shutil.copytree(sample_model / "current", tmp_path / "model")
    command = [program("mailvane"), "filter", "-m", model]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    # More than a pipe holds, so once it is written the model has been opened.
    padding = (b"X-Padding: " + b"x" * 900 + b"\n") * 100
    with subprocess.Popen(command, **pipes) as process:
        process.stdin.write(padding)
        process.stdin.flush()
        for path in model.iterdir():
            os.truncate(path, 0)
        output, errors = process.communicate(MESSAGE, timeout=60)
    assert (process.returncode, output) == (0, padding + MESSAGE)
    assert b"truncated" in errors


def test_a_signal_from_outside_is_not_taken_for_a_crash(sample_model):
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    with subprocess.Popen([program("mailvane"), "filter", "-m", sample_model], **pipes) as process:
        process.stdin.write((b"X-Padding: " + b"x" * 900 + b"\n") * 100)
        process.stdin.flush()
        process.send_signal(signal.SIGABRT)
        assert (process.wait(60), process.stdout.read()) == (EX_TEMPFAIL, b"")


def with_attachment(megabytes):
    """The text comes last, so the whole message has to be held."""
    return (
        b"Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: image/png\n\n"
        + (b"A" * 63 + b"\n") * (megabytes * MEGABYTE // 64)
        + b"--b\n\n" + BODY + b"--b--\n"
    )


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (3 * MEGABYTE // 2,) * 2)


@pytest.mark.parametrize(
    "options", [{"env": {"TMPDIR": "/nonexistent"}}, {"preexec_fn": limit_file_size}],
    ids=["no folder", "no room"],
)
def test_a_large_message_survives_a_failing_temporary_file(tag, options):
    message = with_attachment(4)
    assert tag(message, **options) == message


def test_output_that_cannot_be_written_is_a_temporary_failure(tag):
    with open("/dev/full", "wb") as full:
        tag(MESSAGE, stdout=full, status=EX_TEMPFAIL)


def test_input_that_cannot_be_read_is_a_temporary_failure(tag, tmp_path):
    folder = os.open(tmp_path, os.O_RDONLY)
    tag(None, stdin=folder, status=EX_TEMPFAIL)
    os.close(folder)


def peak_memory(model, source, target):
    """Filters one file into another. The peak is read while the last bytes are still unwritten."""
    command = [program("mailvane"), "filter", "-m", model]
    with open(source, "rb") as stdin, open(target, "wb") as output:
        with subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE) as process:
            output.write(process.stdout.read(source.stat().st_size - MEGABYTE // 2))
            with open(f"/proc/{process.pid}/status") as status:
                peak = int(re.search(r"VmHWM:\s*(\d+)", status.read())[1]) * 1024
            output.write(process.stdout.read())
    assert process.returncode == 0
    return peak


@pytest.mark.parametrize("make", [
    with_attachment,
    lambda megabytes: b"X-Long: " + b"x" * (megabytes * MEGABYTE) + b"\n" + MESSAGE,
], ids=["attachment", "header"])
def test_memory_does_not_grow_with_the_message(sample_model, tmp_path, make):
    source, target = tmp_path / "in", tmp_path / "out"
    peaks = []
    for megabytes in (2, 100):
        source.write_bytes(make(megabytes))
        peaks.append(peak_memory(sample_model, source, target))
        assert without_ours(target.read_bytes()) == source.read_bytes()
    source.unlink()
    target.unlink()
    assert peaks[1] < peaks[0] + 4 * MEGABYTE
