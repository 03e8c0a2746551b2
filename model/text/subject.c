#include "model/text/subject.h"

#include <glib.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "model/text/encoded_words.h"

#define WIDE_COLON "\xef\xbc\x9a"

enum {
    PREFIX_LIMIT = 12,      /* bytes before the colon: "Re", "Fwd", "Re[2]", or a word of CJK */
    ABBREVIATION_LIMIT = 3, /* letters: any such word before a colon is some language's "Fwd" */
    MARK_SIZE = 64,
};

/* What mail programs put before a colon, case folded. */
static const char replies[] =
    "|re|aw|sv|vs|r|rif|res|réf|antw|antwort|odp|odg|ats|atb|ynt|yanıt|vá|válasz|bls|balas|ha|на|"
    "отв|ответ|відп|отг|απ|σχετ|השב|תשובה|رد|پاسخ|جواب|उत्तर|ตอบ|ตอบกลับ|trả lời|回复|回覆|答复|答覆|"
    "返信|회신|답장|";
static const char long_forwards[] =
    "|doorst|továbbítás|videresendt|перес|пересл|пересылка|הועבר|إعادة توجيه|ارسال|ส่งต่อ|"
    "chuyển tiếp|";

static bool starts_with(const char *at, const char *end, const char *prefix)
{
    return (size_t)(end - at) >= strlen(prefix) &&
           g_ascii_strncasecmp(at, prefix, strlen(prefix)) == 0;
}

static const char *skip_spaces(const char *at, const char *end)
{
    while (at < end && *at == ' ')
        at++;
    return at;
}

const char *subject_tag_end(const char *at, const char *end)
{
    int depth = 0;

    /* Some mail readers forward with the whole of the old Subject in brackets. */
    if (at == end || *at != '[' || starts_with(at, end, "[fwd:") || starts_with(at, end, "[fw:"))
        return NULL;
    for (end = at + MIN(end - at, SUBJECT_TAG_LIMIT); at < end; at++) {
        depth += (*at == '[') - (*at == ']');
        if (depth == 0)
            return at + 1;
    }
    return NULL;
}

const char *subject_prefix_end(const char *at, const char *end)
{
    const char *stop = at + MIN(end - at, PREFIX_LIMIT);

    while (at < stop && *at != ' ' && *at != ':' && !starts_with(at, end, WIDE_COLON))
        at++;
    at = skip_spaces(at, end);
    if (starts_with(at, end, WIDE_COLON))
        return at + strlen(WIDE_COLON);
    return at < end && *at == ':' ? at + 1 : NULL;
}

/* Returns the new length. */
static size_t strip_tags(char *subject, size_t length)
{
    const char *end = subject + length;
    const char *at = skip_spaces(subject, end);
    char *out = subject;

    for (;;) {
        const char *next = subject_tag_end(at, end);

        if (next != NULL) {
            at = skip_spaces(next, end);
            continue;
        }
        next = subject_prefix_end(at, end);
        next = next != NULL ? skip_spaces(next, end) : end;
        memmove(out, at, (size_t)(next - at));
        out += next - at;
        if (next == end)
            return (size_t)(out - subject);
        at = next;
    }
}

void subject_read(struct reading *reading, const char *value)
{
    struct buffer *text = &reading->text;
    size_t start = text->length;

    encoded_words_read(reading, value);
    if (!reading->settings->keep_subject_tag && text->length > start)
        text->length = start + strip_tags(text->data + start, text->length - start);
}

/* Returns the end of a mark such as "Re:", "AW[2]:" or "Fwd :", or NULL. */
static const char *mark_end(const char *start, const char *end, bool *is_reply_r)
{
    char word[MARK_SIZE + 8] = "|";
    ptrdiff_t length = MIN(end - start, MARK_SIZE / 2);
    size_t used = 1;
    size_t letters = 0;
    UChar32 c = 0;
    ptrdiff_t at = 0;

    if (memchr(start, ':', (size_t)length) == NULL &&
        memchr(start, *WIDE_COLON, (size_t)length) == NULL)
        return NULL;
    while (at < length) {
        U8_NEXT(start, at, length, c);
        if (c <= 0 || c == ':' || c == '|' || c == 0xff1a)
            break;
        if (c < 0x80 && strchr("0123456789[]()^*.", c) != NULL)
            continue;
        c = c == 0xa0 ? ' ' : u_foldCase(c, U_FOLD_CASE_DEFAULT);
        U8_APPEND_UNSAFE(word, used, c);
        letters += c != ' ';
    }
    if ((c != ':' && c != 0xff1a) || letters == 0)
        return NULL;
    while (word[used - 1] == ' ')
        used--;
    memcpy(word + used, "|", 2);
    *is_reply_r = strstr(replies, word) != NULL;
    if (*is_reply_r || strstr(long_forwards, word) != NULL)
        return start + at;
    /* "PR 12:" is part of the topic. */
    bool is_bare = g_utf8_strlen(start, at) <= (glong)letters + (glong)strlen(" :");
    return letters <= ABBREVIATION_LIMIT && is_bare ? start + at : NULL;
}

struct text_span subject_topic(struct text_span subject, bool *is_reply)
{
    static const char forwarded[] = "(fwd)";
    const char *at = subject.data;
    const char *end = at + subject.length;
    bool first = true;

    for (const char *next = at; next != NULL;) {
        bool replied = false;

        at = skip_spaces(next, end);
        next = subject_tag_end(at, end);
        if (next == NULL) {
            next = mark_end(at, end, &replied);
            *is_reply |= first && replied;
            first = false;
        }
    }
    while (end - at >= (ptrdiff_t)strlen(forwarded) &&
           starts_with(end - strlen(forwarded), end, forwarded))
        end -= strlen(forwarded);
    return (struct text_span){at, (size_t)(end - at)};
}
