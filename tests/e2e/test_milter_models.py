"""New models and configurations, good and bad, while the milter runs; and its metrics."""

import os
import re
import shutil
import signal
import time

import pytest

from support.milter import Milter
from support.programs import SAMPLE_TRAIN, mailvane, wait_until
from support.verdicts import BILLING, FORGED, JOBS, UNSURE, other_model, publish, truncate


@pytest.fixture
def model(public_tmp, sample_model):
    publish(sample_model, public_tmp / "model")
    return public_tmp / "model"


def wait_for_category(milter, category):
    wait_until(lambda: milter.send(BILLING).category == category, category)


def test_it_starts_before_any_model_exists(public_tmp):
    with Milter(public_tmp, public_tmp / "model") as milter:
        result = milter.send(FORGED + BILLING)
        assert (result.reply, len(result.of("delete header")), result.headers) == ("c", 5, {})
        mailvane("train", "-m", public_tmp / "model", SAMPLE_TRAIN)
        wait_for_category(milter, "billing")


def test_training_and_rolling_back_are_noticed(public_tmp):
    model = public_tmp / "model"
    shutil.copytree(other_model(), model, symlinks=True)
    with Milter(public_tmp, model) as milter:
        assert milter.send(BILLING).category == "other-billing"
        mailvane("train", "-m", model, "--force", SAMPLE_TRAIN)
        wait_for_category(milter, "billing")
        mailvane("rollback", "-m", model)
        wait_for_category(milter, "other-billing")


def test_a_message_in_flight_finishes_on_the_old_model(public_tmp, model):
    # With every stage answered, the milter is known to have begun the message.
    with Milter(public_tmp, model) as milter, milter.connect(steps=0x7F) as client:
        client.begin(BILLING)
        publish(other_model(), model)
        wait_for_category(milter, "other-billing")
        assert client.finish().category == "billing"
        assert client.send(BILLING).category == "other-billing"


def test_files_that_arrive_after_the_link_as_with_rsync(public_tmp, model):
    with Milter(public_tmp, model) as milter:
        version = publish(other_model(), model, damage=truncate)
        milter.wait_for_log("keeping model")
        assert milter.send(BILLING).category == "billing"
        for path in (other_model() / "current").iterdir():
            shutil.copy(path, version / ".part")
            (version / ".part").replace(version / path.name)
        wait_for_category(milter, "other-billing")


@pytest.mark.parametrize("harm", [truncate, shutil.rmtree])
def test_harm_to_the_live_files_changes_nothing(public_tmp, model, harm):
    with Milter(public_tmp, model) as milter:
        before = milter.send(BILLING)
        harm((model / "current").resolve())
        milter.reload()
        assert "keeping model" in milter.log
        assert milter.send(BILLING) == before


def test_a_model_is_withdrawn_by_removing_its_link(public_tmp, model, sample_model):
    with Milter(public_tmp, model) as milter:
        assert milter.send(BILLING).category == "billing"
        (model / "current").unlink()
        wait_for_category(milter, None)
        publish(sample_model, model)
        wait_for_category(milter, "billing")


@pytest.mark.parametrize("signal_number", [signal.SIGUSR1, signal.SIGHUP])
def test_a_signal_reloads_the_configuration(public_tmp, model, signal_number):
    with Milter(public_tmp, config={"model": model}) as milter:
        milter.configure(config={"model": other_model(), "method": "nb"})
        milter.reload(signal_number)
        result = milter.send(BILLING)
        assert (result.category, result.status["method"]) == ("other-billing", "nb")
        assert signal_number.name in milter.log


def test_a_storm_of_signals_never_stops_it(public_tmp, model):
    with Milter(public_tmp, model) as milter, milter.connect() as client:
        for _ in range(200):
            milter.process.send_signal(signal.SIGUSR1)
            milter.process.send_signal(signal.SIGHUP)
            assert client.send(BILLING).category == "billing"
        assert milter.send(BILLING).category == "billing"


@pytest.mark.parametrize("text, complaint", [
    ("model: model\nmilter:\n  sokcet: x\n", "milter.yaml:3"),
    ("model: mistyped\nheaders: {prefix: X-New}\n", "mistyped"),
    ("", "no model"),
])
def test_a_bad_configuration_is_logged_and_the_old_one_stays(public_tmp, model, text, complaint):
    with Milter(public_tmp, config={"model": model}) as milter:
        milter.config_path.write_text(text)
        milter.reload()
        assert re.search(f"{complaint}.*keeping the old configuration", milter.log)
        assert milter.send(BILLING).category == "billing"


def test_one_log_line_for_each_message(public_tmp, model):
    with Milter(public_tmp, model) as milter:
        milter.send(FORGED + JOBS, queue_id="ONE")
        milter.send(UNSURE, queue_id="TWO\n%s")
    ending = r"time=\d+\.\d\dms model=[0-9a-f]{8}"
    first, second = [line for line in milter.log.splitlines() if "category=" in line]
    assert re.fullmatch(rf'ONE: category="招聘" confidence=[01]\.\d\d {ending} forged=5', first)
    assert re.fullmatch(rf'TWO\?%s: category="unsure" confidence=\S+ reason=\S+ {ending}', second)


def test_metrics(public_tmp, model):
    os.utime(model / "current", (time.time() - 86400,) * 2)
    with Milter(public_tmp, model, settings={"metrics_file": "m.prom"}, umask=0o077) as milter:
        for message in (BILLING, FORGED + BILLING, JOBS, UNSURE):
            milter.send(message)
        milter.send(BILLING, user="ann")
        publish(other_model(), model, damage=truncate)
        milter.wait_for_log("keeping model")
        metrics = milter.metrics()
    assert (public_tmp / "m.prom").stat().st_mode & 0o777 == 0o644
    assert {
        'messages_total{category="billing"}': 2,
        'messages_total{category="招聘"}': 1,
        'messages_total{category="unsure"}': 1,
        "unsure_ratio": 0.25,
        'latency_seconds_bucket{le="+Inf"}': 4,
        'untagged_total{reason="authenticated-sender"}': 1,
        "forged_headers_total": 5,
        'reloads_total{kind="config"}': 1,
        'reloads_total{kind="model"}': 1,
        f'model_refused{{model="{model}"}}': 0,
    }.items() <= metrics.items()
    assert metrics['errors_total{kind="model"}'] > 0
    assert metrics["latency_seconds_sum"] > 0
    assert metrics[f'model_age_seconds{{model="{model}"}}'] >= 86399


def test_a_refusal_to_publish_shows_in_the_metrics(public_tmp, sample_model):
    model = public_tmp / "model"
    shutil.copytree(sample_model, model, symlinks=True)
    shrunk = [f"{name}={SAMPLE_TRAIN / name}.mbox" for name in ("billing", "sport")]
    with Milter(public_tmp, model, settings={"metrics_file": "m.prom"}) as milter:
        assert mailvane("train", "-m", model, *shrunk, status=None).returncode != 0
        assert milter.metrics()[f'model_refused{{model="{model}"}}'] == 1
        mailvane("train", "-m", model, SAMPLE_TRAIN)
        assert milter.metrics()[f'model_refused{{model="{model}"}}'] == 0


def test_so_does_that_of_a_new_user_who_has_had_no_mail(public_tmp, sample_model):
    config = {"model_template": "users/{user}"}
    with Milter(public_tmp, config=config, settings={"metrics_file": "m.prom"}) as milter:
        milter.wait_for_log("is listening")
        publish(sample_model, public_tmp / "users/bob")
        (public_tmp / "users/bob/refused").touch()
    # Written as it stopped, with no reload to make it look afresh.
    metrics = (public_tmp / "m.prom").read_text()
    assert f'mailvane_model_refused{{model="{public_tmp}/users/bob"}} 1\n' in metrics
