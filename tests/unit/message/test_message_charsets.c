/* Charsets and transfer encodings. */
#include "tests/unit/message/forms.h"

#define TYPE(label) "Content-Type: text/plain; charset=" label "\n"
#define TEXT(label) TYPE(label) "\n"
#define BASE64 "Content-Transfer-Encoding: base64\n\n"
#define QUOTED "Content-Transfer-Encoding: quoted-printable\n\n"
#define FLOWED(more) "Content-Type: text/plain; format=flowed" more "\n\n"
#define LABELLED(real, label, text) \
    FORM(real " labelled " label, TEXT(label) text "\n", (text), .stored_as = (real))
#define RAW_SUBJECT(label, text)                                                            \
    FORM("a raw Subject in " label, "Subject: " text "\n" TEXT(label) "hi\n", "hi", (text), \
         .stored_as = (label))
#define PROSE "These are some seventy characters of text, none of which will be lost. "
#define LOST (NOTE_UNDECODABLE | NOTE_GARBLED | NOTE_ILLEGIBLE)

static const struct form forms[] = {
    LABELLED("GBK", "gb2312", "朱镕基讲话"),
    LABELLED("GBK", "EUC-CN", "朱镕基讲话"),
    LABELLED("GBK", "chinese", "朱镕基讲话"),
    LABELLED("GB18030", "gbk", "𠮷野家"),
    LABELLED("CP949", "euc-kr", "똠방각하 안녕"),
    LABELLED("CP949", "ks_c_5601-1987", "똠방각하 안녕"),
    LABELLED("CP932", "Shift_JIS", "①表示するソフト"),
    LABELLED("BIG5", "big5", "許功蓋電腦"),
    LABELLED("KOI8-R", "KOI8-R", "Привет, мир"),
    LABELLED("CP1252", "iso-8859-1", "“œuvre” à 5 €"),
    LABELLED("CP1252", "latin1", "“œuvre” à 5 €"),
    LABELLED("UTF-8", "US-ASCII", "café 日本 😀"),
    LABELLED("UTF-8", "unknown-8bit", "café"),
    LABELLED("UTF-8", "ibm037,swaplfnl", "café"),
    FORM("UTF-8 with no label", "To: a\n\ncafé 日本\n", "café 日本"),
    FORM("ISO-2022-JP with circled digits", TEXT("iso-2022-jp") "\033$B-!F|K\\\033(B ok\n",
         "①日本 ok"),
    LABELLED("BIG5-HKSCS", "big5", "中文嘅"),
    LABELLED("CP1254", "iso-8859-9", "Muğla’da"),
    LABELLED("ISO-2022-JP", "cp50220", "日本"),
    FORM("a footer after base64 that needs no padding",
         BASE64 "c29tZSB3b3Jk\n____\nA mailing list\n", "some word"),
    FORM("UTF-16 with a BOM", TYPE("utf-16") BASE64 "//5hACAAQti33w0ACgBiAA==", "a 𠮷\nb"),
    FORM("a label in other case, with quotes and a comment",
         "CONTENT-TYPE : Text/Plain (old) ;\n CharSet = \"Koi8-R\" \n\nмир\n", "мир",
         .stored_as = "KOI8-R"),
    FORM("a label in RFC 2231 sections",
         "Content-Type: text/plain; charset*0*=''koi8%2D; charset*1=r\n\nмир\n", "мир",
         .stored_as = "KOI8-R"),
    FORM("RFC 2231 sections out of order",
         "Content-Type: text/plain; charset*10=r; charset*0=koi; charset*2=8-\n\nмир\n", "мир",
         .stored_as = "KOI8-R"),
    LABELLED("ISO-8859-16", "iso-8859-16", "Mulțumesc, București"),
    LABELLED("KOI8-RU", "KOI8-RU", "Дзякуй, ўсё ґречно"),
    LABELLED("JOHAB", "johab", "안녕 hello 하세요"),
    LABELLED("EUC-JP", "cp51932", "日本語"),
    LABELLED("ASCII", "x-mac-iceland", "no library has this table"),
    RAW_SUBJECT("KOI8-R", "Счёт за март"),
    RAW_SUBJECT("CP1253", "Τιμολόγιο"),
    RAW_SUBJECT("ISO-8859-16", "Factură restantă"),
    RAW_SUBJECT("BIG5", "許功蓋的發票"),
    RAW_SUBJECT("ISO-2022-JP", "請求書"),
    FORM("raw headers in the charset that a later part declares",
         "From: Jürgen\nSubject: Gebühr =?utf-8?q?f=C3=BCr?= März\n"
         "Content-Type: multipart/mixed; boundary=b\n\n--b\n" TEXT(
             "us-ascii") "one\n"
                         "--b\nContent-Type: text/html\n\n<meta charset=latin1>two\n",
         "one two", "Gebühr für März", "Jürgen", .stored_as = "ISO-8859-1"),
    FORM("a Subject in UTF-8 over a body in another charset",
         "Subject: Gebühr\n" TEXT("latin1") "M\xe4rz\n", "März", "Gebühr"),
    FORM("a Subject is never in the body's UTF-16",
         "Subject: Gebühr\n" TYPE("utf-16") BASE64 "//5hAA==", "a", "Gebühr"),
    FORM("a stray bad byte", "To: a\n\n" PROSE PROSE "\xa3 5\n", PROSE PROSE "\ufffd 5",
         .notes = NOTE_UNDECODABLE),
    FORM("accents that declare no charset", "To: a\n\n" PROSE "Z\xfcrich\n", PROSE "Z\ufffdrich",
         .notes = NOTE_UNDECODABLE | NOTE_GARBLED),
    FORM("a bad byte in UTF-8", "To: a\n\ncaf\xe9 \xf0\x9f\x98s \x80é\n",
         "caf\ufffd \ufffds \ufffdé", .notes = LOST),
    FORM("a bad byte in GBK", TEXT("gbk") "\xd6\xd0\xd6 \xce\xc4\n", "中\ufffd 文", .notes = LOST),
    FORM("a character cut by the end", BASE64 "YWIg5pc=", "ab \ufffd", .notes = LOST),
    FORM("base64 without padding", BASE64 "b25lIHdvcmQ\n", "one word"),
    FORM("base64 without two pads", BASE64 "b25lIHR3bw", "one two"),
    FORM("a second base64 run", BASE64 "c3BhIA==\nc3BhY2U=Y3JhZnQ=\n", "spa spacecraft"),
    FORM("a plain footer after base64", BASE64 "d29yZHM=\n____\nsome mailing list\n", "words"),
    FORM("CRLF and bare CR within base64", BASE64 "YQ0KPiBiDWMNCi0tIA0KZA0=", "a\n> b c\n-- \nd"),
    FORM("soft breaks in a word and a character", QUOTED "sp=\nace caf=C3=\n=a9 a=3Db\n",
         "space café a=b"),
    FORM("soft breaks with trailing blanks", QUOTED "sp= \t\nace= \ncraft=", "spacecraft"),
    FORM("bad escapes", QUOTED "x = =41 == y =zz =4", "x = A == y =zz =4"),
    FORM("flowed with DelSp",
         FLOWED("; DelSp=Yes") "space \ncraft  \nflies\n> quo \n> ted \nreply \n-- \nAnn\n",
         "spacecraft flies\n> quoted\nreply\n-- \nAnn"),
    FORM("flowed without DelSp", FLOWED("") "space \ncraft\n From here\n",
         "space craft\nFrom here"),
    FORM("CJK wrapped inside a word", "To: a\n\n今天的天\n气很好\n", "今天的天气很好"),
    FORM("full-width letters and invisible characters",
         "To: a\n\nＳｐａｃｅ or\u00adbit roc\u200bket\n", "space orbit rocket"),
};

int main(void)
{
    return run_forms(forms, G_N_ELEMENTS(forms));
}
