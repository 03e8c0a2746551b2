"""The output of `classify` and `eval`, and the report page."""

import html.parser
import os
import random

import pytest

from support.programs import SAMPLE_TRAIN, SAMPLE_UNSEEN, mailvane
from support.stores import json_lines, mbox, message, write_tree

CATEGORIES = sorted(path.stem for path in SAMPLE_TRAIN.iterdir())
BILLING = SAMPLE_UNSEEN / "billing-en.eml"
SPORT = SAMPLE_UNSEEN / "sport-en.eml"


def test_json_and_columns_agree(sample_model):
    [verdict] = json_lines("classify", "-m", sample_model, BILLING)
    columns = mailvane("classify", "-m", sample_model, input=BILLING.read_text()).stdout.split("\t")
    assert verdict["source"] == str(BILLING)
    assert (verdict["category"], verdict["best"]) == ("billing", "billing")
    assert (verdict["reason"], verdict["limits"]) == (None, [])
    assert list(verdict["votes"]) == CATEGORIES
    assert columns[:3] == ["-", "billing", f"{verdict['confidence']:.2f}"]
    assert columns[3].startswith(f"billing={max(verdict['votes'].values())}, ")


def test_empty_input_is_unsure(sample_model):
    [verdict] = json_lines("classify", "-m", sample_model, input="")
    assert (verdict["category"], verdict["best"]) == (None, None)
    assert verdict["reason"] == "too-little-text"
    line = mailvane("classify", "-m", sample_model, input="").stdout
    assert line == "-\tunsure\t0.00\t\treason=too-little-text\n"


def test_a_limit_is_named(sample_model):
    text = BILLING.read_text() + "invoice " * 20000
    assert json_lines("classify", "-m", sample_model, input=text)[0]["limits"] == ["text"]
    assert mailvane("classify", "-m", sample_model, input=text).stdout.endswith("limit=text\n")


def test_a_large_mailbox_keeps_its_order(tmp_path, sample_model):
    paths = sorted(SAMPLE_UNSEEN.iterdir())
    alone = [json_lines("classify", "-m", sample_model, path)[0] for path in paths]
    picks = random.Random(1).choices(range(len(paths)), k=1500)
    write_tree(tmp_path, {"box": mbox(*(paths[pick].read_bytes() for pick in picks))})
    assert json_lines("classify", "-m", sample_model, "box", cwd=tmp_path) == [
        {**alone[pick], "source": f"box:{number}"} for number, pick in enumerate(picks, 1)
    ]


def test_file_names_stay_text(tmp_path, sample_model):
    write_tree(tmp_path, {'a/"\\\t\n\x1b\udcff': message("a")})
    [verdict] = json_lines("classify", "-m", sample_model, "a", cwd=tmp_path)
    assert verdict["source"] == 'a/"\\\t\n\x1b\ufffd'
    line = mailvane("classify", "-m", sample_model, "a", cwd=tmp_path).stdout
    assert line.split("\t")[0] == 'a/"\\' + "\ufffd" * 4


def test_lines_before_a_missing_path_are_printed(sample_model):
    paths = [BILLING] * 20 + ["/nonexistent"]
    result = mailvane("classify", "-m", sample_model, *paths, status=os.EX_NOINPUT)
    assert result.stdout.count("\tbilling\t") == 20
    assert "/nonexistent" in result.stderr


def test_a_full_disk_is_one_error(sample_model):
    with open("/dev/full", "w") as full:
        result = mailvane("classify", "-m", sample_model, "--json", *[SAMPLE_TRAIN] * 9,
                          stdout=full, status=os.EX_IOERR)
    assert result.stderr.count("\n") == 1


@pytest.fixture
def filed(tmp_path):
    """Two messages where they belong, one misfiled, and one in a category that the model lacks."""
    billing, sport = BILLING.read_bytes(), SPORT.read_bytes()
    misfiled = b"Subject: </td><script>alert(1)</script>\n\n" + sport.split(b"\n\n", 1)[1]
    files = {"billing/1": billing, "billing/<img src=x>": misfiled, "sport/1": sport,
             "'><b x='&amp;/1": billing}
    return write_tree(tmp_path / "filed", files)


def test_eval_figures(filed, sample_model):
    [figures] = json_lines("eval", "-m", sample_model, filed)
    assert (figures["messages"], figures["accuracy"]) == (4, 0.5)
    assert figures["macro_f1"] == pytest.approx((1 / 2 + 2 / 3 + 0) / 3)
    assert figures["categories"]["sport"] == pytest.approx(
        {"messages": 1, "precision": 0.5, "recall": 1, "f1": 2 / 3}
    )
    assert figures["unknown_categories"] == ["'><b x='&amp;"]
    assert {"category": "billing", "best": "sport", "messages": 1} in figures["confusions"]
    text = mailvane("eval", "-m", sample_model, filed).stdout
    assert "counted as errors: '><b x='&amp; (1)" in text


@pytest.mark.parametrize("method", ["combined", "imcm", "sr", "nb"])
def test_eval_agrees_with_classify(method, filed, sample_model):
    arguments = ["-m", sample_model, "--method", method, filed, SAMPLE_TRAIN]
    [figures] = json_lines("eval", *arguments)
    verdicts = json_lines("classify", *arguments)
    tagged = [verdict for verdict in verdicts if verdict["category"]]
    right = [verdict for verdict in tagged if f"/{verdict['category']}" in verdict["source"]]
    assert figures["method"] == method
    assert figures["coverage"] == pytest.approx(len(tagged) / len(verdicts))
    assert figures["precision"] == pytest.approx(len(right) / len(tagged))


def test_eval_against_another_model(tmp_path, sample_model):
    two = [SAMPLE_TRAIN / "billing.mbox", SAMPLE_TRAIN / "sport.mbox"]
    mailvane("train", "-m", tmp_path / "two", *two)
    arguments = ["eval", "-m", sample_model, "--against", tmp_path / "two", SAMPLE_TRAIN]
    [figures] = json_lines(*arguments)
    test = figures["against"]["mcnemar"]
    lead = (figures["accuracy"] - figures["against"]["accuracy"]) * figures["messages"]
    assert test["only_this_right"] - test["only_other_right"] == pytest.approx(lead)
    assert test["p_value"] < 0.001
    assert "This model is the more accurate" in mailvane(*arguments).stdout


class Page(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.texts.append(data)


def test_the_page_is_self_contained_and_keeps_text_as_text(filed, tmp_path, sample_model):
    mailvane("eval", "-m", sample_model, "--html", tmp_path / "page.html", filed)
    page = Page(tmp_path / "page.html")
    assert "svg" in page.tags and not page.tags & {"script", "img", "link"}
    assert not page.attributes & {"src", "href"}
    assert "</td><script>alert(1)</script>" in page.texts
    assert str(filed / "billing/<img src=x>") in page.texts
    assert page.texts.count("'><b x='&amp;") == 3
    assert "invoice" in page.texts
    assert (tmp_path / "page.html").stat().st_mode & 0o077 == 0


def test_a_page_that_cannot_be_written_is_an_error(filed, sample_model):
    result = mailvane("eval", "-m", sample_model, "--html", "/dev/full", filed, status=os.EX_IOERR)
    assert "/dev/full" in result.stderr


def test_eval_says_when_the_model_was_trained_on_the_mail(tmp_path, sample_model):
    [seen] = json_lines("eval", "-m", sample_model, SAMPLE_TRAIN)
    [unseen] = json_lines("eval", "-m", sample_model, f"billing={BILLING}")
    assert (seen["trained_on"], unseen["trained_on"]) == (seen["messages"], 0)
    page = tmp_path / "page.html"
    text = mailvane("eval", "-m", sample_model, "--against", sample_model, "--html", page,
                    SAMPLE_TRAIN).stdout
    for output in (text, page.read_text()):
        assert "The model was trained on" in output and "The other model was trained on" in output
    assert "trained on" not in mailvane("eval", "-m", sample_model, f"billing={BILLING}").stdout
