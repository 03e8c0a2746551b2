"""Malformed mail scores the same as a file, behind a real Postfix, and as the delivered copy."""

from support.milter import decode
from support.postfix import RECIPIENT, SENDER, Postfix, postfix_milter
from support.verdicts import OUR_HEADERS, assert_agrees, classify

BODY = b"\nplease refund the payment for this invoice\n"
ODD_MAIL = [
    b"Subject \t: password\n" + BODY,
    b"Subject\r: password\rreset\r\r\n\rlogin\n\r" + BODY,
    b"Subject: password\0 login\n error\nOrganization: delivery\n" + BODY,
    b"Subject: password\n \n login\nno header\nOrganization: delivery\n" + BODY,
    b" Subject: password\n" + BODY,
    b"Subj\xc3\xa9ct: password\nSubject: login\n" + BODY,
    b"A" * 2047 + b": password\nSubject: login\n" + BODY,
    b"A" * 2048 + b": password\nSubject: login\n" + BODY,
    b"From ann Mon Jan  1 00:00:00 2024\n folded\nSubject: login\n" + BODY,
    b"Subject: " + b"password login\n " * 5000 + b"delivery\n" + BODY,
    b"X-Long: " + b"password " * 9000 + b"\nSubject: login\n" + BODY,
    b"Content-Transfer-Encoding: quoted-printable\n" + BODY + b"pass=\r\r\nword log=\rin\0 error\n",
    b"Subject: login\n" + BODY * 1480 + b"password\n" * 2000,
]


def test_odd_mail_scores_alike_before_during_and_after_delivery(sample_model):
    with Postfix() as postfix, postfix_milter(postfix, sample_model), postfix.smtp() as client:
        for message in ODD_MAIL:
            client.sendmail(SENDER, [RECIPIENT], message.replace(b"\n", b"\r\n"))
            [delivery] = postfix.collect(1)
            live = {name: decode(delivery.message[name]) for name in OUR_HEADERS}
            # In a saved file, space before the first header is taken for a slip of the editor.
            if not message.startswith(b" "):
                assert_agrees(live, classify(sample_model, input=message)[0])
            assert_agrees(live, classify(sample_model, input=delivery.raw)[0])
