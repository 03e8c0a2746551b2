#include "trainer/fit/bags.h"

#include "trainer/base/parallel.h"

enum {
    BLOCK_EXAMPLES = 256,
    ROUND_EXAMPLES = 256 * BLOCK_EXAMPLES,
};

struct counting {
    struct bags *bags;
    const struct corpus *corpus;
    const struct vocabulary *vocabulary;
    struct bag_counter *counters; /* by worker */
    const uint32_t *order;        /* of the examples */
    size_t round_start;           /* in that order */
};

/* Mail in any language is full of ASCII, so a modest share of another script decides. */
static uint8_t script_of(const struct words *words)
{
    size_t counts[WORD_MARK + 1] = {0};

    for (size_t i = 0; i < words->count; i++)
        counts[words->list[i].kind]++;
    uint8_t other = counts[WORD_SYLLABIC] >= counts[WORD_SPACED] ? WORD_SYLLABIC : WORD_SPACED;
    return 2 * counts[other] > counts[WORD_ASCII] ? other : WORD_ASCII;
}

/* Appends the bag's entries, where it is to find them later. */
static void count_bag(const struct counting *counting, struct bag_counter *counter,
                      const struct words *words, const struct example *example, struct bag *bag_r,
                      GArray *entries)
{
    if (!bag_count_words(counter, counting->vocabulary, words, bag_r) ||
        !bag_count_rest(counter, counting->vocabulary, words, bag_r) ||
        !bag_count_context(counter, counting->vocabulary, words, example->context, bag_r))
        g_error("out of memory");
    g_array_append_vals(entries, bag_r->entries, bag_size(bag_r));
}

static void count_block(void *context, size_t begin, size_t end, size_t worker)
{
    struct counting *counting = context;
    struct bag_counter *counter = &counting->counters[worker];
    const uint32_t *order = counting->order + counting->round_start;
    struct bags *bags = counting->bags;
    g_autoptr(GArray) buffer = g_array_new(FALSE, FALSE, sizeof(struct word));
    g_autoptr(GArray) entries = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), 1);

    for (size_t at = begin; at < end; at++) {
        size_t i = order[at];
        const struct example *example = &counting->corpus->examples[i];
        struct words words = corpus_words(counting->corpus, i, buffer);

        count_bag(counting, counter, &words, example, &bags->list[i], entries);
        bags->scripts[i] = script_of(&words);
        words.opening = example->opening;
        words = words_opening(words);
        if (example->held_out && words.count > 0)
            count_bag(counting, counter, &words, example, &bags->openings[i], entries);
    }
    uint32_t *block = g_memdup2(entries->data, MAX(entries->len, 1) * sizeof(uint32_t));
    bags->blocks[(counting->round_start + begin) / BLOCK_EXAMPLES] = block;
    for (size_t at = begin; at < end; at++) {
        struct bag *whole = &bags->list[order[at]];
        struct bag *opening = &bags->openings[order[at]];

        whole->entries = block;
        block += bag_size(whole);
        if (opening->entries != NULL)
            opening->entries = block;
        block += bag_size(opening);
    }
}

void bags_count(struct bags *bags_r, struct corpus *corpus, const struct vocabulary *vocabulary)
{
    size_t count = corpus->example_count;
    size_t workers = parallel_workers();
    g_autofree struct bag_counter *counters = g_new0(struct bag_counter, workers);
    g_autofree uint32_t *order = corpus_storage_order(corpus);
    struct counting counting = {bags_r, corpus, vocabulary, counters, order, 0};

    *bags_r = (struct bags){
        .list = g_new(struct bag, count),
        .openings = g_new0(struct bag, count),
        .scripts = g_new(uint8_t, count),
        .block_count = (count + BLOCK_EXAMPLES - 1) / BLOCK_EXAMPLES,
    };
    bags_r->blocks = g_new(uint32_t *, bags_r->block_count);
    for (; counting.round_start < count; counting.round_start += ROUND_EXAMPLES) {
        corpus_drop_words_before(corpus, order[counting.round_start]);
        parallel_for(MIN(count - counting.round_start, ROUND_EXAMPLES), BLOCK_EXAMPLES, count_block,
                     &counting);
    }
    corpus_drop_words(corpus);
    for (size_t i = 0; i < count; i++)
        bags_r->largest = MAX(bags_r->largest, bag_size(&bags_r->list[i]));
    for (size_t i = 0; i < workers; i++)
        bag_counter_release(&counters[i]);
}

void bags_release(struct bags *bags)
{
    for (size_t i = 0; i < bags->block_count; i++)
        g_free(bags->blocks[i]);
    g_free(bags->blocks);
    g_free(bags->openings);
    g_free(bags->scripts);
    g_free(bags->list);
}
