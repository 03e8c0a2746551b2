/* HTML parts. */
#include "tests/unit/message/forms.h"

#define HTML(title, source, clean) FORM(title, "Content-Type: text/html\n\n" source, clean)

static const struct form forms[] = {
    HTML("named entities", "caf&eacute; &lt;a&gt; b&nbsp;c &Omega;&amp;amp;",
         "café <a> b c Ω&amp;"),
    HTML("entities without a semicolon", "a&nbspb caf&eacute &copy2024 &amp", "a b café ©2024 &"),
    HTML("numbered entities", "&#233;t&#xE9; &#26085;&#X672c &#156;uf &#99999999999999999999;",
         "été 日本 œuf \ufffd"),
    HTML("what is no entity or tag", "AT&T; &nosuch &#; a < b <3 <",
         "AT&T; &nosuch &#; a < b <3 <"),
    HTML("HTML5's punctuation",
         "it&apos;s a&commat;b&period;c&colon;&NewLine;d&lowbar;e sp&ZeroWidthSpace;ace &AMP;",
         "it's a@b.c: d_e space &"),
    HTML("HTML5's letters", "&Ccaron;e&scaron;i &lstrok;&aogon;ka &fjlig;ord &SHCHcy;&icy;&tcy;",
         "Češi łąka fjord Щит"),
    HTML("names of symbols", "a&check;b&centerdot;c&DoubleLongLeftRightArrow;d&cy;", "a b c d"),
    HTML("tags inside a word", "sp<b>a</B>c<span class=x>e<wbr>cr<!-- -->a<o:p></o:p>ft</span>",
         "spacecraft"),
    HTML("tags between words",
         "a<br/>b<p>c</p>d<table><tr><td>e<td>f</table><ul><li>g<li>h</ul>i<img>j",
         "a b c d e f g h i j"),
    HTML("text after the end", "</p>a<html><body>b</body></html>c", "a b c"),
    HTML("style, script and title",
         "<title>t</title><STYLE>p > b {}</style >a <script>if (a</b) '</scripts><p>'</SCRIPT>b",
         "a b"),
    HTML("a frame", "a<iframe src=x><script src=y></script>b</iframe>c", "a c"),
    HTML("an empty script", "<script src='x'/>a", "a"),
    HTML("comments",
         "a <!-- b > c -- d --> e <!--> f <!--[if mso]><p>g</p><![endif]--> h <!-- i --!> j <!-- k",
         "a e f h j"),
    HTML("declarations", "<?xml version='1.0'?><!DOCTYPE html><![if !mso]>a<![endif]>", "a"),
    HTML("attributes and data URIs",
         "<img src=\"data:image/png;base64,AAAA/bbbb\" alt = 'a > b'><a href=x/y title=\"'\">c</a>",
         "c"),
    HTML("hidden text",
         "a <div style='color:red; DISPLAY : none !important'><div>b</div>c</div>d "
         "<span hidden>e</span><i style=opacity:0>f</i><template>g</template>",
         "a d"),
    HTML("a preheader",
         "<div style='max-height:0px;overflow:hidden'>a</div><p style='font-size:1px'>b</p>c", "c"),
    HTML("text that only seems hidden",
         "<p style='opacity:0.9;font-size:0.8em;line-height:0;overflow:hidden'>a "
         "<b style='height:0'>b</b>",
         "a b"),
    HTML("hiding that a child undoes",
         "<td style='font-size:0'>a<b style='font-size:12px'>b</b> <i style='font:9pt x'>c</i></td>"
         "<p style='visibility:hidden'>d<b style='visibility:visible'>e",
         "b c e"),
    HTML("hidden elements that are never closed",
         "<p hidden>a<p>b<table><tr><td><span hidden>c<td>d</table><img hidden>e<li hidden>f<li>g",
         "b d e g"),
    HTML("text hidden by a class",
         "<style><!-- /* } */ .Pre, p.b { color: red; DISPLAY: none !important } --></style>"
         "<div class='x Pre'>a</div><p class=b>b</p><i class=b>c</i> <b class=pre2>d",
         "c d"),
    HTML("class rules that do not apply",
         "<style>@import 'x'; @media (max-width: 6px) { .a {display:none} .b {display:none} }"
         "div .c, .d:hover, .e .f {display:none} .g, .h {display:none} .g {display:block}</style>"
         "<style media=print>.i {display:none}</style><p class='a b c d e f g i'>a"
         "<p class=h style='display:block'>b<p class=h>c",
         "a b"),
    HTML("a size that a class or a font tag restores",
         "<style>.t{font-size:14px}</style><td style='font-size:0'>a<p class=t>b<p><font size=2>c",
         "b c"),
    HTML("source lines and real lines", "a\n&gt; b<br>\n&gt; c<pre>d\n&gt; e</pre>",
         "a > b\n> c\nd\n> e"),
    HTML("CJK wrapped in the source", "今天的天\n  气很好", "今天的天气很好"),
    FORM("HTML in GBK",
         "Content-Type: text/html; charset=gbk\n\n<meta charset=utf-8><p>天<b>气</b>", "天气",
         .stored_as = "GBK"),
    FORM("a charset that only the HTML declares",
         "Content-Type: text/html\r\n\r\n<meta name=a><META http-equiv=Content-Type\n"
         "content=\"text/html; CHARSET=gb2312\">天气",
         "天气", .stored_as = "GBK"),
    FORM("the short form of that",
         "Content-Type: text/html; charset=us-ascii\r\n\r\n<meta charset = 'koi8-r'/>мир", "мир",
         .stored_as = "KOI8-R"),
    HTML("Word's claim to be UTF-16", "<meta content='text/html; charset=unicode'>café", "café"),
};

int main(void)
{
    return run_forms(forms, G_N_ELEMENTS(forms));
}
