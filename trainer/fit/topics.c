#include "trainer/fit/topics.h"

#include <math.h>

#include "model/base/ranking.h"
#include "model/score/verdict.h"

enum {
    TELLING_WORDS = 8,
    CANDIDATE_LIMIT = 500, /* threads of a group that its examples are chosen from */
};

struct pile {
    const struct corpus *corpus;
    const struct topics_request *request;
    GPtrArray *messages; /* that the space is made of */
    struct semantic_space space;
    struct clusters clusters;
    const char **spellings; /* by word */
    float *word_means;      /* over all threads */
};

static struct pile_message *member(const struct pile *pile, size_t at)
{
    return pile->messages->pdata[pile->space.threads.members[at]];
}

static void build_space(struct pile *pile)
{
    g_autofree struct example *examples = g_new(struct example, pile->messages->len);

    for (size_t i = 0; i < pile->messages->len; i++)
        examples[i] = *((struct pile_message *)pile->messages->pdata[i])->example;
    semantic_space_build(&pile->space, pile->corpus, examples, pile->messages->len,
                         (struct space_settings){.rank = SPACE_RANK_LIMIT});
}

/* Who wrote all of a thread, or 0. */
static uint64_t sole_sender(const struct pile *pile, size_t row)
{
    const uint32_t *starts = pile->space.threads.starts;

    for (size_t at = starts[row] + 1; at < starts[row + 1]; at++) {
        if (member(pile, at)->sender != member(pile, at - 1)->sender)
            return 0;
    }
    return member(pile, starts[row])->sender;
}

/* Whether what is most like a thread's messages, in it or near it, is nearly all by their sender.
 */
static bool is_notice(const struct pile *pile, size_t row, const uint64_t *senders)
{
    const size_t least_alike = 5;
    const struct thread_words *threads = &pile->space.threads;
    const struct sparse *nearest = &pile->space.nearest;
    size_t alike = thread_size(threads, row) - 1;
    size_t near = alike + sparse_row_size(nearest, row);

    for (size_t at = nearest->starts[row]; at < nearest->starts[row + 1]; at++)
        alike += senders[nearest->cells[at].column] == senders[row];
    return senders[row] != 0 && alike >= least_alike && 4 * alike >= 3 * near;
}

/*
 * One who sends most of the pile, and mostly in words that differ, is a web form or a gateway.
 * Its key becomes 0. The vote is Boyer and Moore's.
 */
static void forget_gateway(const struct thread_words *threads, uint64_t *senders)
{
    size_t count = threads->values.rows;
    uint64_t leader = 0;
    size_t lead = 0;
    size_t sent = 0;
    size_t original = 0;

    for (size_t row = 0; row < count; row++) {
        leader = lead == 0 ? senders[row] : leader;
        lead = senders[row] == leader ? lead + 1 : lead - 1;
    }
    for (size_t row = 0; row < count; row++) {
        sent += senders[row] == leader;
        original += senders[row] == leader && threads->own_shares[row] >= 0.5F;
    }
    for (size_t row = 0; row < count && 2 * sent > count && 2 * original > sent; row++)
        senders[row] = senders[row] == leader ? 0 : senders[row];
}

/* Where nearly all mail seems to be notices, its senders are sources of mail and not authors. */
static void set_notices_aside(struct pile *pile, struct topics *topics)
{
    const struct thread_words *threads = &pile->space.threads;
    size_t count = threads->values.rows;
    g_autofree uint64_t *senders = g_new(uint64_t, count);
    g_autofree bool *aside = g_new(bool, count);
    size_t kept = 0;

    for (size_t row = 0; row < count; row++)
        senders[row] = sole_sender(pile, row);
    forget_gateway(threads, senders);
    for (size_t row = 0; row < count; row++) {
        aside[row] = is_notice(pile, row, senders);
        kept += !aside[row];
    }
    if (kept == count || 10 * kept < count)
        return;
    kept = 0;
    for (size_t i = 0; i < pile->messages->len; i++) {
        struct pile_message *message = pile->messages->pdata[i];

        if (!aside[threads->rows[i]])
            pile->messages->pdata[kept++] = message;
        else if (topics->notices++ == 0)
            topics->notice_source = message->example->source;
    }
    g_ptr_array_set_size(pile->messages, (gint)kept);
    semantic_space_release(&pile->space);
    build_space(pile);
}

static void add_values(const struct sparse *values, size_t row, float factor, float *sums)
{
    for (size_t at = values->starts[row]; at < values->starts[row + 1]; at++)
        sums[values->cells[at].column] += factor * values->cells[at].value;
}

static void list_words(struct pile *pile)
{
    const struct sparse *values = &pile->space.threads.values;
    const char *spelling = pile->space.threads.terms.spellings->str;

    pile->spellings = g_new(const char *, values->columns);
    pile->word_means = g_new0(float, values->columns);
    for (size_t word = 0; word < values->columns; word++, spelling += strlen(spelling) + 1)
        pile->spellings[word] = spelling;
    for (size_t row = 0; row < values->rows; row++)
        add_values(values, row, 1 / (float)values->rows, pile->word_means);
}

/* Those that add most to the divergence of the group's words from the pile's. */
static GStrv telling_words(const struct pile *pile, const uint64_t *rows, size_t count)
{
    const struct sparse *values = &pile->space.threads.values;
    g_autofree float *means = g_new0(float, values->columns + 1);
    g_autofree uint64_t *ranks = g_new(uint64_t, values->columns + 1);
    GStrv words = g_new0(char *, TELLING_WORDS + 1);
    size_t found = 0;

    for (size_t i = 0; i < count; i++)
        add_values(values, rank_item(rows[i]), 1 / (float)count, means);
    for (uint32_t word = 0; word < values->columns; word++) {
        /* The margin gives words to a group that is the whole pile. */
        if (means[word] > 0 && g_unichar_isalpha(g_utf8_get_char(pile->spellings[word])))
            ranks[found++] =
                rank_make(means[word] * (logf(means[word] / pile->word_means[word]) + 0.01F), word);
    }
    found = ranks_best(ranks, found, TELLING_WORDS);
    for (size_t i = 0; i < found; i++)
        words[i] = g_strdup(pile->spellings[rank_item(ranks[i])]);
    return words;
}

/* A thread's first message: replies make poor examples. */
static struct pile_message *opening(const struct pile *pile, size_t row)
{
    const uint32_t *starts = pile->space.threads.starts;
    struct pile_message *first = member(pile, starts[row]);

    for (size_t at = starts[row] + 1; at < starts[row + 1]; at++) {
        const struct example *a = member(pile, at)->example;
        const struct example *b = first->example;

        if (a->date != b->date ? a->date < b->date : strverscmp(a->source, b->source) < 0)
            first = member(pile, at);
    }
    return first;
}

static void judge_fit(const struct pile *pile, const uint64_t *rows, size_t count,
                      struct topic *topic)
{
    const double most_unsure = 0.75;
    size_t tags[CATEGORY_LIMIT] = {0};
    int commonest = 0;

    for (size_t i = 0; i < count; i++) {
        int tag = opening(pile, rank_item(rows[i]))->tag;

        if (tag == NO_CATEGORY)
            topic->unsure++;
        else if (++tags[tag] > tags[commonest])
            commonest = tag;
    }
    topic->unsure /= (double)count;
    if (topic->unsure <= most_unsure)
        topic->category = commonest;
}

/*
 * Greedy facility location: each is the thread that best stands for those that the earlier ones
 * stand for poorly. So the first is the most typical, and together they show the group's breadth.
 */
static void choose_examples(const struct pile *pile, const uint64_t *rows, size_t range,
                            GPtrArray *examples)
{
    const struct dense *all = &pile->space.points;
    size_t count = MIN(range, CANDIDATE_LIMIT);
    struct dense points = dense_new(count, all->columns);
    struct dense likeness = dense_new(count, count);
    float weights[CANDIDATE_LIMIT];
    float covered[CANDIDATE_LIMIT] = {0};
    bool taken[CANDIDATE_LIMIT] = {0};

    for (size_t i = 0; i < count; i++) {
        size_t row = rank_item(rows[i * range / count]);

        memcpy(dense_row(&points, i), dense_row(all, row), all->columns * sizeof(float));
        weights[i] = pile->request->has_model ? opening(pile, row)->doubt : 1;
    }
    dense_dot_rows(&points, 0, count, &points, likeness.cells);
    while (examples->len < MIN(pile->request->examples, count)) {
        uint64_t best = 0;

        for (uint32_t i = 0; i < count; i++) {
            float gain = 0;

            for (size_t j = 0; j < count; j++)
                gain += weights[j] * MAX(dense_row(&likeness, i)[j] - covered[j], 0);
            if (!taken[i])
                best = MAX(best, rank_make(weights[i] * gain, i));
        }
        for (size_t j = 0; j < count; j++)
            covered[j] = MAX(covered[j], dense_row(&likeness, rank_item(best))[j]);
        taken[rank_item(best)] = true;
        g_ptr_array_add(examples, opening(pile, rank_item(rows[rank_item(best) * range / count])));
    }
    dense_release(&points);
    dense_release(&likeness);
}

static int by_source(const void *left, const void *right)
{
    return strverscmp((*(struct pile_message *const *)left)->example->source,
                      (*(struct pile_message *const *)right)->example->source);
}

/* `rows` has room for a rank of every thread. */
static void add_group(const struct pile *pile, uint32_t cluster, uint64_t *rows, GArray *groups)
{
    const struct dense *points = &pile->space.points;
    struct dense centre = {1, points->columns, dense_row(&pile->clusters.centres, cluster)};
    size_t count = 0;

    for (uint32_t row = 0; row < points->rows; row++) {
        float closeness;

        if (pile->clusters.of[row] == cluster) {
            dense_dot_rows(points, row, row + 1, &centre, &closeness);
            rows[count++] = rank_make(closeness, row);
        }
    }
    if (count == 0)
        return;
    ranks_best(rows, count, count);

    struct topic topic = {telling_words(pile, rows, count), g_ptr_array_new(), g_ptr_array_new(),
                          .category = NO_CATEGORY};
    /* The outer half holds the strays, which are typical of nothing but may well teach. */
    size_t range = MIN(MAX(count / 2, pile->request->examples), count);

    if (pile->request->has_model) {
        judge_fit(pile, rows, count, &topic);
        range = count;
    }
    choose_examples(pile, rows, range, topic.examples);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *start = pile->space.threads.starts + rank_item(rows[i]);

        for (size_t at = start[0]; at < start[1]; at++)
            g_ptr_array_add(topic.messages, member(pile, at));
    }
    g_ptr_array_sort(topic.messages, by_source);
    g_array_append_val(groups, topic);
}

static int most_pressing_first(const void *left, const void *right)
{
    const struct topic *a = left;
    const struct topic *b = right;
    double excess = a->unsure * a->messages->len - b->unsure * b->messages->len;

    if ((a->category == NO_CATEGORY) != (b->category == NO_CATEGORY))
        return a->category == NO_CATEGORY ? -1 : 1;
    if (excess != 0)
        return excess > 0 ? -1 : 1;
    return (int)b->messages->len - (int)a->messages->len;
}

static void topic_release(void *data)
{
    struct topic *topic = data;

    g_strfreev(topic->words);
    g_ptr_array_unref(topic->messages);
    g_ptr_array_unref(topic->examples);
}

void topics_find(struct topics *topics_r, const struct corpus *corpus, const GPtrArray *messages,
                 const struct topics_request *request)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    struct pile pile = {corpus, request, .messages = kept};

    *topics_r = (struct topics){.groups = g_array_new(FALSE, FALSE, sizeof(struct topic))};
    g_array_set_clear_func(topics_r->groups, topic_release);
    g_ptr_array_extend(kept, (GPtrArray *)messages, NULL, NULL);
    request->progress("Finding what the words mean");
    build_space(&pile);
    request->progress("Setting notices aside");
    set_notices_aside(&pile, topics_r);
    request->progress("Finding groups");
    clusters_find(&pile.clusters, &pile.space, request->groups, request->least_groups);
    list_words(&pile);

    g_autofree uint64_t *rows = g_new(uint64_t, pile.space.points.rows);

    for (uint32_t cluster = 0; cluster < pile.clusters.centres.rows; cluster++)
        add_group(&pile, cluster, rows, topics_r->groups);
    for (size_t row = 0; row < pile.space.points.rows; row++) {
        if (pile.clusters.of[row] == NO_ROW)
            topics_r->wordless += thread_size(&pile.space.threads, row);
    }
    g_array_sort(topics_r->groups, most_pressing_first);
    g_free(pile.spellings);
    g_free(pile.word_means);
    clusters_release(&pile.clusters);
    semantic_space_release(&pile.space);
}

void topics_release(struct topics *topics)
{
    g_clear_pointer(&topics->groups, g_array_unref);
}
