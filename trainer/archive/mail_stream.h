/*
 * Does a job for every message on all cores, and collects the results in input order. Memory is
 * bounded, and no thread starts until there is enough mail to share.
 */
#ifndef TRAINER_ARCHIVE_MAIL_STREAM_H
#define TRAINER_ARCHIVE_MAIL_STREAM_H

#include <glib.h>

#include "trainer/archive/mail.h"

struct mail_job {
    /* Working memory for one thread; NULL means out of memory. Both run on the caller's thread. */
    void *(*scratch_new)(void *context);
    void (*scratch_free)(void *scratch);

    /*
     * Runs on any thread, and appends any bytes to `result`, leaving alone what is there already.
     * False means out of memory.
     */
    bool (*work)(void *context, void *scratch, const struct mail *mail, GString *result);

    /* Runs on the caller's thread, in input order. `result` is aligned for any type. */
    bool (*collect)(void *context, const struct mail *mail, const void *result, size_t length,
                    struct failure *failure);
};

struct mail_stream;

/* The job must outlast the stream. */
struct mail_stream *mail_stream_new(const struct mail_job *job, void *context);

/* A mail_sink. It copies the mail, and may collect earlier messages. */
bool mail_stream_push(void *stream, const struct mail *mail, struct failure *failure);

/* Collects everything that was pushed. After a failed push it collects nothing more. */
bool mail_stream_flush(struct mail_stream *stream, struct failure *failure);

/* Stops the threads, and drops whatever was not collected. */
void mail_stream_free(struct mail_stream **stream);

/* Copies all that `mail` points to into `store`, which is aligned for a pointer. */
void mail_copy(const struct mail *mail, void *store, struct mail *copy_r);
size_t mail_copy_size(const struct mail *mail);

#endif
