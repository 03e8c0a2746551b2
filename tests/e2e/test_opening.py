"""A long message is settled by its opening where that is clear, and otherwise read to its end."""

import json
import random

import pytest

from support.programs import mailvane
from support.training import train

# Words alone never settle a message that has only a few different ones.
FILLER = " ".join(a + b + c for a in "bdfgklmn" for b in "aeiou" for c in ["rt", "st", "nk"])
LANGUAGES = {
    "English": (" ", FILLER, {
        "garden": "soil seeds compost flowers watering leaves blossom weeds",
        "music": "piano melody choir band concert rhythm singer chords",
    }),
    "Chinese": ("", "我们 今天 觉得 可能 以后 一些 非常 这个 应该 已经 大家 因为 所以 但是 现在", {
        "garden": "土壤 种子 肥料 花园 浇水 树叶 开花 杂草",
        "music": "钢琴 旋律 合唱 乐队 音乐 节奏 歌手 演奏",
    }),
}


def sentences(chance, language, topic, count):
    space, filler, topics = LANGUAGES[language]
    words = filler.split()
    words += topics.get(topic, "").split() * (len(words) // 15)
    return "".join(space.join(chance.choices(words, k=10)) + ".\n" for _ in range(count))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_opening_settles_only_what_is_clear(tmp_path, language):
    chance = random.Random(1)
    topics = LANGUAGES[language][2]
    for topic in topics:
        folder = tmp_path / "archive" / topic
        folder.mkdir(parents=True)
        for number in range(1200):  # exits need 300 messages held out
            (folder / f"{number}.eml").write_text(
                "To: a@example.org\n\n" + sentences(chance, language, topic, 30))
    train(tmp_path / "model", tmp_path / "archive")

    def explain(body):
        return json.loads(mailvane("explain", "--json", "--all", "-m", tmp_path / "model",
                                   input="To: a@example.org\n\n" + body).stdout)

    clear = explain(sentences(chance, language, "music", 300))
    assert (clear["best"], clear["opening_only"]) == ("music", True)
    assert {word["word"] for word in clear["words"]["music"]} >= set(topics["music"].split())
    assert max(len(word["word"]) for word in clear["words"]["music"]) <= len("watering")

    late = explain(sentences(chance, language, None, 150)
                   + sentences(chance, language, "music", 300))
    assert (late["best"], late["opening_only"]) == ("music", False)
