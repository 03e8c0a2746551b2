/*
 * Groups messages into threads: by Message-ID and References, or else by a Subject less its "Re:".
 * The groups do not depend on the order in which messages are added.
 */
#ifndef TRAINER_CORPUS_THREADS_H
#define TRAINER_CORPUS_THREADS_H

#include "model/score/terms.h"

struct threads;

struct threads *threads_new(void);

/* `digest` stands for the words; copies of a message share a thread. Returns its number. */
uint32_t threads_add(struct threads *threads, struct context_span context, uint64_t digest);

/* Call once, after the last message. */
void threads_join(struct threads *threads);

/* The least digest in the message's thread. */
uint64_t threads_name(struct threads *threads, uint32_t message);
void threads_free(struct threads **threads);

#endif
