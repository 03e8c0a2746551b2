/* Cuts mail into words on all cores, and packs it. For trainer/corpus/ alone. */
#ifndef TRAINER_CORPUS_INTAKE_H
#define TRAINER_CORPUS_INTAKE_H

#include "trainer/archive/mail_stream.h"
#include "trainer/corpus/builder.h"
#include "trainer/corpus/filing.h"
#include "trainer/corpus/threads.h"

struct corpus_builder {
    struct corpus *corpus; /* without categories or examples, until the end */
    struct selection selection;
    struct corpus_notes notes;
    struct mail_stream *stream;
    struct threads *threads;
    GArray *filings;
    GArray *unsorted;    /* of struct filing too */
    GPtrArray *names;    /* the categories, numbered as they were met */
    GHashTable *numbers; /* from each name to its number */
};

/* Its context is the builder. */
extern const struct mail_job intake_job;

#endif
