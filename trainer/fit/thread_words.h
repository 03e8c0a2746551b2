/*
 * A row of word values for each thread of a corpus, as the matter of the thread rather than its
 * trimmings: headers are left out, and signatures, footers and templates can count for little.
 */
#ifndef TRAINER_FIT_THREAD_WORDS_H
#define TRAINER_FIT_THREAD_WORDS_H

#include "trainer/fit/sparse.h"
#include "trainer/fit/vocabulary_builder.h"

/* Threads are in the order of their first examples, so the first few are a fair sample. */
struct thread_words {
    struct vocabulary_builder terms; /* words alone */
    struct sparse values;            /* each row has unit length, or is empty */
    float *own_shares;               /* by row: how much of its text other threads do not repeat */
    uint32_t *rows;                  /* by example */
    uint32_t *members;               /* examples: row r's are from starts[r] up to starts[r + 1] */
    uint32_t *starts;
};

static inline size_t thread_size(const struct thread_words *threads, size_t row)
{
    return threads->starts[row + 1] - threads->starts[row];
}

/* `examples` are one or more of the corpus's, sorted or not. */
void thread_words_count(struct thread_words *threads_r, const struct corpus *corpus,
                        const struct example *examples, size_t count, bool keeps_boilerplate);
void thread_words_release(struct thread_words *threads);

#endif
