"""`mailvane check`: each fault is found, and the advice that it prints mends it."""

import json
import os
import re
import shlex
import shutil
import socket

import pytest

from support.milter import Milter
from support.postfix import Postfix
from support.programs import free_port, mailvane, needs_root, run
from support.recipes import categories, check_postfix, follow_advice, sample
from support.training import info, make_archive, train

EX_DATAERR, EX_NOINPUT, EX_NOUSER, EX_UNAVAILABLE, EX_NOPERM, EX_CONFIG = 65, 66, 67, 69, 77, 78


@pytest.fixture
def model(public_tmp, sample_model):
    return shutil.copytree(sample_model, public_tmp / "it's a model", symlinks=True)


@pytest.fixture
def check(public_tmp, model):
    def check(status=0, postfix=None, milter=None, **config):
        address = postfix.milter_socket if postfix else f"unix:{public_tmp}/m.sock"
        whole = {"model": model, **config, "milter": {"socket": address, **(milter or {})}}
        path = public_tmp / "check.yaml"
        path.write_text(json.dumps(whole, default=str))
        # Without a private Postfix, any postconf that the machine has is to find nothing.
        env = {"MAIL_CONFIG": str(public_tmp)}
        if postfix:
            env = {**postfix.packages.env, "MAIL_CONFIG": str(postfix.etc)}
        return mailvane("check", "-c", path, status=status, env=env).stdout

    return check


def test_a_sound_set_up_passes(check, model, public_tmp):
    assert "nothing listens" in check()
    with Milter(public_tmp, model):
        report = check()
    assert re.search(r"^ok +model .*5 categories", report, re.M)
    assert re.search(r"^ok +socket .* answers", report, re.M)


def test_a_tcp_socket_is_named_as_postfix_writes_it(check, model, public_tmp):
    port = free_port()
    with Milter(public_tmp, model, f"inet:{port}"):
        report = check(milter={"socket": f"inet:{port}@127.0.0.1"})
    assert f"port {port} of 127.0.0.1 answers" in report
    assert f"'smtpd_milters = {{ inet:127.0.0.1:{port}, default_action=accept }}'" in report


@pytest.mark.parametrize("config, status, words", [
    ({"model": None}, EX_CONFIG, "there is no model"),
    ({"model": "absent"}, EX_NOINPUT, "mailvane train -c /"),
    ({"models": [{"recipients": "a.test", "model": "absent"}]}, EX_NOINPUT, "/absent"),
    ({"archives": "news=gone"}, EX_NOINPUT, "/gone: No such file"),
    ({"precision": 1}, EX_CONFIG, "cannot reach a precision of 100%"),
    ({"milter": {"user": "no-such-user"}}, EX_NOUSER, "no user"),
    ({"milter": {"socket_group": "no-such-group"}}, EX_NOUSER, "no group"),
    ({"milter": {"routes": {"a@a.test": {"biling": "b@a.test"}}}}, EX_CONFIG, '"biling"'),
])
def test_a_bad_setting_is_named(check, config, status, words):
    assert words in check(status, **config)


def test_damage_to_any_file_of_a_model_is_found(check, model):
    for name in info(model)["files"]:
        path = model / "current" / name
        whole = path.read_bytes()
        os.truncate(path, len(whole) - 1)
        report = check(EX_DATAERR)
        assert f"/{name} is damaged" in report and "mailvane rollback" in report
        path.write_bytes(whole)


def test_a_refusal_is_ended_as_advised(check, model, public_tmp):
    archive = make_archive(public_tmp / "archive", count=2)
    train(model, archive, status=EX_UNAVAILABLE)
    arguments = re.search("mailvane (train .* --force)", check(archives=archive))[1]
    mailvane(*shlex.split(arguments))
    assert "refused" not in check(archives=archive)


@needs_root
def test_an_archive_that_the_timer_could_not_read_is_found(check, public_tmp):
    archive = make_archive(public_tmp / "archive", count=2)
    archive.chmod(0o700)
    assert "as user nobody: Permission denied" in check(EX_NOPERM, archives=archive)
    os.chown(archive, 61001, 61001)
    check(archives=archive)


def test_a_stale_or_false_socket_is_found(check, public_tmp):
    path = public_tmp / "m.sock"
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind(str(path))
    assert "stale" in check(EX_UNAVAILABLE)
    path.unlink()
    path.touch()
    assert "not a socket" in check(EX_CONFIG)


@needs_root
def test_a_model_that_the_milter_cannot_read_is_mended_as_advised(check, model, public_tmp):
    milter = {"user": "nobody"}
    public_tmp.chmod(0o700)
    assert f"setfacl -m u:nobody:x {public_tmp}\n" in check(EX_NOPERM, milter=milter)
    public_tmp.chmod(0o755)
    model.chmod(0o700)
    (model / "notes").touch()
    run("sh", "-c", re.search("chgrp .*", check(EX_NOPERM, milter=milter))[0])
    check(milter=milter)
    assert (model / "notes").stat().st_gid == 0


@pytest.mark.parametrize("others", ["", "{ unix:other.sock, default_action=accept }"])
@pytest.mark.parametrize("local", ["", "$smtpd_milters"])
def test_the_postconf_lines_add_the_milter_to_those_listed(check, model, others, local):
    with Postfix(f"smtpd_milters = {others}\nnon_smtpd_milters = {local}", chroot=True) as postfix:
        commands = re.findall("postconf -e .*", check(postfix=postfix))
        assert len(commands) == (2 if local else 3)
        run("sh", "-ec", "\n".join(commands),
            env={**postfix.packages.env, "MAIL_CONFIG": str(postfix.etc)})
        os.utime(postfix.etc / "main.cf", (0, 0))
        assert postfix.run("postconf", "-h", "smtpd_milters").stdout.startswith(others)

        with Milter(postfix.folder / "m", model, postfix.milter_socket):
            assert set(re.findall(r"^\w*", check(postfix=postfix).strip(), re.M)) == {"ok"}
            postfix.send(sample("billing-en"))
            assert categories(postfix.collect(1)[0].raw) == ["billing"]


def test_what_would_keep_postfix_from_the_milter_is_found(check, model):
    with Postfix(chroot=True) as postfix:
        assert "would be held up" in check(postfix=postfix)
        outside = {"socket": f"unix:{postfix.folder}/m.sock"}
        assert "chrooted" in check(EX_CONFIG, postfix=postfix, milter=outside)
        with Milter(postfix.folder / "m", model, postfix.milter_socket, {"socket_mode": "0600"}):
            assert "socket_group: daemon" in check(EX_NOPERM, postfix=postfix)


def test_a_postfix_setting_that_makes_routes_lose_mail_is_found(check):
    routes = {"routes": {"support@example.test": {"billing": "billing@example.test"}}}
    with Postfix() as postfix:
        check(postfix=postfix, milter=routes)
        postfix.run("postconf", "-e", "enable_original_recipient = no")
        check(postfix=postfix)
        assert "can lose mail" in check(EX_CONFIG, postfix=postfix, milter=routes)


def routed(target):
    return {"routes": {"support@example.test": {"billing": target}}}


def test_a_mistyped_target_is_found_in_every_class_of_address(check):
    main = """
mydestination = $myhostname, local.test
alias_maps = inline:{ billing=root }
virtual_alias_domains = alias.test
virtual_alias_maps = inline:{ billing@alias.test=ann@example.test }
virtual_mailbox_domains = inline:{ example.test=yes }
virtual_mailbox_maps = inline:{ billing@example.test=box/ }
relay_domains = $config_directory/relayed
relay_recipient_maps = inline:{ billing@relay.test=ok }
recipient_delimiter = +
"""
    with Postfix(f"{main}smtpd_milters =", files={"relayed": "relay.test\n"}) as postfix:
        for domain in ["local.test", "alias.test", "example.test", "relay.test"]:
            for user, status, reply in [("Billing+x", 0, 250), ("biling", EX_NOUSER, 550)]:
                target = f"{user}@{domain}"
                report = check(status, postfix=postfix, milter=routed(target))
                assert (target in report) == bool(status)
                with postfix.smtp() as client:
                    client.ehlo()
                    client.mail("")
                    assert client.rcpt(target)[0] == reply
        check(postfix=postfix, milter=routed("root@local.test"))
        assert "not in one of" in check(postfix=postfix, milter=routed("billing@exmple.test"))


def test_an_alias_of_a_routed_address_is_noticed(check):
    main = """
mydestination = example.test
virtual_mailbox_domains =
alias_maps = hash:$config_directory/aliases
virtual_alias_maps = texthash:$config_directory/virtual
"""
    files = {
        "aliases": "care: root, support\nbilling: support\nsupport: root\nother: root\n",
        "virtual": "help@example.test Support@example.test\n"
                   "info@other.test ann@example.test, help@example.test\n",
    }
    with Postfix(main, files=files) as postfix:
        postfix.run("postalias", postfix.etc / "aliases")
        milter = routed("billing@example.test")

        def aliases():
            return sorted(re.findall(r"(\S+) is an alias", check(postfix=postfix, milter=milter)))

        assert aliases() == ["care@example.test", "help@example.test", "info@other.test"]
        for alias in aliases():
            milter["routes"][alias] = milter["routes"]["support@example.test"]
        assert aliases() == []


@pytest.mark.parametrize("version, faulty", [
    ("3.4.13", True), ("3.5.9", True), ("3.5.16", False), ("3.6.4", True), ("3.6.10", False),
    ("3.7.0", True), ("3.7.1", False), ("3.10.5", False),
])
def test_versions_that_defer_mail_under_milter_header_checks_are_known(model, version, faulty):
    main = f"mail_version = {version}\nmilter_header_checks = static:DUNNO"
    postfix = Postfix(main, chroot=True)
    with follow_advice(postfix, check_postfix(postfix, model, EX_CONFIG if faulty else 0)):
        check_postfix(postfix, model)
