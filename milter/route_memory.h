/*
 * What the milter remembers of the mail that it has routed: hashes, each with a value. It is a
 * ring, so the oldest gives way to the newest. Callers touch only memory, and a thread of its own
 * mirrors the ring in a file.
 */
#ifndef MILTER_ROUTE_MEMORY_H
#define MILTER_ROUTE_MEMORY_H

#include "config/route_record.h"

/*
 * Reads the file, waiting a second at most, and from then on keeps it up to date. Only the first
 * call counts. A failure is logged, and costs no more than what a restart then forgets.
 */
void route_memory_keep_in(const char *path);

/* For any thread. The first value for a key stands. */
void route_memory_put(uint64_t key, uint64_t value);
bool route_memory_get(uint64_t key, uint64_t *value_r);

/* Waits, a second at most, for the file to catch up. */
void route_memory_flush(void);

#endif
