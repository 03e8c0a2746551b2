#include "model/text/html_style.h"

#include <glib.h>

/* Returns the value if the declaration starts with `property`, or else NULL. */
static const char *value_of(const char *declaration, const char *property)
{
    bool fits = *declaration == *property && strncmp(declaration, property, strlen(property)) == 0;

    return fits ? declaration + strlen(property) : NULL;
}

static bool is_zero(const char *value)
{
    size_t zeros = value != NULL ? strspn(value, "0.") : 0;

    return zeros > 0 && !g_ascii_isdigit(value[zeros]);
}

static struct html_style turn(enum html_look look, bool on)
{
    return on ? (struct html_style){.on = look} : (struct html_style){.off = look};
}

struct html_style html_style_of(const char *declaration)
{
    const char *value;

    /* Layouts set a size of zero on a container, and a real one on the text inside it. */
    if ((value = value_of(declaration, "font-size:")) != NULL ||
        (value = value_of(declaration, "font:")) != NULL)
        return turn(LOOK_TINY, is_zero(value) || value_of(value, "1px") != NULL);
    if ((value = value_of(declaration, "visibility:")) != NULL)
        return turn(LOOK_INVISIBLE, value_of(value, "hidden") != NULL);
    if ((value = value_of(declaration, "display:")) != NULL)
        return turn(LOOK_UNDISPLAYED, value_of(value, "none") != NULL);
    if (is_zero(value_of(declaration, "opacity:")))
        return turn(LOOK_GONE, true);
    if (value_of(declaration, "overflow:hidden") != NULL)
        return turn(LOOK_CLIPPED, true);
    if (is_zero(value_of(declaration, "height:")) || is_zero(value_of(declaration, "width:")) ||
        is_zero(value_of(declaration, "max-height:")) ||
        is_zero(value_of(declaration, "max-width:")))
        return turn(LOOK_FLAT, true);
    return (struct html_style){0};
}

unsigned html_style_apply(struct html_style style, unsigned outer)
{
    unsigned look = (outer & ~(unsigned)style.off) | style.on;

    if ((look & LOOK_UNDISPLAYED) || ((look & LOOK_FLAT) && (look & LOOK_CLIPPED)))
        look |= LOOK_GONE;
    return look & LOOK_INHERITED;
}

static uint16_t hash_tag(const char *tag)
{
    return *tag != '\0' ? (uint16_t)(g_str_hash(tag) | 1) : 0;
}

/* A selector such as "a.b:hover" gets through, but under a name that no element has. */
static void end_selector(struct html_sheet *sheet)
{
    bool cut = html_token_is_full(&sheet->token);
    char *tag = g_strchomp((char *)html_token_take(&sheet->token));
    char *dot = strchr(tag, '.');

    if (cut || dot == NULL || *tag == '@' || strchr(tag, ' ') != NULL ||
        sheet->count + sheet->selectors == SHEET_RULE_LIMIT)
        return;
    *dot = '\0';
    sheet->rules[sheet->count + sheet->selectors++] =
        (struct html_rule){.class_hash = g_str_hash(dot + 1), .tag_hash = hash_tag(tag)};
}

static void read_selector(struct html_sheet *sheet, char c)
{
    static const char html_comment[] = "<!--";
    struct html_token *token = &sheet->token;

    if (c == ',' || c == '{')
        end_selector(sheet);
    else if (c == ';' || c == '}')
        token->length = 0;
    else if (c != ' ' || (token->length > 0 && sheet->previous != ' '))
        html_token_add(token, c);
    /* Outlook wraps its sheets in one. */
    if (token->length == strlen(html_comment) &&
        memcmp(token->text, html_comment, token->length) == 0)
        token->length = 0;
}

static void end_rule(struct html_sheet *sheet)
{
    sheet->style.on &= LOOK_UNDISPLAYED;
    for (; sheet->selectors > 0; sheet->selectors--) {
        if (sheet->style.on != 0 || sheet->style.off != 0)
            sheet->rules[sheet->count++].style = sheet->style;
    }
    sheet->style = (struct html_style){0};
}

static void read_declaration(struct html_sheet *sheet, char c)
{
    if (c == ';' || c == '}')
        sheet->style = html_style_join(sheet->style, html_style_of(html_token_take(&sheet->token)));
    else if (c != ' ')
        html_token_add(&sheet->token, c);
    if (c == '}')
        end_rule(sheet);
}

static void read_byte(struct html_sheet *sheet, char c)
{
    if (sheet->in_comment ? sheet->previous == '*' && c == '/'
                          : sheet->previous == '/' && c == '*') {
        if (!sheet->in_comment && sheet->token.length > 0)
            sheet->token.length--;
        sheet->in_comment = !sheet->in_comment;
        c = '\0';
    } else if (!sheet->in_comment) {
        if (sheet->depth == 0)
            read_selector(sheet, c);
        else if (sheet->depth == 1 && sheet->selectors > 0)
            read_declaration(sheet, c);
        sheet->depth += (c == '{') - (c == '}' && sheet->depth > 0);
    }
    sheet->previous = c;
}

void html_sheet_start(struct html_sheet *sheet)
{
    sheet->bytes_read = 0;
    sheet->count = 0;
    html_sheet_end(sheet);
}

void html_sheet_end(struct html_sheet *sheet)
{
    sheet->selectors = 0;
    sheet->style = (struct html_style){0};
    sheet->token.length = 0;
    sheet->depth = 0;
    sheet->in_comment = false;
    sheet->previous = '\0';
}

void html_sheet_feed(struct html_sheet *sheet, struct reading *reading, const char *at,
                     const char *end)
{
    size_t length = MIN((size_t)(end - at), SHEET_BYTE_LIMIT - sheet->bytes_read);

    sheet->bytes_read += length;
    reading_spend(reading, length * COST_HTML_STEP);
    for (size_t i = 0; i < length; i++)
        read_byte(sheet, html_is_space(at[i]) ? ' ' : html_lower(at[i]));
}

struct html_style html_sheet_find(const struct html_sheet *sheet, struct reading *reading,
                                  const char *tag, const char *class_name)
{
    uint32_t class_hash = g_str_hash(class_name);
    uint16_t tag_hash = hash_tag(tag);
    struct html_style style = {0};

    reading_spend(reading, COST_TAG + sheet->count * COST_BYTE);
    for (const struct html_rule *rule = sheet->rules; rule < sheet->rules + sheet->count; rule++) {
        if (rule->class_hash == class_hash && (rule->tag_hash == 0 || rule->tag_hash == tag_hash))
            style = html_style_join(style, rule->style);
    }
    return style;
}
