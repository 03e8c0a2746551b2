/* Header blocks, encoded words and Subject tags. */
#include "tests/unit/message/forms.h"

#define SUBJECT(title, value, clean) FORM(title, "Subject: " value "\n", .subject = (clean))

static const struct form forms[] = {
    SUBJECT("a character split across Q words",
            "=?utf-8?Q?caf=C3?= =?UTF-8?q?=A9_noir?=", "café noir"),
    SUBJECT("a character split across B words", "=?utf-8?B?5L2T6A==?=\n\t=?utf-8?B?grI=?=", "体育"),
    SUBJECT("a GBK character split across words",
            "=?gb2312?Q?=D6=D0=CE?= =?gb2312?Q?=C4?=", "中文"),
    SUBJECT("adjacent padded words", "=?utf-8?B?c3BhY2U=?= =?utf-8?B?Y3JhZnQ=?=", "spacecraft"),
    SUBJECT("adjacent ISO-2022-JP words",
            "=?ISO-2022-JP?B?GyRCRnwbKEI=?=\n =?ISO-2022-JP?B?GyRCS1wbKEI=?=", "日本"),
    SUBJECT("adjacent words in two charsets", "a =?latin1?q?caf=E9?= =?utf-8*fr?q?s?= b",
            "a cafés b"),
    SUBJECT("an encoded word inside a word", "Fr=?iso-8859-1?Q?=F6?=sche", "Frösche"),
    SUBJECT("an unclosed encoded word", "=?utf-8?q?abc =?x", "=?utf-8?q?abc =?x"),
    SUBJECT("an empty encoded word", "a=?utf-8?q?\?=b", "ab"),
    SUBJECT("an encoded word in an unknown charset", "=?nosuch?q?caf=C3=A9?=", "café"),
    SUBJECT("encoded control characters", "=?utf-8?q?a=0D=0Ab=00c?=", "a b c"),
    SUBJECT("raw UTF-8", "café 日本語", "café 日本語"),
    SUBJECT("a list tag", "[R-devel] a [kept] one", "a [kept] one"),
    SUBJECT("repeated tags after replies", "[a][b] Re: [a] FWD : Re[2]: [c d] plans",
            "Re: FWD : Re[2]: plans"),
    SUBJECT("a tag after a Chinese reply", "回复：[列表] 计划", "回复：计划"),
    SUBJECT("a tag inside an encoded word", "=?utf-8?q?Re=3A_=5Blist=5D_caf=C3=A9?=", "Re: café"),
    SUBJECT("our own tag", "[a[1]: b] Re: plans", "Re: plans"),
    SUBJECT("our own encoded tag", "=?UTF-8?B?W+S9k+iCsl0g?= =?gbk?q?=D6=D0=CE=C4?=", "中文"),
    SUBJECT("a tag alone", "[sci.space]", ""),
    SUBJECT("a forward in brackets", "[Fwd: [list] plans]", "[Fwd: plans]"),
    SUBJECT("an unclosed bracket", "[plans", "[plans"),
    FORM("only the listed headers, in the order listed",
         "Organization: Acme\nX-Mailvane-Category: sport\nX-Spam-Status: No\nTo: list\n"
         "FROM: Ann\nSubject: one\nSubject: two\n\nbody\n",
         "body", .subject = "one", .headers = "Ann\nAcme"),
    FORM("blanks before the colon", "Subject \t:\n\tplans\n \n made \n\nbody", "body",
         .subject = "plans made"),
    FORM("bare CRs", "Subject: a\rb\r\r\n\rc\n\r\r\nd\re\r", "d e", .subject = "a b c"),
    FORM("a line that is no header", "Subject: a\nno header\nFrom: Ann\n", "no header\nFrom: Ann",
         .subject = "a"),
    FORM("no headers", "just some text", "just some text"),
    FORM("a fold before any header", " Subject: a\n", "Subject: a"),
    FORM("nothing", "", ""),
    FORM("a BOM", "\ufeffSubject: a\n\nb\n", "b", .subject = "a"),
    FORM("an envelope line", "From ann Mon Jan  1 00:00:00 2024\nSubject: a\n\nb\n", "b",
         .subject = "a"),
    FORM("a From header with a blank", "From : Ann\n\nb\n", "b", .headers = "Ann"),
};

int main(void)
{
    return run_forms(forms, G_N_ELEMENTS(forms));
}
