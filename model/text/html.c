#include "model/text/html.h"

#include <glib.h>

#include "model/text/html_entity.h"

/* Each state's function takes at least one byte or changes the state, and returns where it got. */
typedef const char *state_step(struct html *html, const char *at, const char *end);

static const char *enter(struct html *html, enum html_state state, const char *at)
{
    html->state = state;
    html->matched = 0;
    html->token.length = 0;
    return at;
}

static bool is_hidden(const struct html *html)
{
    return html_elements_look(&html->elements) & LOOK_HIDDEN;
}

static void add_text(struct html *html, const char *bytes, size_t length)
{
    struct buffer *text = &html->reading->text;

    if (length == 0 || is_hidden(html))
        return;
    if (html->gap != BREAK_NONE && text->length > html->start) {
        buffer_add_byte(text, html->gap == BREAK_SPACE ? ' ' : '\n');
        if (html->gap == BREAK_PARAGRAPH)
            buffer_add_byte(text, '\n');
    }
    html->gap = BREAK_NONE;
    buffer_add(text, bytes, length);
}

static void add_break(struct html *html, enum html_break gap)
{
    html->gap =
        gap == BREAK_LINE && html->gap == BREAK_LINE ? BREAK_PARAGRAPH : MAX(html->gap, gap);
}

static void add_space(struct html *html, char space)
{
    const struct buffer *text = &html->reading->text;
    unsigned look = html_elements_look(&html->elements);

    if (look & LOOK_GONE)
        return;
    if (space == '\n' && (look & LOOK_PREFORMATTED)) {
        add_break(html, BREAK_LINE);
        return;
    }
    /* A line end in CJK source is no space. It is kept, for the segmenter to join across. */
    bool wraps = space == '\n' && text->length > 0 && (text->data[text->length - 1] & 0x80);
    html->gap = MAX(html->gap, wraps ? BREAK_LINE : BREAK_SPACE);
}

static bool is_word_byte(char c)
{
    return !html_is_space(c) && c != '<' && c != '&';
}

static const char *step_text(struct html *html, const char *at, const char *end)
{
    const char *start = at;

    if (*at == '<' || *at == '&')
        return enter(html, *at == '<' ? HTML_TAG_OPEN : HTML_ENTITY, at + 1);
    if (html_is_space(*at)) {
        add_space(html, *at);
        while (at < end && *at == ' ')
            at++;
        return MAX(at, start + 1);
    }
    /* Words that show are copied together, with the single spaces between them. */
    bool shows = !is_hidden(html);
    while (at < end &&
           (is_word_byte(*at) || (shows && *at == ' ' && at + 1 < end && is_word_byte(at[1]))))
        at++;
    add_text(html, start, (size_t)(at - start));
    return at;
}

/* Returns whether the ';' belonged to it. */
static bool end_entity(struct html *html, bool closed)
{
    const char *name = html_token_take(&html->token);
    char text[ENTITY_TEXT_SIZE];
    size_t used = html_entity_decode(html->reading, name, closed, text);

    if (used == 0)
        add_text(html, "&", 1);
    else if (*text == ' ')
        add_space(html, ' ');
    else
        add_text(html, text, strlen(text));
    add_text(html, name + used, strlen(name + used));
    return closed && used > 0 && name[used] == '\0';
}

static const char *step_entity(struct html *html, const char *at, const char *end)
{
    while (at < end && !html_token_is_full(&html->token) &&
           (g_ascii_isalnum(*at) || (*at == '#' && html->token.length == 0)))
        html_token_add(&html->token, *at++);
    return at < end ? enter(html, HTML_TEXT, at + end_entity(html, *at == ';')) : at;
}

/* After "<", or after "</" if `matched` is set. */
static const char *step_tag_open(struct html *html, const char *at, const char *end)
{
    bool closing = html->matched > 0;

    (void)end;
    if (g_ascii_isalpha(*at)) {
        html->tag = (struct html_tag){.closing = closing};
        return enter(html, HTML_TAG_NAME, at);
    }
    if (closing || *at == '?')
        return enter(html, HTML_DECLARATION, at);
    if (*at == '!')
        return enter(html, HTML_MARKUP, at + 1);
    if (*at == '/') {
        html->matched = 1;
        return at + 1;
    }
    add_text(html, "<", 1);
    return enter(html, HTML_TEXT, at);
}

static bool ends_name(char c)
{
    return html_is_space(c) || c == '>' || c == '/';
}

static const char *step_tag_name(struct html *html, const char *at, const char *end)
{
    for (; at < end && !ends_name(*at); at++) {
        if (html->matched < sizeof(html->tag.name) - 1)
            html->tag.name[html->matched++] = html_lower(*at);
    }
    if (at == end)
        return at;
    html->tag_id = html_elements_meet(&html->elements, html->reading, &html->tag);
    return enter(html, HTML_IN_TAG, at);
}

static const char *step_in_tag(struct html *html, const char *at, const char *end)
{
    struct html_tag *tag = &html->tag;

    (void)end;
    if (*at != '>') {
        tag->self_closing = *at == '/';
        return ends_name(*at) ? at + 1 : enter(html, HTML_ATTRIBUTE, at);
    }
    add_break(html, html_elements_apply(&html->elements, html->reading, tag, html->tag_id));
    if (tag->closing || tag->self_closing || !html_element_is_opaque(html->tag_id))
        return enter(html, HTML_TEXT, at + 1);
    bool is_sheet = strcmp(tag->name, "style") == 0 && !tag->for_some_media;
    return enter(html, is_sheet ? HTML_SHEET : HTML_OPAQUE, at + 1);
}

static bool is_named(const char *name, const char *wanted)
{
    return *name == *wanted && strcmp(name, wanted) == 0;
}

static void meet_attribute(struct html_tag *tag, const char *name)
{
    if (is_named(name, "hidden"))
        tag->own.on |= LOOK_GONE;
    else if (is_named(name, "size"))
        tag->own.off |= LOOK_TINY;
    else if (is_named(name, "media"))
        tag->for_some_media = true;
}

/* In an attribute's name, or in the blanks after it if `matched` is set. */
static const char *step_attribute(struct html *html, const char *at, const char *end)
{
    for (; at < end && html->matched == 0 && !ends_name(*at) && *at != '='; at++)
        html_token_add(&html->token, html_lower(*at));
    for (; at < end && html_is_space(*at); at++)
        html->matched = 1;
    if (at == end)
        return at;
    meet_attribute(&html->tag, html_token_take(&html->token));
    return *at == '=' ? enter(html, HTML_BEFORE_VALUE, at + 1) : enter(html, HTML_IN_TAG, at);
}

static const char *step_before_value(struct html *html, const char *at, const char *end)
{
    (void)end;
    if (html_is_space(*at))
        return at + 1;
    html->quote = (char)(*at == '"' || *at == '\'' ? *at : '\0');
    at += html->quote != '\0';
    if (is_named(html->token.text, "style"))
        return enter(html, HTML_STYLE_VALUE, at);
    if (html->sheet.count > 0 && is_named(html->token.text, "class"))
        return enter(html, HTML_CLASS_VALUE, at);
    return enter(html, HTML_VALUE, at);
}

static bool ends_value(const struct html *html, char c)
{
    return html->quote != '\0' ? c == html->quote : html_is_space(c) || c == '>';
}

static const char *find(const char *at, const char *end, char c)
{
    const char *found = memchr(at, c, (size_t)(end - at));

    return found != NULL ? found : end;
}

static const char *step_value(struct html *html, const char *at, const char *end)
{
    if (html->quote != '\0')
        at = find(at, end, html->quote);
    while (at < end && !ends_value(html, *at))
        at++;
    return at < end ? enter(html, HTML_IN_TAG, at + (html->quote != '\0')) : at;
}

static const char *step_style_value(struct html *html, const char *at, const char *end)
{
    for (; at < end && *at != ';' && !ends_value(html, *at); at++) {
        if (!html_is_space(*at))
            html_token_add(&html->token, html_lower(*at));
    }
    if (at == end)
        return at;
    html->tag.own = html_style_join(html->tag.own, html_style_of(html_token_take(&html->token)));
    return *at == ';' ? at + 1 : enter(html, HTML_VALUE, at);
}

static const char *step_class_value(struct html *html, const char *at, const char *end)
{
    struct html_tag *tag = &html->tag;

    for (; at < end && !html_is_space(*at) && !ends_value(html, *at); at++)
        html_token_add(&html->token, html_lower(*at));
    if (at == end)
        return at;
    tag->by_class =
        html_style_join(tag->by_class, html_sheet_find(&html->sheet, html->reading, tag->name,
                                                       html_token_take(&html->token)));
    return ends_value(html, *at) ? enter(html, HTML_VALUE, at) : at + 1;
}

static const char *step_markup(struct html *html, const char *at, const char *end)
{
    (void)end;
    if (*at != '-')
        return enter(html, HTML_DECLARATION, at);
    /* The opening dashes count towards the closing ones, since "<!-->" is a whole comment. */
    if (++html->matched == 2)
        html->state = HTML_COMMENT;
    return at + 1;
}

/* `matched` counts the dashes just seen. "--!>" closes a comment too. */
static const char *step_comment(struct html *html, const char *at, const char *end)
{
    if (*at == '>' && html->matched >= 2)
        return enter(html, HTML_TEXT, at + 1);
    if (*at == '-' || (*at == '!' && html->matched >= 2)) {
        html->matched++;
        return at + 1;
    }
    html->matched = 0;
    return find(at, end, '-');
}

static const char *step_declaration(struct html *html, const char *at, const char *end)
{
    at = find(at, end, '>');
    return at < end ? enter(html, HTML_TEXT, at + 1) : at;
}

/* `matched` counts how much of "</name" has just been seen. */
static const char *step_opaque(struct html *html, const char *at, const char *end)
{
    const char *wanted =
        html->matched < 2 ? &"</"[html->matched] : &html->tag.name[html->matched - 2];

    if (*wanted == '\0' && ends_name(*at))
        return enter(html, HTML_DECLARATION, at);
    if (*wanted != '\0' && html_lower(*at) == *wanted) {
        html->matched++;
        return at + 1;
    }
    html->matched = 0;
    return find(at, end, '<');
}

static const char *step_sheet(struct html *html, const char *at, const char *end)
{
    const char *next = step_opaque(html, at, end);

    html_sheet_feed(&html->sheet, html->reading, at, next);
    if (html->state != HTML_SHEET)
        html_sheet_end(&html->sheet);
    return next;
}

void html_start(struct html *html, struct reading *reading)
{
    html->reading = reading;
    html->start = reading->text.length;
    html->gap = BREAK_NONE;
    html->elements.depth = 0;
    html_sheet_start(&html->sheet);
    enter(html, HTML_TEXT, NULL);
}

void html_feed(struct html *html, const char *bytes, size_t length)
{
    static state_step *const steps[] = {
        [HTML_TEXT] = step_text,
        [HTML_ENTITY] = step_entity,
        [HTML_TAG_OPEN] = step_tag_open,
        [HTML_TAG_NAME] = step_tag_name,
        [HTML_IN_TAG] = step_in_tag,
        [HTML_ATTRIBUTE] = step_attribute,
        [HTML_BEFORE_VALUE] = step_before_value,
        [HTML_VALUE] = step_value,
        [HTML_STYLE_VALUE] = step_style_value,
        [HTML_CLASS_VALUE] = step_class_value,
        [HTML_MARKUP] = step_markup,
        [HTML_COMMENT] = step_comment,
        [HTML_DECLARATION] = step_declaration,
        [HTML_OPAQUE] = step_opaque,
        [HTML_SHEET] = step_sheet,
    };
    const char *end = bytes + length;
    size_t count = 0;

    for (; bytes < end; count++)
        bytes = steps[html->state](html, bytes, end);
    reading_spend(html->reading, count * COST_HTML_STEP);
}

void html_finish(struct html *html)
{
    /* This settles an entity or a '<' at the very end, and adds no text. */
    html_feed(html, " ", 1);
}
