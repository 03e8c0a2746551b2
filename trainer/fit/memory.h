/* Large arrays that are read at random: on huge pages, and given back to the system when freed. */
#ifndef TRAINER_FIT_MEMORY_H
#define TRAINER_FIT_MEMORY_H

#include <stddef.h>

/* Zeroed, and aligned to a cache line. Like g_new(), it ends the program if memory runs out. */
void *large_new(size_t count, size_t item_size);
void large_free(const void *array);

#endif
