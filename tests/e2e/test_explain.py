"""What `explain`, `info` and `related` show of a model that has context and an inbox."""

import json

import pytest

from support.programs import SAMPLE_UNSEEN, SOURCE, mailvane
from support.stores import json_lines
from support.training import TOPICS, add_mail, info, make_archive, message, train

MIXED = "\nsoil tulip violin chord about the today\n"
CHATTER = "lunch noon canteen soup coffee biscuit".split()


@pytest.fixture(scope="module")
def mail(tmp_path_factory):
    folder = make_archive(tmp_path_factory.mktemp("explain") / "mail")
    add_mail(folder / "garden", "garden", range(100, 112), "From: gwen@a.test\n")
    add_mail(folder / "music", "music", range(100, 105), "From: max@b.test\n")
    add_mail(folder / "sailing", "sailing", range(100, 102), "From: max@b.test\n")
    add_mail(folder / "music", "music", [200], "Message-ID: <first@b.test>\n")
    (folder / "INBOX").mkdir()
    for number in range(30):
        text = message("garden", 300 + number)
        for word, other in zip(TOPICS["garden"].split(), CHATTER * 2):
            text = text.replace(word, other)
        (folder / f"INBOX/{number}.eml").write_text(text)
    return folder


@pytest.fixture(scope="module")
def model(mail):
    train(mail.parent / "model", mail)
    return mail.parent / "model"


def explain(model, text, *options):
    return json_lines("explain", "-m", model, *options, input=text)[0]


@pytest.mark.parametrize("header, part, counts, sentence", [
    ("From: gwen@a.test", "sender", {"garden": 12},
     "this sender's last 12 messages went to garden"),
    ("From: max@b.test", "sender", {"music": 5, "sailing": 2},
     "this sender's last 7 messages went to music (5), sailing (2)"),
    ("In-Reply-To: <first@b.test>", "thread", {"music": 1},
     "this thread's last message went to music"),
])
def test_the_context_has_its_share(model, header, part, counts, sentence):
    text = f"{header}\n{MIXED}"
    explanation = explain(model, text, "--all")
    pull, stages, favoured = explanation["pull"], explanation["stages"], next(iter(counts))
    assert pull[part]["messages"] == counts
    assert (pull[part]["share"] > 0) == (explanation["best"] == favoured)
    assert sum(abs(each["share"]) for each in pull.values()) == pytest.approx(1, abs=1e-3)
    assert stages["context"][favoured] > stages["text"][favoured]
    assert abs(1000 * stages["context"][favoured] - explanation["votes"][favoured]) < 1
    assert f"{sentence}\n" in mailvane("explain", "-m", model, input=text).stdout


def test_without_context_the_text_has_all_the_pull(model):
    explanation = explain(model, MIXED)
    assert explanation["pull"] == {"text": {"share": 1}}
    assert explanation["stages"]["text"] == explanation["stages"]["context"]


def test_a_method_or_model_without_context_has_no_stages(model):
    assert "stages" not in explain(model, f"From: gwen@a.test\n{MIXED}", "--method", "sr")
    [released] = (SOURCE / "tests/fixtures").glob("*1/model")
    assert "stages" not in explain(released, (SAMPLE_UNSEEN / "billing-en.eml").read_text())
    assert (info(released)["context"], info(released)["inbox"]) == (False, False)
    assert (info(model)["context"], info(model)["inbox"]) == (True, True)


def test_context_that_is_switched_off_has_no_pull(mail, tmp_path):
    (tmp_path / "fit.yaml").write_text("fit: {context: false}\n")
    train(tmp_path / "model", "-c", tmp_path / "fit.yaml", mail)
    assert not info(tmp_path / "model")["context"]
    assert explain(tmp_path / "model", f"From: gwen@a.test\n{MIXED}")["pull"]["text"]["share"] == 1


def test_mail_that_is_left_alone_is_explained_by_the_inbox(model):
    explanation = explain(model, "\nlunch at noon, with soup and coffee")
    assert explanation["category"] is None and "unsure" not in explanation["votes"]
    assert explanation["words"]["unsure"][0]["word"] in CHATTER
    assert "/INBOX/" in explanation["exemplars"][0]["source"]


def test_a_confidence_below_the_last_stage_is_accounted_for(sample_model):
    for name, lower in [("unsure-en", True), ("billing-en", False)]:
        text = mailvane("explain", "-m", sample_model, SAMPLE_UNSEEN / f"{name}.eml").stdout
        assert ("The confidence is lower" in text) == lower


def test_one_category_is_set_against_the_inbox(mail, tmp_path):
    train(tmp_path / "model", f"music={mail}/music", f"INBOX={mail}/INBOX")
    words = explain(tmp_path / "model", "\nviolin chord tempo at lunch")["words"]
    assert words["music"][0]["word"] in TOPICS["music"] and words["unsure"][0]["word"] == "lunch"
    assert "1 category," in mailvane("info", "-m", tmp_path / "model").stdout
    assert mailvane("related", "-m", tmp_path / "model", "violin").stdout


def test_punctuation_is_never_a_word(sample_model):
    explanations = json_lines("explain", "--all", "-m", sample_model, SAMPLE_UNSEEN)
    lists = [entries for each in explanations for entries in each["words"].values()]
    words = {entry["word"] for entries in lists for entry in entries}
    assert len(words) > 100 and all(any(map(str.isalnum, word)) for word in words)


def test_a_recipient_chooses_the_model(model, sample_model, tmp_path):
    config = tmp_path / "mailvane.yaml"
    config.write_text(json.dumps({
        "model": str(sample_model), "models": [{"recipients": ["ann@a.test"], "model": str(model)}],
    }))
    for recipient, chosen in [("Ann+x@a.test", model), ("bob@a.test", sample_model)]:
        assert json_lines("explain", "-c", config, "--recipient", recipient, input=MIXED) == [
            explain(chosen, MIXED)
        ]
