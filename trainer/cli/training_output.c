#include "trainer/cli/training_output.h"

#include <unistd.h>

#include "trainer/base/safe_text.h"
#include "trainer/cli/command.h"
#include "trainer/cli/evaluation_output.h"
#include "trainer/cli/tally_output.h"
#include "trainer/retrain/gate.h"

void training_print_waiting(const char *model)
{
    command_warn("waiting for another trainer in %s", model);
}

static void print_progress(const char *stage)
{
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r\033[K%s", stage);
}

static void print_warning(const char *text)
{
    command_warn("warning: %s", text);
}

static void print_example(const char *source)
{
    fputs("  For one: ", stdout);
    command_print_text(source);
    putchar('\n');
}

static void print_too_small(const GArray *categories)
{
    bool any = false;

    for (size_t i = 0; i < categories->len; i++) {
        const struct category_size *size = &g_array_index(categories, struct category_size, i);

        if (size->messages >= ENOUGH_MESSAGES)
            continue;
        if (!any)
            printf("Too small to learn well, with under %d messages:", ENOUGH_MESSAGES);
        fputs(any ? ", " : " ", stdout);
        command_print_text(size->name);
        any = true;
    }
    if (any)
        putchar('\n');
}

static void print_corpus(const struct training_report *report)
{
    const struct corpus_notes *notes = &report->notes;

    printf("\nLearning from %zu messages in %u categories.\n", report->summary->messages,
           report->summary->categories->len);
    if (notes->corrections > 0)
        printf("Corrections, which count more: %zu\n", notes->corrections);
    if (notes->unchecked > 0)
        printf("Filed by Mailvane and unread, which count little: %zu\n", notes->unchecked);
    if (notes->shared > 0) {
        printf("Filed under several categories, which share their weight: %zu\n", notes->shared);
        print_example(notes->shared_source);
    }
    if (notes->undecodable > 0) {
        printf("With bytes that would not decode: %zu. If your mail declares no charset and is not "
               "%s, set text.charset.\n",
               notes->undecodable, report->corpus->text.charset);
        print_example(notes->undecodable_source);
    }
    print_too_small(report->summary->categories);
}

static void print_read(const struct training_report *report)
{
    tally_print(report->tally, stdout);
    if (report->summary != NULL)
        print_corpus(report);
    fflush(stdout);
}

static void warn_of_inbox(const struct training_report *report)
{
    if (report->fitted.inbox_looks_unsorted)
        print_warning(
            "the inbox looks unsorted rather than left: it is the newest mail, or much like "
            "the folders, so little mail will be tagged. If nobody has sorted it yet, set "
            "`training.inbox: unsorted`");
}

static void print_unsorted(const struct unsorted_report *unsorted)
{
    if (unsorted->use == UNSORTED_ABSENT)
        return;
    if (unsorted->use == UNSORTED_TOO_LITTLE) {
        puts("\nUnsorted mail was not used: there is too little of it beside the sorted mail.");
        return;
    }
    if (unsorted->use == UNSORTED_NO_HELP)
        puts("\nUnsorted mail was not used, as it did not clearly help.");
    else
        printf("\nUnsorted mail was used %s: %zu messages, of which %zu fit no category.\n",
               unsorted->use == UNSORTED_FULLY ? "in full" : "lightly, as its help is uncertain",
               unsorted->messages, unsorted->foreign);
    printf("In trials on %zu sorted messages, %zu were right without it and %zu with it.\n",
           unsorted->judged, unsorted->right_without, unsorted->right_with);
}

static void print_estimate(const struct training_report *report)
{
    warn_of_inbox(report);
    print_unsorted(&report->fitted.unsorted);
    if (report->summary->held_out == 0) {
        printf("\nThere is too little mail%s to hold any out, so the model's quality is unknown.\n",
               report->notes.unchecked > 0 ? " that someone has filed or read" : "");
        return;
    }
    puts("\nOn held-out mail, which chose the vocabulary and settings but was not fitted:");
    evaluation_print_summary(report->evaluation, stdout);
    printf("\nMeasured on this many messages, accuracy is known to about %.1f points.\n",
           100 * gate_uncertainty(report->summary));
    if (report->notes.parted > 0)
        printf("It may be too good: %zu of them are from threads that were too long to hold out "
               "whole.\n",
               report->notes.parted);
}

void coverage_print(const struct coverage *coverage)
{
    printf("At %g%% precision: ", 100 * coverage->precision);
    if (!coverage->reached)
        puts("no mail is tagged, as held-out mail did not reach it");
    else
        printf("%.1f%% of mail is tagged, from confidence %.2f up\n",
               100 * coverage->point.coverage, coverage->point.min_confidence);
}

static void warn_of_result(const char *model, enum retrain_result result,
                           const struct failure *failure)
{
    if (result == RETRAIN_PINNED)
        command_warn("%s is pinned by a rollback, so nothing was trained; "
                     "`mailvane rollback --unpin` ends that",
                     model);
    else if (result == RETRAIN_WITHDRAWN)
        command_warn("%s has no live version now, so its mail passes untagged: %s", model,
                     failure->text);
}

static void print_result(const char *model, enum retrain_result result,
                         const struct training_report *report, const struct failure *failure)
{
    warn_of_result(model, result, failure);
    if (result != RETRAIN_PUBLISHED && result != RETRAIN_IDENTICAL)
        return;
    if (report->at_precision.precision > 0)
        coverage_print(&report->at_precision);
    printf("\n%s version %u (model %s) in ",
           result == RETRAIN_PUBLISHED ? "Published" : "Identical to the live", report->version,
           report->summary->id);
    command_print_text(model);
    putchar('\n');
}

static void set_text(json_t *object, const char *key, const char *text)
{
    g_autofree char *valid = safe_text(text);

    json_object_set_new(object, key, json_string(valid));
}

static void print_json(const char *model, enum retrain_result result,
                       const struct training_report *report, const struct failure *failure)
{
    static const char *const reasons[] = {
        [RETRAIN_IDENTICAL] = "identical",
        [RETRAIN_WITHDRAWN] = "withdrawn",
        [RETRAIN_PINNED] = "pinned",
        [RETRAIN_UNCHANGED] = "unchanged",
    };
    bool published = result == RETRAIN_PUBLISHED;
    bool live = published || result == RETRAIN_IDENTICAL;
    json_t *object = json_object();

    warn_of_result(model, result, failure);
    set_text(object, "model", model);
    if (report != NULL) {
        json_object_update_new(object, report_json(report, published));
        /* This names files, so it is not stored for the eyes of all who may read the model. */
        json_object_set_new(object, "read", tally_json(report->tally));
        if (live)
            json_object_set_new(object, "version", json_integer(report->version));
        if (live && report->at_precision.precision > 0)
            json_object_set_new(object, "at_precision", coverage_json(&report->at_precision));
    }
    json_object_set_new(object, "published", json_boolean(published));
    if (!published)
        set_text(object, "reason", result == RETRAIN_FAILED ? failure->text : reasons[result]);
    command_print_json(object);
}

static void print_nothing(const struct training_report *report G_GNUC_UNUSED)
{
}

const struct retrain_observer training_as_text = {
    training_print_waiting, print_progress, print_warning, print_read, print_estimate, print_result,
};

const struct retrain_observer training_as_json = {
    training_print_waiting, print_progress, print_warning, print_nothing, warn_of_inbox, print_json,
};
