/* Builds a corpus from mail that a test describes. */
#ifndef TESTS_UNIT_CORPUS_SORTED_MAIL_H
#define TESTS_UNIT_CORPUS_SORTED_MAIL_H

#include "trainer/corpus/builder.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <jansson.h>

/* Strings may be NULL. The body doubles as the source, by which tests find the example. */
struct letter {
    const char *category;
    const char *body;
    const char *subject;
    const char *id;
    const char *references;
    const char *verdict;
    int age; /* in days; 0 for no date */
    bool unread;
    bool auto_filed;
    bool by_thread;
    enum mail_kind kind; /* only filed mail has a category */
    const char *text;    /* read in place of the body */
};

struct sorted_mail {
    struct training_settings settings;
    GArray *letters;
    GStringChunk *strings;
    int64_t now;

    /* Set by sorted_mail_build(). */
    struct corpus *corpus;
    struct corpus_notes notes;
    json_t *tally;
    struct failure failure;
};

int sorted_mail_setup(void **state);
int sorted_mail_teardown(void **state);
#define SORTED_MAIL_TEST(test) \
    cmocka_unit_test_setup_teardown(test, sorted_mail_setup, sorted_mail_teardown)

const char *text_of(struct sorted_mail *mail, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void add_letter(struct sorted_mail *mail, struct letter letter);
/*
 * Adds `count` letters like this one, with the bodies "BODY 0", "BODY 1" and so on. Their texts
 * are one word of letters, or they would be near-duplicates.
 */
void add_letters(struct sorted_mail *mail, int count, struct letter letter);

/* May be repeated. */
const struct corpus *sorted_mail_build(struct sorted_mail *mail);

/* NULL if there is none. */
const struct example *find_example(const struct sorted_mail *mail, const char *category,
                                   const char *body);
size_t count_held_out(const struct sorted_mail *mail, const char *category);
json_int_t count_skipped(const struct sorted_mail *mail, const char *category, const char *reason);

#endif
