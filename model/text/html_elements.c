#include "model/text/html_elements.h"

#include <glib.h>
#include <stdlib.h>

enum element_flag {
    VOID = 1 << 0,
    OPAQUE = 1 << 1,
};

/* An element whose end tag may be left out is closed by the next of its rank or higher. */
enum element_rank {
    RANK_NONE,
    RANK_PARAGRAPH, /* closed by any block */
    RANK_ITEM,
    RANK_CELL,
    RANK_ROW,
};

struct element {
    char name[12];
    uint8_t gap; /* enum html_break */
    uint8_t flags;
    uint8_t rank;
    uint8_t look;
};

/* clang-format off */
#define BLOCK(tag) {.name = #tag, .gap = BREAK_PARAGRAPH}

/* In byte order. Any other element is inline, so that a word goes on through its tags. */
static const struct element known[] = {
    BLOCK(address),
    {.name = "area", .flags = VOID},
    BLOCK(article),
    BLOCK(aside),
    {.name = "base", .flags = VOID},
    BLOCK(blockquote),
    BLOCK(body),
    {.name = "br", .gap = BREAK_LINE, .flags = VOID},
    {.name = "button", .gap = BREAK_SPACE},
    BLOCK(caption),
    BLOCK(center),
    {.name = "col", .flags = VOID},
    {.name = "dd", .gap = BREAK_PARAGRAPH, .rank = RANK_ITEM},
    BLOCK(details),
    BLOCK(div),
    BLOCK(dl),
    {.name = "dt", .gap = BREAK_PARAGRAPH, .rank = RANK_ITEM},
    {.name = "embed", .flags = VOID},
    BLOCK(fieldset),
    BLOCK(figcaption),
    BLOCK(figure),
    BLOCK(footer),
    BLOCK(form),
    BLOCK(h1), BLOCK(h2), BLOCK(h3), BLOCK(h4), BLOCK(h5), BLOCK(h6),
    BLOCK(header),
    {.name = "hr", .gap = BREAK_PARAGRAPH, .flags = VOID},
    BLOCK(html),
    {.name = "iframe", .gap = BREAK_SPACE, .flags = OPAQUE},
    {.name = "img", .gap = BREAK_SPACE, .flags = VOID},
    {.name = "input", .gap = BREAK_SPACE, .flags = VOID},
    BLOCK(legend),
    {.name = "li", .gap = BREAK_PARAGRAPH, .rank = RANK_ITEM},
    {.name = "link", .flags = VOID},
    BLOCK(main),
    {.name = "meta", .flags = VOID},
    BLOCK(nav),
    BLOCK(ol),
    {.name = "option", .gap = BREAK_SPACE},
    {.name = "p", .gap = BREAK_PARAGRAPH, .rank = RANK_PARAGRAPH},
    {.name = "pre", .gap = BREAK_PARAGRAPH, .look = LOOK_PREFORMATTED},
    {.name = "script", .flags = OPAQUE},
    BLOCK(section),
    {.name = "select", .gap = BREAK_SPACE},
    {.name = "source", .flags = VOID},
    {.name = "style", .flags = OPAQUE},
    BLOCK(summary),
    BLOCK(table),
    {.name = "td", .gap = BREAK_PARAGRAPH, .rank = RANK_CELL},
    {.name = "template", .look = LOOK_GONE},
    {.name = "textarea", .gap = BREAK_SPACE},
    {.name = "th", .gap = BREAK_PARAGRAPH, .rank = RANK_CELL},
    {.name = "title", .flags = OPAQUE},
    {.name = "tr", .gap = BREAK_PARAGRAPH, .rank = RANK_ROW},
    BLOCK(ul),
    {.name = "wbr", .flags = VOID},
};
/* clang-format on */

static const struct element *element_of(unsigned id)
{
    static const struct element inline_element;

    return id < G_N_ELEMENTS(known) ? &known[id] : &inline_element;
}

/* The first eight bytes tell the known names apart, and compare as one number. */
static uint64_t name_key(const char *name)
{
    uint64_t key;

    memcpy(&key, name, sizeof(key));
    return GUINT64_FROM_BE(key);
}

static int compare_names(const void *name, const void *element)
{
    uint64_t a = name_key(name);
    uint64_t b = name_key(((const struct element *)element)->name);

    return (a > b) - (a < b);
}

/* Other names share the spare ids by hash. A clash can only close an inline element early. */
static unsigned id_of(const char *name)
{
    const struct element *found =
        bsearch(name, known, G_N_ELEMENTS(known), sizeof(known[0]), compare_names);

    if (found != NULL)
        return (unsigned)(found - known);
    return G_N_ELEMENTS(known) + g_str_hash(name) % (UINT8_MAX + 1 - G_N_ELEMENTS(known));
}

unsigned html_elements_meet(struct html_elements *elements, struct reading *reading,
                            const struct html_tag *tag)
{
    unsigned id = id_of(tag->name);
    unsigned rank = MAX(element_of(id)->rank, RANK_PARAGRAPH);

    reading_spend(reading, COST_TAG);
    if (tag->closing || element_of(id)->gap != BREAK_PARAGRAPH)
        return id;
    for (size_t i = elements->depth; i-- > 0;) {
        const struct element *open = element_of(elements->ids[i]);

        reading_spend(reading, COST_BYTE);
        if (open->rank != RANK_NONE && open->rank <= rank)
            elements->depth = i;
        else if (open->gap == BREAK_PARAGRAPH)
            break;
    }
    return id;
}

static unsigned open_element(struct html_elements *elements, struct reading *reading,
                             const struct html_tag *tag, unsigned id)
{
    unsigned look = html_style_apply(html_style_join(tag->by_class, tag->own),
                                     html_elements_look(elements) | element_of(id)->look);

    if (element_of(id)->flags != 0 || tag->self_closing)
        return look;
    if (elements->depth == HTML_DEPTH_LIMIT) {
        reading->notes |= NOTE_DEPTH_LIMIT;
        return look;
    }
    elements->ids[elements->depth] = (uint8_t)id;
    elements->looks[elements->depth++] = (uint8_t)look;
    return look;
}

static unsigned close_element(struct html_elements *elements, unsigned id)
{
    const uint8_t *open = memrchr(elements->ids, (int)id, elements->depth);

    if (open == NULL)
        return html_elements_look(elements);
    elements->depth = (size_t)(open - elements->ids);
    return elements->looks[elements->depth];
}

enum html_break html_elements_apply(struct html_elements *elements, struct reading *reading,
                                    const struct html_tag *tag, unsigned id)
{
    unsigned look =
        tag->closing ? close_element(elements, id) : open_element(elements, reading, tag, id);

    return look & LOOK_GONE ? BREAK_NONE : (enum html_break)element_of(id)->gap;
}

bool html_element_is_opaque(unsigned id)
{
    return element_of(id)->flags & OPAQUE;
}
