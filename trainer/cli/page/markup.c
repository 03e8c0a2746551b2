#include "trainer/cli/page/markup.h"

#include "trainer/cli/output_file.h"

enum {
    LONG_LIST = 30 /* rows beyond which a list scrolls by itself */
};

static const char style[] =
    ":root{color-scheme:light dark;--page:#f5f6f8;--card:#fff;--ink:#1c2430;--soft:#5d6878;"
    "--line:#e2e6ec;--right:32,102,190;--wrong:204,74,28}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#12161c;--card:#1b212a;--ink:#e6eaf0;"
    "--soft:#9aa6b6;--line:#2e3744;--right:66,135,220;--wrong:214,96,52}}\n"
    "*{box-sizing:border-box}\n"
    "body{margin:0 auto;padding:32px 20px;max-width:1200px;background:var(--page);"
    "color:var(--ink);font:15px/1.45 system-ui,sans-serif}\n"
    "h1{margin:0;font-size:26px}h2{margin:0;font-size:18px}\n"
    "p{margin:4px 0 14px;color:var(--soft)}\n"
    ".note{padding:2px 12px;border-left:3px solid rgb(var(--wrong));color:var(--ink)}\n"
    ".note,.lines{white-space:pre-line}summary{padding:6px "
    "0;cursor:pointer;overflow-wrap:anywhere}\n"
    "section,.figures div{min-width:0;padding:18px 20px;background:var(--card);"
    "border:1px solid var(--line);border-radius:10px}\n"
    "main,.figures,.pair{display:grid;gap:16px}\n"
    ".figures{margin:0;grid-template-columns:repeat(auto-fit,minmax(148px,1fr))}\n"
    ".figures dt{font-weight:600}.figures dd{margin:0;color:var(--soft);font-size:13px}\n"
    ".figures b{display:block;color:var(--ink);font-size:30px;font-weight:650}\n"
    ".pair{grid-template-columns:repeat(auto-fit,minmax(min(100%,400px),1fr))}\n"

    "svg{display:block;width:100%}svg text{fill:var(--soft);font-size:12px}\n"
    ".grid{stroke:var(--line)}.ideal{stroke:var(--soft);stroke-dasharray:4 4}\n"
    ".curve{fill:none;stroke:rgb(var(--right));stroke-width:2.2;stroke-linejoin:round}\n"
    ".now{fill:rgb(var(--wrong));stroke:var(--card);stroke-width:2}\n"
    ".bin{fill:rgba(var(--right),.7);stroke:rgb(var(--right))}\n"
    ".weeks{min-width:760px}.kept{fill:rgb(var(--right))}.corrected{fill:rgb(var(--wrong))}"
    ".unjudged{fill:var(--soft);opacity:.4}\n"

    "table{font-variant-numeric:tabular-nums}.wide{overflow:auto}\n"
    ".long{max-height:min(860px,90vh)}\n"
    ".list{width:100%;border-collapse:collapse;font-size:14px}\n"
    ".list th{position:sticky;top:0;background:var(--card);color:var(--soft);font-weight:600;"
    "white-space:nowrap;box-shadow:0 1px var(--line)}\n"
    ".list th,.list td{padding:7px 10px;text-align:left;vertical-align:top}\n"
    ".list td{border-top:1px solid var(--line)}\n"
    ".list .number{text-align:right;white-space:nowrap}\n"
    ".name{width:17em;min-width:17em;font-weight:600}.name,.text{overflow-wrap:anywhere}\n"
    ".text{min-width:16em}small,.words{color:var(--soft)}small{display:block;font-weight:400}\n"
    ".words{word-break:keep-all}.roomy{width:28em;min-width:12em}\n"
    ".bar{min-width:90px;background:linear-gradient(90deg,rgb(var(--right)) var(--share),"
    "var(--line) 0) 10px 28px/calc(100% - 20px) 3px no-repeat}\n"

    ".heat{margin:0 auto;border-spacing:2px;font-size:12px}.heat th{font-weight:500}\n"
    ".heat span{display:inline-block;max-inline-size:15em;overflow:hidden;white-space:nowrap;"
    "text-overflow:ellipsis;vertical-align:middle}\n"
    ".heat thead th{vertical-align:bottom}.heat thead span{writing-mode:vertical-rl}\n"
    ".heat tbody th{padding-right:8px;text-align:right}\n"
    ".heat td{min-width:28px;width:38px;height:28px;text-align:center;border-radius:3px;"
    "background:var(--page)}\n"
    ".heat .right{background:rgba(var(--right),var(--heat))}\n"
    ".heat .wrong{background:rgba(var(--wrong),var(--heat))}.heat .hot{color:#fff}\n"
    ".few{font-size:14px}.few td{width:104px;height:52px}\n"
    ".few thead span{writing-mode:initial;max-inline-size:7.5em}\n"
    "@media print{.long{max-height:none}*{print-color-adjust:exact}}\n";

void page_printf(GString *page, const char *format, ...)
{
    g_autofree char *escaped = NULL;
    va_list arguments;

    va_start(arguments, format);
    escaped = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(page, escaped);
}

static const struct output_format page_format = {
    .signature = "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
                 "<meta name='viewport' content='width=device-width,initial-scale=1'>\n"
                 "<meta http-equiv='Content-Security-Policy' "
                 "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<title>Mailvane ",
    .suffix = ".html",
};

GString *page_new(const char *subject)
{
    GString *page = g_string_new(page_format.signature);

    page_printf(page, "%s</title>\n", subject);
    g_string_append_printf(page, "<style>\n%s</style>\n</head>\n<body>\n", style);
    page_printf(page, "<h1>Mailvane %s</h1>\n", subject);
    return page;
}

void page_share(GString *page, const char *name, double share, const char *meaning)
{
    page_printf(page, "<div><dt>%s</dt><dd><b>%.1f%%</b>%s</dd></div>\n", name, 100 * share,
                meaning);
}

void page_open_section(GString *page, const char *title, const char *explanation)
{
    page_printf(page, "<section>\n<h2>%s</h2>\n<p>%s</p>\n", title, explanation);
}

void page_open_list(GString *page, size_t rows)
{
    page_printf(page, "<div class='wide%s'><table class='list'>\n",
                rows > LONG_LIST ? " long" : "");
}

void page_bar(GString *page, double share, bool defined)
{
    if (defined)
        page_printf(page, "<td class='number bar' style='--share:%.0f%%'>%.1f%%</td>", 100 * share,
                    100 * share);
    else
        page_printf(page, "<td class='number'>&#8211;</td>");
}

bool page_check_path(const char *path, struct failure *failure)
{
    return path == NULL || output_file_check(path, &page_format, failure);
}

bool page_save(const char *path, GString *page, struct failure *failure)
{
    page_printf(page, "</main>\n</body>\n</html>\n");
    return output_file_write(path, &page_format, page, failure);
}
