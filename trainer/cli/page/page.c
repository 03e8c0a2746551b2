#include "trainer/cli/page/page.h"

#include "model/score/spellings.h"
#include "trainer/base/safe_text.h"
#include "trainer/cli/evaluation_output.h"
#include "trainer/cli/page/markup.h"

enum {
    TOP_WORDS = 12
};

static void write_figures(GString *page, const struct evaluation *evaluation)
{
    page_printf(page, "<dl class='figures'>\n");
    page_share(page, "Accuracy", evaluation->accuracy, "of filed mail, by its best category");
    page_share(page, "Macro F1", evaluation->macro_f1, "every category counting alike");
    page_share(page, "Coverage", evaluation->coverage, "is tagged; the rest is " UNSURE_NAME);
    if (evaluation->tagged > 0)
        page_share(page, "Precision", evaluation->precision, "of the tags are right");
    if (evaluation->inbox > 0) {
        page_share(page, "Filed right", evaluation->filed_right,
                   "of the folders' mail gets its own tag");
        page_share(page, "Filed away", evaluation->filed_away, "of the inbox's mail gets a tag");
    }
    page_printf(page,
                "<div><dt>Calibration error</dt><dd><b>%.3f</b>between confidence and accuracy"
                "</dd></div>\n</dl>\n",
                evaluation->calibration_error);
}

static void write_comparison(GString *page, const struct comparison *comparison)
{
    g_autofree char *conclusion = comparison_conclusion(comparison);
    g_autofree char *text = g_strdup_printf(
        "The other model's accuracy is %.1f%%. Messages that only this one gets right: %zu; only "
        "the other: %zu. %s",
        100 * comparison->other->accuracy, comparison->only_ours, comparison->only_other,
        conclusion);

    page_open_section(page, "Against the other model", text);
    page_printf(page, "</section>\n");
}

static void write_charts(GString *page, const struct evaluation *evaluation)
{
    page_printf(page, "<div class='pair'>\n");
    page_open_section(
        page, "Precision against coverage",
        "Asking for more confidence tags less mail, more precisely. The dot is where the "
        "present settings stand.");
    chart_precision_against_coverage(page, evaluation);
    page_printf(page, "</section>\n");
    page_open_section(
        page, "Calibration",
        "On the dashed line, confidence means what it says; below it, the model is too "
        "sure. A larger circle holds more mail.");
    chart_calibration(page, evaluation);
    page_printf(page, "</section>\n</div>\n");
    page_open_section(
        page, "Confusion",
        "Each row is where mail is filed, and each column is the model's best category "
        "for it. Colour follows the share of the row.");
    chart_confusion(page, evaluation);
    page_printf(page, "</section>\n");
}

/* `words` is NULL for a category that the model lacks, though earlier ones in a replay had it. */
static void write_category(GString *page, const struct category_score *score,
                           const struct scored_word *words)
{
    page_printf(page, "<tr><td class='name'>%s</td><td class='number'>%zu</td>", score->name,
                score->messages);
    page_bar(page, score->precision, score->predicted > 0);
    page_bar(page, score->recall, score->messages > 0);
    page_bar(page, score->f1, score->messages > 0);
    page_printf(page, "<td class='text words'>");
    if (!score->known)
        page_printf(page, "<i>Not in the model, so its mail counts as errors.</i>");
    for (int i = 0; words != NULL && i < TOP_WORDS && words[i].spelling != NULL; i++) {
        g_autofree char *word = safe_text(words[i].spelling);

        page_printf(page, "%s<bdi>%s</bdi>", i > 0 ? ", " : "", word);
    }
    page_printf(page, "</td></tr>\n");
}

static const struct scored_word *words_of(const struct evaluator *evaluator,
                                          const struct scored_word *words, int category)
{
    for (size_t i = 0; i < model_category_count(evaluator->model); i++) {
        if (evaluator->from_model[i] == category)
            return words + i * TOP_WORDS;
    }
    return NULL;
}

static bool write_categories(GString *page, const struct evaluator *evaluator,
                             struct failure *failure)
{
    const struct category_score *first = evaluation_category(evaluator->evaluation, 0);
    struct spellings *spellings = spellings_open(evaluator->model, failure);
    g_autofree struct scored_word *words = NULL;
    g_autoptr(GPtrArray) scores = NULL;

    if (spellings == NULL)
        return false;
    words = g_new(struct scored_word, model_category_count(evaluator->model) * TOP_WORDS);
    spellings_top_words(spellings, evaluator->settings->method, TOP_WORDS, words);
    scores = evaluation_weakest_first(evaluator->evaluation);

    page_open_section(page, "Categories",
                      "The weakest first, with the words that speak most for each.");
    page_open_list(page, scores->len);
    page_printf(page, "<tr><th>Category</th>"
                      "<th class='number'>Messages</th><th class='number'>Precision</th>"
                      "<th class='number'>Recall</th><th class='number'>F1</th>"
                      "<th>Top words</th></tr>\n");
    for (size_t i = 0; i < scores->len; i++) {
        const struct category_score *score = scores->pdata[i];

        write_category(page, score, words_of(evaluator, words, (int)(score - first)));
    }
    page_printf(page, "</table></div>\n</section>\n");
    spellings_free(&spellings);
    return true;
}

static void write_suspects(GString *page, const struct evaluator *evaluator)
{
    page_open_section(
        page, "Most likely misfiled",
        "The model is surest that these belong elsewhere. Where it is right, move them "
        "before the next training.");
    if (evaluator->suspect_count == 0) {
        page_printf(page, "<i>None.</i>\n</section>\n");
        return;
    }
    page_open_list(page, evaluator->suspect_count);
    page_printf(page, "<tr><th>Message</th><th>Filed under</th><th>Looks like</th>"
                      "<th class='number'>Confidence</th></tr>\n");
    for (size_t i = 0; i < evaluator->suspect_count; i++) {
        const struct suspect *suspect = &evaluator->suspects[i];
        g_autofree char *subject = safe_text(suspect->subject);
        g_autofree char *source = safe_text(suspect->source);

        page_printf(
            page,
            "<tr><td class='text'><bdi>%s</bdi><small>%s</small></td>"
            "<td class='text'>%s</td><td class='name'>%s</td>"
            "<td class='number'>%.1f%%</td></tr>\n",
            subject[0] != '\0' ? subject : "(no subject)", source,
            suspect->prediction.truth == NO_CATEGORY
                ? "(inbox)"
                : evaluation_category(evaluator->evaluation, suspect->prediction.truth)->name,
            evaluation_category(evaluator->evaluation, suspect->prediction.best)->name,
            100 * suspect->prediction.confidence);
    }
    page_printf(page, "</table></div>\n</section>\n");
}

bool evaluation_page_write(const char *path, const struct evaluator *evaluator, const char *note,
                           const struct comparison *comparison, struct failure *failure)
{
    g_autoptr(GString) page = page_new(evaluator->skips_unknown ? "replay" : "evaluation");

    page_printf(page,
                "<p>Model %s &#183; method %s &#183; %zu messages &#183; %zu categories</p>\n",
                model_id(evaluator->model), method_name(evaluator->settings->method),
                evaluator->evaluation->messages, model_category_count(evaluator->model));
    if (note[0] != '\0')
        page_printf(page, "<p class='note'>%s</p>\n", note);
    page_printf(page, "<main>\n");
    write_figures(page, evaluator->evaluation);
    if (comparison != NULL)
        write_comparison(page, comparison);
    write_charts(page, evaluator->evaluation);
    if (!write_categories(page, evaluator, failure))
        return false;
    write_suspects(page, evaluator);
    return page_save(path, page, failure);
}
