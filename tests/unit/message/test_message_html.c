/* HTML parts. */
#include "tests/unit/message/forms.h"

#define HTML(title, source, clean) FORM(title, "Content-Type: text/html\n\n" source, clean)

static const struct form forms[] = {
    HTML("named entities", "caf&eacute; &lt;a&gt; b&nbsp;c &Omega;&amp;amp;",
         "café <a> b c Ω&amp;"),
    HTML("entities without a semicolon", "a&nbspb caf&eacute &copy2024 &amp", "a b café ©2024 &"),
    HTML("numbered entities", "&#233;t&#xE9; &#26085;&#X672c &#156;uf &#99999999999999999999;",
         "été 日本 œuf \ufffd"),
    HTML("what is no entity or tag", "AT&T &nosuch; &#; a < b <3 <",
         "AT&T &nosuch; &#; a < b <3 <"),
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
    HTML("source lines and real lines", "a\n&gt; b<br>\n&gt; c<pre>d\n&gt; e</pre>",
         "a > b\n> c\nd\n> e"),
    HTML("CJK wrapped in the source", "今天的天\n  气很好", "今天的天气很好"),
    FORM("HTML in GBK",
         "Content-Type: text/html; charset=gbk\n\n<meta charset=utf-8><p>天<b>气</b>", "天气",
         .stored_as = "GBK"),
};

int main(void)
{
    return run_forms(forms, G_N_ELEMENTS(forms));
}
