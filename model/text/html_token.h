/* A name or a declaration that arrives a byte at a time. What does not fit is dropped. */
#ifndef MODEL_TEXT_HTML_TOKEN_H
#define MODEL_TEXT_HTML_TOKEN_H

#include <stdbool.h>
#include <stddef.h>

struct html_token {
    char text[40];
    size_t length;
};

static inline bool html_is_space(char c)
{
    return (unsigned char)c <= ' ';
}

static inline char html_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
}

static inline bool html_token_is_full(const struct html_token *token)
{
    return token->length == sizeof(token->text) - 1;
}

static inline void html_token_add(struct html_token *token, char c)
{
    if (!html_token_is_full(token))
        token->text[token->length++] = c;
}

/* Empties the token. The string lasts until the next byte is added. */
static inline const char *html_token_take(struct html_token *token)
{
    token->text[token->length] = '\0';
    token->length = 0;
    return token->text;
}

#endif
