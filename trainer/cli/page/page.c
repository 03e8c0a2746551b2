#include "trainer/cli/page/page.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "model/score/spellings.h"
#include "trainer/base/safe_text.h"
#include "trainer/cli/page/charts.h"
#include "trainer/cli/page/markup.h"

enum {
    TOP_WORDS = 12,
    LONG_LIST = 30, /* rows beyond which a list scrolls by itself */
};

static void write_head(GString *page, const struct exam *exam)
{
    g_string_append_printf(
        page,
        "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
        "<meta name='viewport' content='width=device-width,initial-scale=1'>\n"
        "<meta http-equiv='Content-Security-Policy' "
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        "<title>Mailvane evaluation</title>\n<style>\n%s</style>\n</head>\n<body>\n",
        page_style);
    html_printf(page,
                "<h1>Mailvane evaluation</h1>\n"
                "<p>Model %s &#183; method %s &#183; %zu messages &#183; %zu categories</p>\n",
                model_id(exam->model), method_name(exam->settings->method),
                exam->evaluation->messages, model_category_count(exam->model));
}

static void write_share(GString *page, const char *name, double share, const char *meaning)
{
    html_printf(page, "<div><dt>%s</dt><dd><b>%.1f%%</b>%s</dd></div>\n", name, 100 * share,
                meaning);
}

static void write_figures(GString *page, const struct evaluation *evaluation)
{
    html_printf(page, "<dl class='figures'>\n");
    write_share(page, "Accuracy", evaluation->accuracy, "of all mail, by its best category");
    write_share(page, "Macro F1", evaluation->macro_f1, "every category counting alike");
    write_share(page, "Coverage", evaluation->coverage, "is tagged; the rest is " UNSURE_NAME);
    if (evaluation->tagged > 0)
        write_share(page, "Precision", evaluation->precision, "of the tags are right");
    html_printf(page,
                "<div><dt>Calibration error</dt><dd><b>%.3f</b>between confidence and accuracy"
                "</dd></div>\n</dl>\n",
                evaluation->calibration_error);
}

static void open_section(GString *page, const char *title, const char *explanation)
{
    html_printf(page, "<section>\n<h2>%s</h2>\n<p>%s</p>\n", title, explanation);
}

static void open_list(GString *page, size_t rows)
{
    html_printf(page, "<div class='wide%s'><table class='list'>\n",
                rows > LONG_LIST ? " long" : "");
}

static void write_comparison(GString *page, const struct comparison *comparison)
{
    g_autofree char *conclusion = comparison_conclusion(comparison);
    g_autofree char *text = g_strdup_printf(
        "The other model's accuracy is %.1f%%. Messages that only this one gets right: %zu; only "
        "the other: %zu. %s",
        100 * comparison->other->accuracy, comparison->only_ours, comparison->only_other,
        conclusion);

    open_section(page, "Against the other model", text);
    html_printf(page, "</section>\n");
}

static void write_charts(GString *page, const struct evaluation *evaluation)
{
    html_printf(page, "<div class='pair'>\n");
    open_section(page, "Precision against coverage",
                 "Asking for more confidence tags less mail, more precisely. The dot is where the "
                 "present settings stand.");
    chart_precision_against_coverage(page, evaluation);
    html_printf(page, "</section>\n");
    open_section(page, "Calibration",
                 "On the dashed line, confidence means what it says; below it, the model is too "
                 "sure. A larger circle holds more mail.");
    chart_calibration(page, evaluation);
    html_printf(page, "</section>\n</div>\n");
    open_section(page, "Confusion",
                 "Each row is where mail is filed, and each column is the model's best category "
                 "for it. Colour follows the share of the row.");
    chart_confusion(page, evaluation);
    html_printf(page, "</section>\n");
}

static void write_bar(GString *page, double share, bool defined)
{
    if (defined)
        html_printf(page, "<td class='number bar' style='--share:%.0f%%'>%.1f%%</td>", 100 * share,
                    100 * share);
    else
        html_printf(page, "<td class='number'>&#8211;</td>");
}

/* `words` is NULL for a category that the model lacks. */
static void write_category(GString *page, const struct category_score *score,
                           const struct scored_word *words)
{
    html_printf(page, "<tr><td class='name'>%s</td><td class='number'>%zu</td>", score->name,
                score->messages);
    write_bar(page, score->precision, score->predicted > 0);
    write_bar(page, score->recall, score->messages > 0);
    write_bar(page, score->f1, score->messages > 0);
    html_printf(page, "<td class='text words'>");
    if (words == NULL)
        html_printf(page, "<i>Not in the model, so its mail counts as errors.</i>");
    for (int i = 0; words != NULL && i < TOP_WORDS && words[i].spelling != NULL; i++) {
        g_autofree char *word = safe_text(words[i].spelling);

        html_printf(page, "%s<bdi>%s</bdi>", i > 0 ? ", " : "", word);
    }
    html_printf(page, "</td></tr>\n");
}

static bool write_categories(GString *page, const struct exam *exam, struct failure *failure)
{
    const struct category_score *first = evaluation_category(exam->evaluation, 0);
    struct spellings *lexicon = spellings_open(exam->model, failure);
    g_autofree struct scored_word *words = NULL;
    g_autoptr(GPtrArray) scores = NULL;

    if (lexicon == NULL)
        return false;
    words = g_new(struct scored_word, model_category_count(exam->model) * TOP_WORDS);
    spellings_top_words(lexicon, exam->settings->method, TOP_WORDS, words);
    scores = evaluation_weakest_first(exam->evaluation);

    open_section(page, "Categories", "The weakest first, with the words that speak most for each.");
    open_list(page, scores->len);
    html_printf(page, "<tr><th>Category</th>"
                      "<th class='number'>Messages</th><th class='number'>Precision</th>"
                      "<th class='number'>Recall</th><th class='number'>F1</th>"
                      "<th>Top words</th></tr>\n");
    for (size_t i = 0; i < scores->len; i++) {
        const struct category_score *score = scores->pdata[i];

        write_category(page, score, score->known ? words + (score - first) * TOP_WORDS : NULL);
    }
    html_printf(page, "</table></div>\n</section>\n");
    spellings_free(&lexicon);
    return true;
}

static void write_suspects(GString *page, const struct exam *exam)
{
    open_section(page, "Most likely misfiled",
                 "The model is surest that these belong elsewhere. Where it is right, move them "
                 "before the next training.");
    if (exam->suspect_count == 0) {
        html_printf(page, "<i>None.</i>\n</section>\n");
        return;
    }
    open_list(page, exam->suspect_count);
    html_printf(page, "<tr><th>Message</th><th>Filed under</th><th>Looks like</th>"
                      "<th class='number'>Confidence</th></tr>\n");
    for (size_t i = 0; i < exam->suspect_count; i++) {
        const struct suspect *suspect = &exam->suspects[i];
        g_autofree char *subject = safe_text(suspect->subject);
        g_autofree char *source = safe_text(suspect->source);

        html_printf(page,
                    "<tr><td class='text'><bdi>%s</bdi><small>%s</small></td>"
                    "<td class='text'>%s</td><td class='name'>%s</td>"
                    "<td class='number'>%.1f%%</td></tr>\n",
                    subject[0] != '\0' ? subject : "(no subject)", source,
                    evaluation_category(exam->evaluation, suspect->outcome.truth)->name,
                    evaluation_category(exam->evaluation, suspect->outcome.best)->name,
                    100 * suspect->outcome.confidence);
    }
    html_printf(page, "</table></div>\n</section>\n");
}

static bool save(const char *path, const GString *page, struct failure *failure)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    FILE *file = fd >= 0 ? fdopen(fd, "w") : NULL;
    bool written;

    if (file == NULL)
        return fail(failure, EX_CANTCREAT, "cannot create %s: %s", path, strerror(errno));
    written = fwrite(page->str, 1, page->len, file) == page->len;
    return (fclose(file) == 0 && written) ||
           fail(failure, EX_IOERR, "cannot write %s: %s", path, strerror(errno));
}

bool page_write(const char *path, const struct exam *exam, const struct comparison *comparison,
                struct failure *failure)
{
    g_autoptr(GString) page = g_string_new(NULL);

    write_head(page, exam);
    html_printf(page, "<main>\n");
    write_figures(page, exam->evaluation);
    if (comparison != NULL)
        write_comparison(page, comparison);
    write_charts(page, exam->evaluation);
    if (!write_categories(page, exam, failure))
        return false;
    write_suspects(page, exam);
    html_printf(page, "</main>\n</body>\n</html>\n");
    return save(path, page, failure);
}
