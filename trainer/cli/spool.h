/*
 * An input that can be read twice in bounded memory. What does not fit goes to a temporary file
 * that has no name. If that file cannot be written, the second reading still gives every byte.
 */
#ifndef TRAINER_CLI_SPOOL_H
#define TRAINER_CLI_SPOOL_H

#include <sys/types.h>

#include "model/base/failure.h"

enum {
    SPOOL_MEMORY = 1024 * 1024,
    SPOOL_STEP = SPOOL_MEMORY / 16,
};

/* The input so far is the file's first `filed` bytes, then the buffer's first `held`. */
struct spool {
    int input;
    bool ended;
    int error; /* errno, once bytes of the input have been lost */
    int file;  /* -1 until it is needed */
    off_t filed;
    size_t held;
    off_t replayed;
    char buffer[SPOOL_MEMORY];
};

void spool_init(struct spool *spool, int input);

/*
 * The first reading. It gives SPOOL_STEP bytes unless the input ends, and so a length of 0 at the
 * end. The bytes last until the next call.
 */
bool spool_take(struct spool *spool, const char **bytes_r, size_t *length_r,
                struct failure *failure);

/* The second reading: all that was taken, then the rest of the input. Returns 0 at the end. */
size_t spool_replay(struct spool *spool, char *bytes_r, size_t size);

void spool_close(struct spool *spool);

#endif
