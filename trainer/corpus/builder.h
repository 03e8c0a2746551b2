/* Labelled mail in, a corpus out. The result does not depend on the order of the mail. */
#ifndef TRAINER_CORPUS_BUILDER_H
#define TRAINER_CORPUS_BUILDER_H

#include "config/training_settings.h"
#include "trainer/archive/mail.h"
#include "trainer/archive/tally.h"
#include "trainer/corpus/corpus.h"

/* Counts of messages that the operator should hear about. */
struct corpus_notes {
    size_t corrections;     /* including mail that was moved back to the inbox */
    size_t near_duplicates; /* left out */
    size_t unchecked;       /* filed by us, and unread */
    size_t shared;          /* filed under several categories */
    size_t parted;          /* held out, though the rest of the thread is not */
    size_t undecodable;
    const char *shared_source; /* one of each; these belong to the corpus */
    const char *undecodable_source;
    bool too_little; /* there is no corpus, for want of two classes */
};

struct corpus_builder;

/* Mail is expected in the tally as read, and is moved to skipped if it is not learnt from. */
struct corpus_builder *corpus_builder_new(const struct text_settings *text,
                                          const struct training_settings *settings,
                                          struct tally *tally);

/* Seconds since 1970, or 0. It is here, not in archive/, so that `classify` need not load GMime. */
int64_t corpus_mail_date(const struct mail *mail);

/* Counts ages from an earlier time than the present, unless it is 0. Call it before adding mail. */
void corpus_builder_set_time(struct corpus_builder *builder, int64_t now);

/* A mail_sink. */
bool corpus_builder_add(void *builder, const struct mail *mail, struct failure *failure);

/* Returns NULL unless two classes have mail to learn from. Only freeing may follow. */
struct corpus *corpus_builder_finish(struct corpus_builder *builder, struct corpus_notes *notes_r,
                                     struct failure *failure);
/* In its place, for a corpus that needs only its unsorted mail. Returns NULL if it has none. */
struct corpus *corpus_builder_finish_unsorted(struct corpus_builder *builder,
                                              struct failure *failure);
void corpus_builder_free(struct corpus_builder **builder);

#endif
