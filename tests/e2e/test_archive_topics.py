"""Only the user's own folders and labels are topics, in any language."""

import unicodedata

import pytest

from support.stores import mbox, message, survey, write_tree, zip_of

A = message("alpha")
SYSTEM_FOLDERS = """
Gelöschte Elemente, Entwuerfe, Éléments envoyés, Elements supprimes, Boîte d’envoi,
Correo no deseado, Itens Excluídos, Posta inviata, Verwijderde items, Elementy wysłane,
Удаленные, Удалённые, ЧЕРНОВИКИ,
Надіслані, Odstraněná pošta, Törölt elemek, Coş de gunoi, Απεσταλμένα, İstenmeyen, Çöp kutusu,
Skräppost, Slettet post, Søppelpost, Roskakori, Thùng rác, Terkirim, ถังขยะ, العناصر المحذوفة,
פריטים שנשלחו, پیش\u200cنویس\u200cها, ड्राफ़्ट, খসড়া, 已删除邮件, 寄件備份, 送信済みﾒｰﾙ, 지운 편지함,
Archiwum 2019, Gesendet (Arbeit), INBOX.Corbeille
""".replace("\n", " ").strip().split(", ")
TOPICS = ["COP", "Kos", "Important", "Category", "Open", "Papierkorbfabrik", "Счета", "Calendar"]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_system_folders_are_known_by_name(form, tmp_path, sample_model):
    names = [unicodedata.normalize(form, name) for name in SYSTEM_FOLDERS + TOPICS]
    read, tally = survey(sample_model, write_tree(tmp_path, {f"{name}/1": A for name in names}))
    assert set(read) == set(TOPICS) and len(tally["skipped_folders"]) == len(SYSTEM_FOLDERS)


def letters(folder, sender, recipient, flags="S", count=10, start=0):
    return {
        f"{folder}/cur/{n}:2,{flags}":
            f"From: {sender.format(n)}\nTo: {recipient.format(n)}\nSubject: s\n\nWord.\n".encode()
        for n in range(start, start + count)
    }


ME, OTHERS = "Ann <Ann@example.org>", "friend{}@example.net"
INBOX = letters(".", OTHERS, "ann@example.org, " + OTHERS)
FOLDERS = {
    **letters(".out", ME, OTHERS, count=19), **letters(".out", OTHERS, ME, count=1, start=19),
    **letters(".unfinished", ME, "", flags="DS"),
    **letters(".forms", ME, "ann@example.org, " + OTHERS),
    **letters(".talk", ME, OTHERS), **letters(".talk", OTHERS, ME, count=5, start=10),
    **letters(".news", "news@example.net", "readers@example.net"),
}


@pytest.mark.parametrize("inbox, settings, skipped", [
    (INBOX, "{}", {"out": "sent mail", "unfinished": "drafts"}),
    (INBOX, "{training: {inbox: skip}}", {"out": "sent mail", "unfinished": "drafts"}),
    (INBOX, "{categories: {include: ['*', out]}}", {"unfinished": "drafts"}),
    ({}, "{}", {"unfinished": "drafts"}),
], ids=["inbox", "skipped inbox", "included", "no inbox"])
def test_system_folders_are_known_by_their_mail(inbox, settings, skipped, tmp_path, sample_model):
    write_tree(tmp_path, {"c.yaml": settings.encode()})
    maildir = write_tree(tmp_path / "Maildir", {**inbox, **FOLDERS})
    read, tally = survey(sample_model, "-c", tmp_path / "c.yaml", maildir)
    assert set(read) - {"(inbox)"} == {"out", "unfinished", "forms", "talk", "news"} - set(skipped)
    for name, reason in skipped.items():
        assert reason in tally["skipped_folders"][name]


# The inbox, archived, sent, trash, important, opened, and two tabs. The last two are in no table.
GMAIL = {
    "English": "Inbox,Archived,Sent,Trash,Important,Opened,Category Updates,Category Personal",
    "Spanish": "Recibidos,Archivado,Enviado,Papelera,Importante,Abierto,"
               "Categoría: Notificaciones,Categoría: Personal",
    "Chinese": "收件箱,已归档,已发送,已删除邮件,重要,已打开,类别：动态,类别：个人",
    "Russian": 'Входящие,В архиве,Отправленные,Корзина,Важное,Открытые,Категория "А",Категория "Б"',
    "misspelt": "Posta in arrivo,Messo via,Spedito,Cestino,Di rilievo,Visto,"
                "Categoria A,Categoria B",
    "Icelandic": "Pósthólf,Í geymslu,Sendur,Ruslafata,Mikilvægt,Opnað,Flokkur: A,Flokkur: B",
}


def takeout(language):
    inbox, archived, sent, trash, important, opened, *tabs = GMAIL[language].split(",")
    rows = [[sent, opened], [trash, opened], [inbox, important, opened, tabs[0], "a", "b"]]
    for tab in tabs:
        rows += [[inbox, opened, tab]] * 5
        rows += [[archived, opened, tab, label, "IMAP_$NotJunk"] for label in "abc"]
    return [message("s", "X-GM-THRID: 1", f"X-Gmail-Labels: {','.join(row)}") for row in rows]


def topics_in(model, *arguments):
    return {name: n for name, n in survey(model, *arguments)[0].items() if name != "(inbox)"}


@pytest.mark.parametrize("language", GMAIL)
def test_only_the_users_labels_are_topics(language, tmp_path, sample_model):
    write_tree(tmp_path, {"export": mbox(*takeout(language))})
    assert topics_in(sample_model, tmp_path / "export") == {"a": 3, "b": 3, "c": 2}


def test_labels_in_another_order_are_not_taken_for_gmails(tmp_path, sample_model):
    mail = [message("s", f"X-Gmail-Labels: {label},Posteingang,Geöffnet") for label in "abc"]
    write_tree(tmp_path, {"x": mbox(*mail)})
    assert topics_in(sample_model, tmp_path) == {"a": 1, "b": 1, "c": 1}


def test_takeout_may_have_any_name_and_come_in_parts(tmp_path, sample_model):
    mail = takeout("Spanish")
    first, second = mbox(*mail[:9]), mbox(*mail[9:])
    write_tree(tmp_path, {
        "folder/Todo el correo.mbox": first, "folder/Takeout 2/Correo/x-002.mbox": second,
        "1.zip": zip_of({"Correo/a.mbox": first, "index.html": b"<p>"}, "Takeout/"),
        "cut.mbox": b"the end of a message.\n\n" + second,
        "c.yaml": b"categories: {include: [a, b, c]}",
    })
    for arguments in (["folder"], ["1.zip", "cut.mbox"]):
        paths = [tmp_path / name for name in arguments]
        for options in ([], ["-c", tmp_path / "c.yaml"]):
            assert topics_in(sample_model, *options, *paths) == {"a": 3, "b": 3, "c": 2}


@pytest.mark.parametrize("top", ["Return-Path: <a@example.org>", "X-Mozilla-Status: 0001"])
def test_labels_that_came_with_a_message_do_not_outrank_its_folder(top, tmp_path, sample_model):
    write_tree(tmp_path, {"work.mbox": mbox(message("s", top, "X-Gmail-Labels: other"))})
    assert topics_in(sample_model, tmp_path) == {"work": 1}
