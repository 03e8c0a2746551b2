/* Multiparts, forwarded mail, and content that is not text. */
#include "tests/unit/message/forms.h"

#define MULTIPART(kind, boundary) "Content-Type: multipart/" kind "; boundary=\"" boundary "\"\n\n"
#define MIXED MULTIPART("mixed", "b")
#define ALTERNATIVE MULTIPART("alternative", "b")
#define PART(type) "--b\nContent-Type: " type "\n\n"
#define PLAIN "--b\n\n"
#define HTML PART("text/html")
#define SENTENCE "Here is a sentence that has more than fifty letters in it all told. "
#define ESSAY SENTENCE SENTENCE SENTENCE SENTENCE SENTENCE
#define ATTACHED(type) "--b\nContent-Type: " type "\nContent-Disposition: attachment\n\n"
#define TOKEN "kZq7TnWx0aPbRc3LmVd9YsHfGj5UeXoNiB2tCwK8rMyEhAuS4vDlQpF6gJzO"
#define LINKS(link) link link link link link link link link
#define EVENT(lines) "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1@x\n" lines "END:VEVENT\nEND:VCALENDAR\n"
#define SIGNED                                                       \
    "Content-Type: application/pkcs7-mime; smime-type=signed-data\n" \
    "Content-Transfer-Encoding: base64\n\n"
#define ARMOR(label) \
    "-----BEGIN PGP " label "-----\nVersion: 2\n\nhQEM/A+b\n=AbCd\n-----END PGP " label "-----\n"

/* clang-format off */
static const struct form forms[] = {
    FORM("alternatives count once",
         ALTERNATIVE PLAIN "some words\n" HTML "<p>some words</p>\n--b--\n", "some words"),
    FORM("the first full alternative stands",
         ALTERNATIVE PLAIN ESSAY "\n" HTML ESSAY "more\n--b--\n", ESSAY),
    FORM("an empty plain alternative",
         ALTERNATIVE PLAIN " \n\u200b\n" HTML "<p>words</p>\n--b--\n", "words"),
    FORM("a stub for a plain alternative",
         ALTERNATIVE PLAIN "See the HTML.\n" HTML SENTENCE "\n--b--\n", SENTENCE),
    FORM("a stub with tracking links",
         ALTERNATIVE PLAIN "Read it online:\n" LINKS("https://t.example/" TOKEN "\n")
         HTML SENTENCE "\n--b--\n", SENTENCE),
    FORM("a stub with links that are wrapped, bare or not in ASCII",
         ALTERNATIVE PLAIN "Читайте онлайн\n"
         LINKS("<HTTP://t.example/a\n" TOKEN "> www.newsletter.example (пример.рф/рассылка)\n")
         HTML SENTENCE "\n--b--\n", SENTENCE),
    FORM("a stub with links inside text that has no spaces",
         ALTERNATIVE PLAIN "请点击" LINKS("https://t.example/" TOKEN "，") "查看\n"
         HTML "本月的账单已经寄出，请在周五之前付款。\n", "本月的账单已经寄出，请在周五之前付款。"),
    FORM("links beside the same text",
         ALTERNATIVE PLAIN SENTENCE "<https://t.example/" TOKEN ">\n" HTML SENTENCE "Link\n",
         SENTENCE "<https://t.example/" TOKEN ">"),
    FORM("alternatives that are only a link",
         ALTERNATIVE PLAIN "https://a.example/\n" HTML "<img src=a>\n", "https://a.example/"),
    FORM("a boundary in sections out of order",
         "Content-Type: multipart/mixed; boundary*1=\"b\"; boundary*0=a\n\n--ab\n\nwords\n--ab--\n",
         "words"),
    FORM("an invitation",
         "Content-Type: text/calendar\n\n"
         EVENT("Summary;LANGUAGE=fr:R\xc3\n \xa9union\nATTENDEE;CN=Ann:mailto:ann@example.org\n"
               "DESCRIPTION;ALTREP=\"cid:a;b\":one\\, two\\nth\n\tree\nX-ALT-DESC:<p>one\n"
               "BEGIN:VALARM\nDESCRIPTION:Reminder\nEND:VALARM\nLOCATION:Room 5\n"),
         "Réunion one, two three Room 5"),
    FORM("an invitation in its own charset, after an empty body",
         ALTERNATIVE PLAIN "\n" PART("text/calendar; charset=shift_jis") EVENT("SUMMARY:予定表示\n"),
         "予定表示", .stored_as = "CP932"),
    FORM("an invitation sent as a file",
         MIXED ATTACHED("application/octet-stream; name=invite.ICS") EVENT("SUMMARY:words\n"),
         "words"),
    FORM("an invitation beside a body",
         ALTERNATIVE PLAIN "words\n" PART("text/calendar") EVENT("SUMMARY:many other words\n"),
         "words"),
    FORM("only TNEF", MIXED PLAIN "\n" ATTACHED("application/vnd.ms-tnef") "x\n",
         .notes = NOTE_TNEF_OR_RTF),
    FORM("only TNEF, sent as a file", MIXED ATTACHED("application/octet-stream; name=WINMAIL.DAT"),
         .notes = NOTE_TNEF_OR_RTF),
    FORM("only RTF", "Content-Type: text/rtf\n\n{\\rtf1 words}\n", .notes = NOTE_TNEF_OR_RTF),
    FORM("an RTF body that readpst made an attachment",
         MIXED ATTACHED("application/rtf; name=rtf-body.rtf") "x\n", .notes = NOTE_TNEF_OR_RTF),
    FORM("an attached RTF document is no body",
         MIXED ATTACHED("application/rtf; name=letter.rtf") "x\n", ""),
    FORM("TNEF beside a body", MIXED PART("application/ms-tnef") "x\n" PLAIN "words\n", "words"),
    FORM("an alternative with pictures",
         MULTIPART("mixed", "a") "--a\n" MULTIPART("alternative", "c") "--c\n\n--c\n"
         MULTIPART("related", "b") HTML "words\n" PART("image/png") "AAAA\n--a\n\nfooter\n--a--\n",
         "words footer"),
    FORM("preamble and epilogue",
         MIXED "This is MIME \xff\n--b \t\n\nwords\n--b--\nepilogue\n" PLAIN "more\n", "words"),
    FORM("no closing boundary", MIXED PLAIN "one\n" PLAIN "two", "one two"),
    FORM("a boundary that never comes", MIXED "words\n--c\n", "words\n--c"),
    FORM("no boundary", "Content-Type: multipart/mixed\n\nwords\n", "words"),
    FORM("one boundary begins another",
         MULTIPART("mixed", "b-1") "--b-1\n" MIXED PLAIN "one\n--bx\n --b\n--b-1\n\ntwo\n--b\n",
         "one\n--bx\n --b\ntwo\n--b"),
    FORM("a boundary that looks like a header and an encoded word",
         "Content-Type: multipart/mixed; boundary==?x?q?a:b?=\n\n"
         "--=?x?q?a:b?=\nContent-Type: a/b\n--=?x?q?a:b?=\n\nwords\n", "words"),
    FORM("a part with no blank line", MIXED "--b\nsome words\n--b--", "some words"),
    FORM("a type that is no type",
         "Content-Type: text; charset=koi8-r\n\nмир\n", "мир", .stored_as = "KOI8-R"),
    FORM("a forwarded message",
         MIXED PLAIN "see this\n" PART("message/rfc822")
         "X-Spam-Flag: YES\nSubject: [list] =?utf-8?q?caf=C3=A9?=\n" MULTIPART("mixed", "c")
         "--c\nContent-Type: text/html\n\n<p>inner\n--b--\n", "see this café inner"),
    FORM("a forwarded message in base64",
         "Content-Type: message/global\nContent-Transfer-Encoding: base64\n\n"
         "U3ViamVjdDogYQ0KQ29udGVudC1UeXBlOiB0ZXh0L2h0bWwNCg0KPHA+Yg==", "a b"),
    FORM("a digest",
         MULTIPART("digest", "b") PLAIN "Subject: one\nTo: x\n\nfirst\n"
         PLAIN "Subject: two\n\nsecond\n--b--\n", "one first two second"),
    FORM("a bounce",
         MULTIPART("report", "b") PLAIN "failed\n" PART("message/delivery-status") "Action: x\n"
         PART("text/rfc822-headers") "X-Mailvane-Category: a\n", "failed"),
    FORM("attachments",
         MIXED PART("application/pdf") "%PDF words\n"
         "--b\nContent-Disposition: Attachment; filename=a.log\n\nlog lines\n"
         PART("text/calendar") "BEGIN:VEVENT\n" PLAIN "after\n", "after"),
    FORM("a text attachment with no body",
         MIXED PLAIN " \n" ATTACHED("text/html") "<p>words\n" ATTACHED("text/plain") "more\n",
         "words"),
    FORM("a text attachment beside a body",
         MIXED ATTACHED("text/plain") "log \xff\n" PLAIN "words\n" ATTACHED("text/plain") "more\n",
         "words"),
    FORM("a forwarded message sent as a file",
         MIXED PLAIN "see\n" ATTACHED("application/octet-stream; name=\"Re- a.EML\"")
         "Subject: one\n\ntwo\n" PART("application/octet-stream; name=a.eml.zip") "PK\n",
         "see one two"),
    FORM("a message that calls itself an attachment",
         "Content-Disposition: attachment\n\nwords\n", "words"),
    FORM("a uuencoded file",
         "To: a\n\nbegin with this\nbegin 644 a.bin\n#86)C\n`\nend\nafter\n",
         "begin with this after"),
    FORM("a yEnc file",
         "To: a\n\n=ybegin line=128 size=5 name=a.bin\nxy zw\n=yend size=5\nafter\n", "after"),
    FORM("a detached signature",
         MULTIPART("signed", "b") PLAIN "words\n" PART("application/pkcs7-signature") "MIAG\n",
         "words"),
    FORM("an inline signature",
         "To: a\n\n-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\nwords\n- -- \nAnn\n"
         ARMOR("SIGNATURE"), "words\n-- \nAnn"),
    FORM("quoted ciphertext",
         "To: a\n\n> -----BEGIN PGP MESSAGE-----\n>\n> hQEM\n> -----END PGP MESSAGE-----\nwhat?\n",
         "what?"),
    FORM("armour that is never closed",
         "To: a\n\n-----BEGIN PGP SIGNATURE-----\n\nhQEM\nsome words\n", "some words"),
    FORM("inline PGP", "To: a\n\n" ARMOR("MESSAGE"), .notes = NOTE_ENCRYPTED),
    FORM("PGP/MIME",
         MULTIPART("encrypted", "b") PART("application/pgp-encrypted") "Version: 1\n" PLAIN "hQ\n",
         .notes = NOTE_ENCRYPTED),
    FORM("S/MIME", "Content-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nMIAG\n",
         .notes = NOTE_ENCRYPTED),
    FORM("ciphertext after real text",
         MIXED PLAIN ESSAY "\n" ARMOR("MESSAGE") PART("application/pkcs7-mime") "MIAG\n", ESSAY),
    FORM("ciphertext before a footer",
         MIXED PART("application/pkcs7-mime") "MIAG\n" PLAIN ESSAY, ESSAY, .notes = NOTE_ENCRYPTED),
    FORM("opaque S/MIME signing in DER",
         SIGNED "MIHwBgkqhkiG9w0BBwKggeIwgd8CAQExDTALBglghkgBZQMEAgEwOwYJKoZIhvcN\n"
         "AQcBoC4ELENvbnRlbnQtVHlwZTogdGV4dC9odG1sDQoNCjxwPnNpZ25lZCB3b3Jk\n"
         "cw0KMYGNMIGKAgEBMCQwDDEKMAgGA1UEAwwBYQIUREH+eIW4QczIhcDfGMDErkj3\n", "signed words"),
    FORM("opaque S/MIME signing in pieces, as Outlook streams it",
         SIGNED "MIAGCSqGSIb3DQEHAqCAMIACAQExDTALBglghkgBZQMEAgEwgAYJKoZIhvcNAQcB\n"
         "oIAkgAQFDQpzaWcEAASBCW5lZCB3b3JkcwAAAAAAAKCAMAcEBQ0Ka2V5\n", "signed words"),
    FORM("signed data without content",
         SIGNED "MIAGCSqGSIb3DQEHAqCAMIACAQExDTALBglghkgBZQMEAgEwgAYJKoZIhvcNAQcB\n"
         "AACggDAHBAUNCmtleQ==\n", ""),
};
/* clang-format on */

int main(void)
{
    return run_forms(forms, G_N_ELEMENTS(forms));
}
