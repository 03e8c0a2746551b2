"""What the classifiers decide, how sure they are, and how they account for it."""

import collections
import json
import math
import random

import pytest

from support.programs import SAMPLE_TRAIN, SAMPLE_UNSEEN, mailvane
from support.training import TOPICS, add_mail, make_archive, message, train

CHINESE = {
    "garden": "土壤 种子 肥料 花园 浇水 树叶 开花 杂草",
    "music": "钢琴 旋律 合唱 乐队 音乐 节奏 歌手 演奏",
    "sailing": "帆船 港口 潮汐 航行 甲板 水手 海风 码头",
}
CHINESE_FILLER = "我们 今天 觉得 可能 以后 一些 非常 这个 应该 已经 大家 因为 所以 但是 现在".split()


def classify(model, mail, *options):
    return json.loads(mailvane("classify", "--json", "-m", model, *options, input=mail).stdout)


def train_with(tmp_path, archive, **fit):
    (tmp_path / "fit.yaml").write_text(json.dumps({"fit": fit}))
    train(tmp_path / "model", "-c", tmp_path / "fit.yaml", archive)
    return tmp_path / "model"


@pytest.mark.parametrize("method", ["combined", "imcm", "sr", "nb"])
def test_each_method_learns_the_sample(sample_model, method):
    output = mailvane("classify", "--json", "--method", method, "-m", sample_model, SAMPLE_UNSEEN)
    verdicts = [json.loads(line) for line in output.stdout.splitlines()]
    topical = [verdict for verdict in verdicts if "/unsure-" not in verdict["source"]]
    assert len(topical) == 10
    for verdict in topical:
        assert f"/{verdict['best']}-" in verdict["source"]
        assert verdict["votes"][verdict["best"]] == max(verdict["votes"].values())


def test_naive_bayes_is_the_papers(tmp_path):
    counts = {}
    for topic, size in zip(TOPICS, [4, 9, 6]):
        add_mail(tmp_path / "mail" / topic, topic, range(size))
        text = " ".join(message(topic, n).replace("Subject:", "") for n in range(size))
        counts[topic] = (size, collections.Counter(text.split()))
    model = train_with(tmp_path, tmp_path / "mail", weighting="counts")
    known = set().union(*(words for _, words in counts.values()))
    query = "soil chord mast the the today unheard".split()
    odds = {
        topic: size * math.prod((words[word] + 1) / (sum(words.values()) + len(known))
                                for word in query if word in known)
        for topic, (size, words) in counts.items()
    }
    votes = classify(model, "\n" + " ".join(query), "--method", "nb")["votes"]
    assert votes == {topic: pytest.approx(1000 * odds[topic] / sum(odds.values()), abs=1)
                     for topic in TOPICS}


def test_the_papers_imcm_casts_k_votes_for_each_occurrence(tmp_path):
    model = train_with(tmp_path, make_archive(tmp_path / "mail"), weighting="counts", imcm_votes=7,
                       imcm_rank=2, imcm_unit_rows=False)
    verdict = classify(model, "\nsoil soil tulip violin unheard", "--method", "imcm")
    assert verdict["votes"] == {"garden": 21, "music": 7, "sailing": 0}


@pytest.mark.parametrize("rule", ["signed", "max", "l2", "residual"])
def test_the_papers_sr_rules(tmp_path, rule):
    model = train_with(tmp_path, make_archive(tmp_path / "mail"), weighting="counts", sr_rule=rule,
                       sr_whole_dictionary=True, vocabulary=40, stop_words=3)
    for topic in TOPICS:
        assert classify(model, message(topic, -1), "--method", "sr")["best"] == topic
    explanation = mailvane("explain", "--json", "--all", "-m", model, input=message("music", -1))
    assert len(json.loads(explanation.stdout)["exemplars"]) == 90


def chinese_message(topic, number):
    chance = random.Random(f"{topic} {number}")
    words = chance.choices(CHINESE[topic].split(), k=3) + chance.choices(CHINESE_FILLER, k=30)
    chance.shuffle(words)
    return "Content-Type: text/plain; charset=utf-8\n\n" + "".join(words) + "\n"


def test_language_does_not_decide(tmp_path):
    archive = make_archive(tmp_path / "mail", count=60)
    for topic, count in {"garden": 300, "music": 5, "sailing": 5}.items():
        for number in range(count):
            (archive / topic / f"zh-{number}.eml").write_text(chinese_message(topic, number))
    train(tmp_path / "model", archive)
    for topic in TOPICS:
        (tmp_path / "new" / topic).mkdir(parents=True)
        for number in range(-20, 0):
            (tmp_path / "new" / topic / f"m{number}.eml").write_text(chinese_message(topic, number))
    output = mailvane("eval", "--json", "-m", tmp_path / "model", tmp_path / "new").stdout
    result = json.loads(output)
    assert result["accuracy"] >= 0.9 and result["precision"] >= 0.95


def test_a_small_category_is_heard_beside_large_ones(tmp_path):
    for topic, count in {"garden": 400, "music": 400, "sailing": 3}.items():
        add_mail(tmp_path / "mail" / topic, topic, range(count))
    train(tmp_path / "model", tmp_path / "mail")
    assert classify(tmp_path / "model", message("sailing", -1))["category"] == "sailing"


@pytest.fixture(scope="module")
def two_categories(tmp_path_factory):
    model = tmp_path_factory.mktemp("two") / "model"
    train(model, *(f"{name}={SAMPLE_TRAIN / name}.mbox" for name in ["billing", "sport"]))
    return model


@pytest.mark.parametrize("mail, reason", [
    ("", "too-little-text"),
    ("Subject: invoice\n", "too-little-text"),
    ("\nВчера мы долго гуляли по парку и говорили о погоде, invoice payment refund", "unfamiliar"),
    ((SAMPLE_UNSEEN / "unsure-en.eml").read_text(), "unfamiliar"),
    ("Subject: invoice payment refund\nContent-Type: application/pkcs7-mime; "
     "smime-type=enveloped-data\n\nMIAGCSqGSIb3DQEHA6CAMIACAQAx\n", "encrypted"),
    ("Subject: invoice payment refund\nContent-Type: application/ms-tnef\n\nx\n", "tnef-or-rtf"),
    ("Subject: invoice payment refund\nContent-Transfer-Encoding: quoted-printable\n\n"
     + "=F1=F7=B8=F2 " * 9, "undecodable"),
    ("Content-Transfer-Encoding: quoted-printable\n\nSch=F6ne Gr=FC=DFe aus Wien", "undecodable"),
], ids=["empty", "one word", "foreign", "off topic", "encrypted", "TNEF", "illegible", "garbled"])
def test_mail_that_fits_nothing_is_unsure(sample_model, two_categories, mail, reason):
    for model in [sample_model, two_categories]:
        verdict = classify(model, mail)
        assert (verdict["category"], verdict["reason"]) == (None, reason)


def test_repeating_known_words_does_not_make_mail_unfamiliar(sample_model):
    mail = "\n" + "invoice payment refund receipt overdue " * 1000
    assert classify(sample_model, mail)["category"] == "billing"


def test_a_precision_that_held_out_mail_cannot_show_tags_nothing(sample_model):
    mail = (SAMPLE_UNSEEN / "billing-en.eml").read_text()
    assert classify(sample_model, mail, "--precision", "0.9")["category"] == "billing"
    assert classify(sample_model, mail, "--precision", "0.999")["reason"] == "low-confidence"


@pytest.fixture(scope="module")
def topics(tmp_path_factory):
    folder = tmp_path_factory.mktemp("topics")
    train(folder / "model", make_archive(folder / "mail"))
    return folder / "model"


def test_explain_names_words_votes_and_messages(topics):
    mail = "\nsoil tulip compost mulch the violin"
    explanation = json.loads(mailvane("explain", "--json", "-m", topics, input=mail).stdout)
    assert classify(topics, mail).items() <= explanation.items()
    words = {side: [entry["word"] for entry in entries]
             for side, entries in explanation["words"].items()}
    assert list(words) == ["garden", "music"] and words["music"][0] == "violin"
    assert set(words["garden"][:4]) == {"soil", "tulip", "compost", "mulch"}
    for method, votes in explanation["methods"].items():
        assert votes == classify(topics, mail, "--method", method)["votes"]
    assert "/garden/garden-" in explanation["exemplars"][0]["source"]
    text = mailvane("explain", "-m", topics, input=mail).stdout
    assert "Words for music" in text and explanation["exemplars"][0]["source"] in text


def test_related_words_share_a_topic(tmp_path):
    model = train_with(tmp_path, make_archive(tmp_path / "mail"), imcm_rank=2)
    lines = mailvane("related", "--json", "-m", model, "VIOLIN").stdout.splitlines()
    nearest = [json.loads(line)["word"] for line in lines]
    assert len(nearest) == 15 and "violin" not in nearest
    assert all(word in TOPICS["music"].split() or word[1].isdigit() for word in nearest[:9])
    assert "too rare" in mailvane("related", "-m", model, "unheard", status=65).stderr
    assert "2 words" in mailvane("related", "-m", model, "two words", status=64).stderr
