"""Our words on real mail, beside those of other readers."""

import json
import re
from functools import partial

import pytest

from support.programs import mailvane


@pytest.fixture(scope="module")
def reference(corpora):
    pytest.importorskip("gumbo")
    from support import reference_reader

    return reference_reader


def words_of(paths, config):
    """Each file's subject words and body words, without punctuation."""
    found = {}
    for line in mailvane("terms", "--json", "-c", config, *paths).stdout.splitlines():
        terms = json.loads(line)
        body = terms["body"] + terms["quoted"] + terms["signature"]
        found[terms["source"]] = [
            sorted(word for word in words if re.search(r"\w", word))
            for words in (terms["subject"], body)
        ]
    assert len(found) == len(paths)
    return list(found.values())


def has_raw_subject(path):
    """Whether its Subject has bytes that are not UTF-8. The references lose them, and we do not."""
    subject = re.search(rb"^Subject:.*(\n[ \t].*)*", path.read_bytes(), re.M | re.I)
    return subject is not None and subject[0].decode(errors="ignore").encode() != subject[0]


def differing(paths, read, folder):
    """The files whose words differ from those of the plain text that `read` gives for them."""
    config = folder / "mailvane.yaml"
    config.write_text("text: {limit: 1048576}\n")
    plain = [folder / f"{number}.eml" for number in range(len(paths))]
    for path, copy in zip(paths, plain):
        subject, body = read(path)
        copy.write_text(f"Subject: {' '.join(subject.split())}\n\n{body}\n", errors="replace")
    pairs = zip(paths, words_of(paths, config), words_of(plain, config))
    return {f"{path.parent.name}/{path.name.split('.')[0]}" for path, a, b in pairs
            if a[1] != b[1] or (a[0] != b[0] and not has_raw_subject(path))}


def stalwart_body(reference, message, attached, number=0):
    """The text of a part in the samples' expected output."""
    part = message["parts"][number]
    headers = {str(header["name"]): header["value"] for header in reversed(part["headers"])}
    subtype = content_field(headers, "content_type").get("c_subtype")
    ((kind, value),) = part["body"].items()
    if kind == "Multipart":
        texts = [stalwart_body(reference, message, attached, child) for child in value]
        return reference.best_alternative(texts) if subtype == "alternative" else "\n".join(texts)
    if kind == "Message":
        return f"{stalwart_subject(value)}\n\n{stalwart_body(reference, value, attached)}"
    disposition = content_field(headers, "content_disposition").get("c_type")
    skipped = disposition == "attachment" and number > 0 and not attached
    if kind not in ("Text", "Html") or subtype in reference.NOT_PROSE or skipped:
        return ""
    return reference.html_text(value) if subtype in ("html", "enriched") else value


def content_field(headers, name):
    value = headers.get(name)
    return value["ContentType"] if isinstance(value, dict) else {}


def stalwart_subject(message):
    values = [h["value"] for h in message["parts"][0]["headers"] if h["name"] == "subject"]
    return values[0]["Text"] if values and values[0] != "Empty" else ""


def test_samples_give_their_expected_output(corpora, reference, tmp_path):
    def expected(path):
        message = json.loads(path.with_suffix(".json").read_text())
        body = reference.body_or_attachments(partial(stalwart_body, reference, message))
        return stalwart_subject(message), body

    paths = sorted(corpora.glob("mime-samples/stalwart/*/*.eml"))
    assert differing(paths, expected, tmp_path) == {
        "rfc/000",  # expects an audio part that is not valid base64 to be read as text
        "thirdparty/001",  # the reference prefers an alternative of encoded data to one of words
        "thirdparty/002",  # the same of a text part; we decode what we can
        "thirdparty/005",  # expects a boundary in the middle of a line to count
        "thirdparty/015",  # expects forwarded headers to go on past a line that is no header
    }


def test_other_samples_agree_with_python(corpora, reference, tmp_path):
    samples = corpora / "mime-samples"
    paths = sorted([*samples.glob("zbateson/*.txt"), *samples.glob("mimekit/messages/*")])
    assert differing(paths, reference.read, tmp_path) == {
        "messages/feedback-report",  # Python finds no headers after a BOM
    }


def test_mixed_mail_agrees_with_python_and_gumbo(corpora, reference, tmp_path):
    paths = sorted(corpora.glob("mixed-mail/*/*.eml"))
    assert differing(paths, reference.read, tmp_path) == {
        "hard-ham-1/00149",  # Python does not read Windows-1252 in an iso-8859-1 encoded word
        "hard-ham-1/00234",  # the reference takes a plain stub with links for the HTML's equal
    }
