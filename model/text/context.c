#include "model/text/context.h"

#include <glib.h>
#include <stdlib.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "model/text/encoded_words.h"
#include "model/text/header.h"
#include "model/text/subject.h"

enum {
    VALUE_SIZE = 512, /* as much of a value as goes into its key */
};

/* Their order is part of the model format. */
enum context_header {
    FROM,
    TO,
    CC,
    LIST_ID,
    MESSAGE_ID,
    IN_REPLY_TO,
    REFERENCES,
    SUBJECT,
};

static const char header_names[][12] = {
    "from", "to", "cc", "list-id", "message-id", "in-reply-to", "references", "subject",
};

/* Case-folded UTF-8. */
struct folded {
    char text[VALUE_SIZE];
    size_t length;
};

static bool is_letter(UChar32 c)
{
    return c < 0x80 ? g_ascii_isalpha(c) : (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_M_MASK)) != 0;
}

/* Adds the text without its blanks, or only its letters and digits. Bad bytes are dropped. */
static inline void fold(struct folded *folded, const char *text, const char *end, bool only_words)
{
    ptrdiff_t length = end - text;
    size_t used = folded->length;

    for (ptrdiff_t at = 0; at < length && used <= VALUE_SIZE - U8_MAX_LENGTH;) {
        UChar32 c = (unsigned char)text[at];

        if (c < 0x80) {
            folded->text[used] = (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
            used += only_words ? g_ascii_isalnum(c) : c > ' ';
            at++;
            continue;
        }
        U8_NEXT(text, at, length, c);
        if (c > 0 && (!only_words || is_letter(c) || u_isdigit(c))) {
            c = u_foldCase(c, U_FOLD_CASE_DEFAULT);
            U8_APPEND_UNSAFE(folded->text, used, c);
        }
    }
    folded->length = used;
}

static size_t limit_of(enum context_kind kind)
{
    switch (kind) {
    case CONTEXT_PARTICIPANT:
        return CONTEXT_PARTICIPANT_LIMIT;
    case CONTEXT_REFERENCE:
        return CONTEXT_REFERENCE_LIMIT;
    case CONTEXT_FILE_NAME:
        return CONTEXT_FILE_NAME_LIMIT;
    default:
        return 1;
    }
}

/* A key that is to come `first` of its kind takes the place of the last, if there is no room. */
static void add_key(struct context *context, enum context_kind kind, const char *text,
                    size_t length, bool first)
{
    struct context_key *keys = context->keys;
    uint64_t key =
        XXH3_64bits_withSeed(text, length, kind == CONTEXT_REFERENCE ? CONTEXT_MESSAGE_ID : kind);
    size_t start = 0;

    if (length == 0)
        return;
    while (start < context->count && keys[start].kind < kind)
        start++;

    size_t at = start;
    while (at < context->count && keys[at].kind == kind && keys[at].key != key)
        at++;
    bool is_new = at == context->count || keys[at].kind != kind;
    if (is_new && at - start < limit_of(kind))
        memmove(keys + at + 1, keys + at, (context->count++ - at) * sizeof(*keys));
    else if (!first)
        return;
    else if (is_new)
        at--;
    if (first) {
        memmove(keys + start + 1, keys + start, (at - start) * sizeof(*keys));
        at = start;
    }
    keys[at].key = key;
    keys[at].kind = kind;
}

/* Returns the end of the quoted string or the comment at `at`. */
static const char *skip_enclosed(const char *at)
{
    bool quoted = *at++ == '"';

    for (int depth = 1; depth > 0 && *at != '\0'; at++) {
        if (*at == '\\' && at[1] != '\0')
            at++;
        else
            depth += quoted ? -(*at == '"') : (*at == '(') - (*at == ')');
    }
    return at;
}

/* Takes the next mailbox of a list: what is in its angle brackets, or else before its comment. */
static struct text_span take_mailbox(const char **cursor)
{
    const char *at = *cursor;
    struct text_span found = {at, 0};
    bool settled = false;

    while (*at != '\0' && *at != ',' && *at != ';' && *at != ':') {
        if (*at == '<') {
            found = (struct text_span){at + 1, strcspn(at + 1, ">")};
            at = found.data + found.length;
            settled = true;
        } else if (*at == '(' || header_is_blank(*at)) {
            settled |= *at == '(' && found.length > 0;
            at = *at == '(' ? skip_enclosed(at) : at + 1;
        } else {
            found.data = settled || found.length > 0 ? found.data : at;
            at = *at == '"' ? skip_enclosed(at) : at + 1 + strcspn(at + 1, ",;:<(\" \t");
            found.length = settled ? found.length : (size_t)(at - found.data);
        }
    }
    *cursor = at + (*at != '\0');
    return found;
}

/* Returns where the domain starts, or 0 if this is no address. */
static size_t fold_address(struct text_span mailbox, struct folded *address_r)
{
    const char *start = mailbox.data + strspn(mailbox.data, " ");
    const char *end = mailbox.data + mailbox.length;

    address_r->length = 0;
    while (end > start && end[-1] == ' ')
        end--;
    if (start >= end)
        return 0;

    const char *first_blank = memchr(start, ' ', (size_t)(end - start));
    const char *last_blank = memrchr(start, ' ', (size_t)(end - start));
    const char *last_word = last_blank != NULL ? last_blank + 1 : start;
    const char *sign = memrchr(last_word, '@', (size_t)(end - last_word));
    bool has_dot = memchr(last_word, '.', (size_t)(end - last_word)) != NULL;

    if (first_blank != last_blank && has_dot != (sign != NULL)) {
        /* Pipermail writes "ann at example.org", and may garble every word of that. */
        fold(address_r, start, first_blank, false);
        sign = last_blank;
    } else if (sign != NULL) {
        fold(address_r, sign > start && sign[-1] == '"' ? start : last_word, sign, false);
    } else {
        return 0;
    }
    fold(address_r, "@", &"@"[1], false);

    size_t domain = address_r->length;
    fold(address_r, sign + 1, end, false);
    return domain;
}

static void take_addresses(struct context *context, const char *value, bool is_from)
{
    struct folded address;

    while (*value != '\0') {
        size_t domain = fold_address(take_mailbox(&value), &address);

        if (domain == 0)
            continue;
        add_key(context, CONTEXT_PARTICIPANT, address.text, address.length, is_from);
        if (is_from) {
            add_key(context, CONTEXT_SENDER, address.text, address.length, false);
            add_key(context, CONTEXT_DOMAIN, address.text + domain, address.length - domain, false);
        }
        is_from = false;
    }
}

/* Adds what follows `start` up to a closing bracket, or to the next opening one. */
static void add_id(struct context *context, enum context_kind kind, const char *start, bool first)
{
    struct folded id;

    id.length = 0;
    fold(&id, start, start + strcspn(start, "<>"), false);
    add_key(context, kind, id.text, id.length, first);
    context->is_reply |= kind == CONTEXT_REFERENCE && id.length > 0;
}

/* Old mail programs name the parent's author before its id. Some leave out the brackets. */
static void take_id(struct context *context, enum context_kind kind, const char *value)
{
    const char *last = strrchr(value, '<');

    if (last != NULL || strchr(value, ' ') == NULL)
        add_id(context, kind, last != NULL ? last + 1 : value, true);
}

static void take_references(struct context *context, const char *value, const char *end)
{
    const char *root = strchr(value, '<');

    if (root == NULL)
        return;
    /* Room is left for the root and for In-Reply-To. */
    for (int left = CONTEXT_REFERENCE_LIMIT - 2; left > 0 && end > root; left--) {
        end = memrchr(root, '<', (size_t)(end - root));
        add_id(context, CONTEXT_REFERENCE, end + 1, false);
    }
    add_id(context, CONTEXT_REFERENCE, root + 1, false);
}

unsigned context_header_bit(const char *name, size_t length)
{
    struct header_field field = {.start = name, .name_length = length};

    for (unsigned i = 0; i < G_N_ELEMENTS(header_names); i++) {
        if (header_field_is(&field, header_names[i]))
            return 1U << i;
    }
    return 0;
}

void context_start(struct context *context, const struct text_settings *settings)
{
    context->count = 0;
    context->closed = settings->ignored_context;
    context->file_names = 0;
    context->is_reply = false;
}

bool context_wants(const struct context *context, const struct header_field *field)
{
    return context_header_bit(field->start, field->name_length) & ~context->closed;
}

void context_take_header(struct context *context, const struct header_field *field)
{
    unsigned bit = context_header_bit(field->start, field->name_length) & ~context->closed;

    context->closed |= bit;
    if (bit & (1U << FROM | 1U << TO | 1U << CC))
        take_addresses(context, field->value, bit == 1U << FROM);
    else if (bit == 1U << LIST_ID)
        take_id(context, CONTEXT_LIST, field->value);
    else if (bit == 1U << MESSAGE_ID)
        take_id(context, CONTEXT_MESSAGE_ID, field->value);
    else if (bit == 1U << IN_REPLY_TO)
        take_id(context, CONTEXT_REFERENCE, field->value);
    else if (bit == 1U << REFERENCES)
        take_references(context, field->value, field->value + field->value_length);
}

void context_take_subject(struct context *context, const char *subject, size_t length)
{
    struct text_span topic = subject_topic((struct text_span){subject, length}, &context->is_reply);
    struct folded folded;

    folded.length = 0;
    fold(&folded, topic.data, topic.data + topic.length, true);
    add_key(context, CONTEXT_SUBJECT, folded.text, folded.length, false);
}

bool context_take_file_name(struct context *context, const char *name, const char *charset)
{
    if (context->file_names == CONTEXT_FILE_NAME_LIMIT)
        return true;
    context->file_names++;

    char *decoded = encoded_words_decode(name, charset);
    if (decoded == NULL)
        return false;

    const char *dot = strrchr(decoded, '.');
    for (const char *at = decoded; *at != '\0';) {
        const char *start = at;
        struct folded word;

        /* The extension keeps its dot, so that it is not taken for a word. */
        for (at += at == dot; is_letter((UChar32)g_utf8_get_char(at));)
            at = g_utf8_next_char(at);
        word.length = 0;
        fold(&word, start, at, false);
        if (word.length > 1)
            add_key(context, CONTEXT_FILE_NAME, word.text, word.length, false);
        if (at == start)
            at = g_utf8_next_char(at);
    }
    free(decoded);
    return true;
}
