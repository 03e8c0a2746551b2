#include "trainer/fit/memory.h"

#include <glib.h>
#include <sys/mman.h>

/* The mapping's size is kept in front of the array. */
enum {
    CACHE_LINE = 64
};

void *large_new(size_t count, size_t item_size)
{
    size_t size = CACHE_LINE + count * item_size;
    size_t *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (start == MAP_FAILED)
        g_error("out of memory: failed to allocate %zu bytes", size);
    (void)madvise(start, size, MADV_HUGEPAGE);
    *start = size;
    return (char *)start + CACHE_LINE;
}

void large_free(const void *array)
{
    if (array == NULL)
        return;
    size_t *start = (size_t *)((char *)array - CACHE_LINE);

    munmap(start, *start);
}
