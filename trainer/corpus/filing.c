#include "trainer/corpus/filing.h"

#include <string.h>

int filing_compare(const void *left, const void *right)
{
    const struct filing *a = left;
    const struct filing *b = right;

    if (a->digest != b->digest)
        return a->digest < b->digest ? -1 : 1;
    if (a->example.category != b->example.category)
        return a->example.category < b->example.category ? -1 : 1;
    return strcmp(a->example.source, b->example.source);
}

size_t filing_copies(const GArray *filings, size_t first)
{
    size_t end = first + 1;

    while (end < filings->len &&
           filing_at(filings, end)->digest == filing_at(filings, first)->digest)
        end++;
    return end - first;
}
