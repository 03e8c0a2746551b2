/* Words as strings, for tests to compare. */
#ifndef TESTS_UNIT_WORDS_SPELLING_H
#define TESTS_UNIT_WORDS_SPELLING_H

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>

#include "model/words/words.h"

#include <cmocka.h>

/* These last until the next call. */
const struct words *cut_fields(const char *subject, const char *headers, const char *body);
const struct words *cut_body(const char *body);

/*
 * The words with spaces between them, or '+' before one that is joined. "[zone]" marks each change
 * from ZONE_BODY on. For the caller to g_free().
 */
char *spell(const struct words *words);

void assert_words(const char *body, const char *expected);

/* A group teardown. */
int free_segmenter(void **state);

#endif
