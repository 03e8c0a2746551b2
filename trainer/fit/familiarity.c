/*
 * No foreign mail is at hand to fit the bars to. But across languages and sizes of archive, nine
 * tenths of it stay below the same score, once topicality is allowed for. So a young model, whose
 * own scores are low, is modest, and it grows bolder as they rise.
 */
#include "trainer/fit/familiarity.h"

#include <math.h>

#include "model/base/ranking.h"

enum {
    ENOUGH_TO_TELL = 20 /* messages */
};

static const float foreign_score = 0.15F;
/* With more categories, fewer topics are left, and foreign mail divides its votes. */
static const float many_categories = 7;
/*
 * With few rivals any mail scores high, so the bar is also at least this share of the typical
 * score, over the number of categories. That matters most to a script's only category.
 */
static const float lone_share = 0.7F;

/* The categories whose mail is mostly in one script. Only they compete for such mail. */
struct field {
    size_t categories;
    float left_alone; /* messages of the class "none" */
    float top;        /* the medians on held-out mail, or 0 */
    float topicality;
};

static size_t main_script(const struct group_sizes *sizes, size_t label)
{
    size_t best = 0;

    for (size_t script = 1; script < SCRIPTS; script++)
        best = sizes->of[label][script] > sizes->of[label][best] ? script : best;
    return best;
}

static float median(uint64_t *ranks, size_t count)
{
    if (count == 0)
        return 0;
    ranks_best(ranks, count, count);
    return (rank_score(ranks[count / 2]) + rank_score(ranks[(count - 1) / 2])) / 2;
}

static struct field survey_field(size_t script, const struct group_sizes *sizes,
                                 const struct dataset *held_out,
                                 const struct prediction *predictions)
{
    const struct corpus *corpus = held_out->corpus;
    g_autofree uint64_t *tops = g_new(uint64_t, dataset_size(held_out));
    g_autofree uint64_t *topicalities = g_new(uint64_t, dataset_size(held_out));
    struct field field = {.left_alone = sizes->of[corpus->category_count][script]};
    uint32_t count = 0;

    for (size_t category = 0; category < corpus->category_count; category++)
        field.categories +=
            sizes->of[category][script] >= 3 || main_script(sizes, category) == script;
    for (size_t i = 0; i < dataset_size(held_out); i++) {
        size_t truth = (size_t)predictions[i].truth;

        if (truth == corpus->category_count || main_script(sizes, truth) != script)
            continue;
        tops[count] = rank_make(predictions[i].evidence.top, count);
        topicalities[count] = rank_make(predictions[i].evidence.topicality, count);
        count++;
    }
    field.top = median(tops, count);
    field.topicality = median(topicalities, count);
    return field;
}

/* An inbox shows what foreign mail is like, and leaves the bar less to do. */
static float least_score(const struct field *field, size_t class_count)
{
    float crowding = (float)field->categories / many_categories;
    float score = foreign_score * (1 - 1 / (float)class_count) /
                  (1 + crowding * crowding * crowding / (1 + crowding));

    score = MAX(score, lone_share * field->top / (float)MAX(field->categories, 1));
    return score / (1 + field->left_alone / ENOUGH_TO_TELL);
}

void familiarity_set_bars(struct familiarity_bar *bars_r, const struct calibration *calibration,
                          const struct dataset *held_in, const struct dataset *held_out,
                          const struct prediction *predictions)
{
    const struct corpus *corpus = held_in->corpus;
    struct familiarity_bar bars[SCRIPTS];
    size_t messages[CLASS_LIMIT] = {0};
    size_t shared[CLASS_LIMIT] = {0};
    struct group_sizes sizes;

    dataset_group_sizes(held_in, &sizes);
    for (size_t script = 0; script < SCRIPTS; script++) {
        struct field field = survey_field(script, &sizes, held_out, predictions);

        bars[script] = (struct familiarity_bar){
            least_score(&field, corpus->class_count) / calibration->typical_top, field.topicality};
    }
    for (size_t i = 0; i < dataset_size(held_in); i++) {
        const struct example *example = dataset_example(held_in, i);

        messages[example->category]++;
        shared[example->category] += example->shared;
    }
    /* Mail that is filed in two places divides its score between them, however familiar it is. */
    for (size_t category = 0; category < corpus->category_count; category++) {
        bars_r[category] = bars[main_script(&sizes, category)];
        bars_r[category].least *= 1 - (float)shared[category] / (float)MAX(messages[category], 1);
    }
}

/* The chance that a message of the inbox ranks above a filed one, unless either kind is too few. */
static double separation(uint64_t *ranks, size_t count, const struct corpus *corpus,
                         double otherwise)
{
    double left = 0;
    double filed = 0;
    double above = 0;

    ranks_best(ranks, count, count);
    for (size_t i = 0; i < count; i++) {
        bool is_left = corpus->examples[rank_item(ranks[i])].category == corpus->category_count;

        left += is_left;
        filed += !is_left;
        above += is_left ? 0 : left;
    }
    return MIN(left, filed) >= ENOUGH_TO_TELL ? above / (left * filed) : otherwise;
}

bool inbox_looks_unsorted(const struct dataset *held_out, const struct prediction *predictions)
{
    const struct corpus *corpus = held_out->corpus;
    g_autofree uint64_t *ranks = g_new(uint64_t, corpus->example_count);
    size_t dated = 0;

    if (!corpus->has_inbox)
        return false;
    for (uint32_t i = 0; i < corpus->example_count; i++) {
        if (corpus->examples[i].date > 0 && !corpus->examples[i].guessed)
            ranks[dated++] = rank_make((float)corpus->examples[i].date, i);
    }
    if (separation(ranks, dated, corpus, 0) > 0.85)
        return true;
    for (size_t i = 0; i < dataset_size(held_out); i++)
        ranks[i] = rank_make(-predictions[i].evidence.probability, dataset_index(held_out, i));
    return separation(ranks, dataset_size(held_out), corpus, 1) < 0.7;
}
