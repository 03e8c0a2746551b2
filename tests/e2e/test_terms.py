"""`mailvane terms`."""

import json
import os

from support.programs import SAMPLE_TRAIN, mailvane

MESSAGE = "Subject: Café\nFrom: ann@example.test\n\n> Why?\n足球\n-- \nAnn\n"


def test_a_line_for_each_word():
    assert mailvane("terms", input=MESSAGE).stdout.splitlines() == [
        "subject\tcafé", "headers\tann@example.test", "quoted\twhy", "quoted\t?", "body\t足球",
        "body\t-", "signature\tann",
    ]


def test_an_empty_line_separates_messages(tmp_path):
    for name in ["one", "two"]:
        (tmp_path / f"{name}.eml").write_text(f"Subject: {name}\n\n")
    assert mailvane("terms", tmp_path).stdout == "subject\tone\n\nsubject\ttwo\n"


def test_json_groups_words_by_zone(tmp_path):
    path = tmp_path / os.fsdecode(b"\xff.eml")
    path.write_text(MESSAGE)
    assert json.loads(mailvane("terms", "--json", path).stdout) == {
        "source": f"{tmp_path}/\ufffd.eml", "subject": ["café"], "headers": ["ann@example.test"],
        "body": ["足球", "-"], "quoted": ["why", "?"], "signature": ["ann"], "limits": [],
    }


def test_json_names_the_limit_that_was_reached():
    message = "Subject: x" + "\u0316" * 100 + "\n\n"
    assert json.loads(mailvane("terms", "--json", input=message).stdout)["limits"] == ["marks"]


def test_signed_mail_gives_the_words_of_the_plain_one():
    signed = (
        "Subject: hi\n\n-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\nHello\n- -- \nAnn\n"
        "-----BEGIN PGP SIGNATURE-----\nVersion: GnuPG v2\n\niQEc+/B\n=njUN\n"
        "-----END PGP SIGNATURE-----\n"
    )
    plain = "Subject: hi\n\nHello\n-- \nAnn\n"
    assert mailvane("terms", input=signed).stdout == mailvane("terms", input=plain).stdout


def test_a_model_brings_its_own_text_settings(tmp_path):
    (tmp_path / "config.yaml").write_text("text:\n  headers: [keywords]\n")
    mailvane("train", "-c", tmp_path / "config.yaml", "-m", tmp_path / "model", SAMPLE_TRAIN)
    message = "From: ann\nKeywords: kites\n\n"
    assert mailvane("terms", input=message).stdout == "headers\tann\n"
    assert mailvane("terms", "-m", tmp_path / "model", input=message).stdout == "headers\tkites\n"


def test_a_missing_path_is_an_error(tmp_path):
    assert "absent" in mailvane("terms", tmp_path / "absent", status=os.EX_NOINPUT).stderr


def test_the_header_that_names_categories_gives_no_words(tmp_path):
    config = tmp_path / "config.yaml"
    config.write_text("text: {headers: [list-id, from]}\ncategories: {header: List-Id}\n")
    words = mailvane("terms", "-c", config, input="List-Id: billing\nFrom: ann\n\n").stdout
    assert words == "headers\tann\n"
