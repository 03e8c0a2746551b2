#include "config/document.h"

#include <glib.h>
#include <string.h>

#include "config/spaces.h"

#define QUOTE_ADVICE "put the value in quotes"

struct source {
    const char *path;
    const char *bytes;
    size_t length;
};

static bool fail_at(const struct source *source, yaml_mark_t mark, const char *problem,
                    struct failure *failure)
{
    return fail(failure, EX_CONFIG, "%s:%zu: %s", source->path, mark.line + 1, problem);
}

static bool fail_encoding(const struct source *source, const yaml_parser_t *parser,
                          struct failure *failure)
{
    size_t line = 1;

    for (size_t i = 0; i < MIN(parser->problem_offset, source->length); i++)
        line += source->bytes[i] == '\n';
    return fail(failure, EX_CONFIG, "%s:%zu: %s; save the file as UTF-8 text", source->path, line,
                parser->problem);
}

static bool line_holds(const struct source *source, size_t line, const char *text)
{
    const char *start = source->bytes;
    const char *end = start + source->length;
    const char *stop;

    for (; (stop = memchr(start, '\n', (size_t)(end - start))) != NULL && line > 0; line--)
        start = stop + 1;
    return memmem(start, (size_t)((stop != NULL ? stop : end) - start), text, strlen(text)) != NULL;
}

static const char *syntax_advice(const struct source *source, const yaml_parser_t *parser,
                                 size_t line)
{
    const char *problem = parser->problem;

    if (line_holds(source, line, "\t"))
        return "the line holds a tab: use spaces";
    if (line_holds(source, line, "\uff1a"))
        return "the line holds a wide colon: use a plain one, and a space";
    if (strstr(problem, "cannot start") != NULL || strstr(problem, "alphabetic") != NULL ||
        strstr(problem, "alias") != NULL)
        return "if it begins with @, %, * or &, " QUOTE_ADVICE;
    if (parser->context != NULL && strstr(parser->context, "quoted") != NULL)
        return "check the quotes and backslashes";
    if (parser->context != NULL && strstr(parser->context, "flow") != NULL)
        return "check the brackets and commas, and quote items that hold any";
    return "check the indentation, and that a colon and a space follow each key";
}

static bool fail_syntax(const struct source *source, const yaml_parser_t *parser,
                        struct failure *failure)
{
    if (parser->error == YAML_MEMORY_ERROR || parser->problem == NULL)
        return fail_no_memory(failure);
    if (parser->error == YAML_READER_ERROR)
        return fail_encoding(source, parser, failure);
    /* A missing colon or closing quote comes to light lines after it should have been written. */
    bool noticed_late = parser->context != NULL && (strstr(parser->context, "simple key") != NULL ||
                                                    strstr(parser->context, "quoted") != NULL);
    yaml_mark_t mark = noticed_late ? parser->context_mark : parser->problem_mark;

    return fail(failure, EX_CONFIG, "%s:%zu: %s; %s", source->path, mark.line + 1, parser->problem,
                syntax_advice(source, parser, mark.line));
}

struct tallies {
    int depth;
    int aliases;
};

/* Returns what is wrong with the token, or NULL. */
static const char *judge_token(yaml_token_type_t type, struct tallies *tallies)
{
    switch (type) {
    case YAML_BLOCK_SEQUENCE_START_TOKEN:
    case YAML_BLOCK_MAPPING_START_TOKEN:
    case YAML_FLOW_SEQUENCE_START_TOKEN:
    case YAML_FLOW_MAPPING_START_TOKEN:
        return ++tallies->depth > DOCUMENT_DEPTH_LIMIT ? "nested more than 16 deep" : NULL;
    case YAML_BLOCK_END_TOKEN:
    case YAML_FLOW_SEQUENCE_END_TOKEN:
    case YAML_FLOW_MAPPING_END_TOKEN:
        return --tallies->depth < 0 ? "a bracket closes that was not opened" : NULL;
    case YAML_ANCHOR_TOKEN:
    case YAML_ALIAS_TOKEN:
        return ++tallies->aliases > DOCUMENT_ALIAS_LIMIT ? "more than 1000 anchors and aliases"
                                                         : NULL;
    case YAML_TAG_TOKEN:
    case YAML_TAG_DIRECTIVE_TOKEN:
        return "YAML tags are not used here; if it begins with !, " QUOTE_ADVICE;
    default:
        return NULL;
    }
}

static bool check_spaces(const struct source *source, struct failure *failure)
{
    size_t line = spaces_find_misleading(source->bytes, source->length);

    return line == 0 ||
           fail(failure, EX_CONFIG, "%s:%zu: the line " SPACES_ADVICE, source->path, line);
}

/* libyaml's loader takes quadratic time over depth, anchors and tags, so count them first. */
static bool check_tokens(const struct source *source, yaml_parser_t *parser,
                         struct failure *failure)
{
    struct tallies tallies = {0};
    yaml_token_t token;

    while (yaml_parser_scan(parser, &token)) {
        yaml_token_type_t type = token.type;
        yaml_mark_t mark = token.start_mark;
        const char *problem = judge_token(type, &tallies);

        yaml_token_delete(&token);
        if (problem != NULL)
            return fail_at(source, mark, problem, failure);
        if (type == YAML_STREAM_END_TOKEN)
            return check_spaces(source, failure);
    }
    return check_spaces(source, failure) && fail_syntax(source, parser, failure);
}

/* Settings after a second "---" must not be dropped in silence. */
static bool check_rest_is_empty(const struct source *source, yaml_parser_t *parser,
                                struct failure *failure)
{
    yaml_document_t next;

    while (yaml_parser_load(parser, &next)) {
        const yaml_node_t *root = yaml_document_get_root_node(&next);
        bool ended = root == NULL;
        bool empty = ended || (root->type == YAML_SCALAR_NODE && root->data.scalar.length == 0);
        yaml_mark_t mark = next.start_mark;

        yaml_document_delete(&next);
        if (ended)
            return true;
        if (!empty)
            return fail_at(source, mark, "a second document begins; remove the \"---\"", failure);
    }
    return fail_syntax(source, parser, failure);
}

static bool load(const struct source *source, yaml_parser_t *parser, yaml_document_t *document_r,
                 struct failure *failure)
{
    if (!yaml_parser_load(parser, document_r))
        return fail_syntax(source, parser, failure);
    if (check_rest_is_empty(source, parser, failure))
        return true;
    yaml_document_delete(document_r);
    return false;
}

static bool start(const struct source *source, yaml_parser_t *parser, struct failure *failure)
{
    if (!yaml_parser_initialize(parser))
        return fail_no_memory(failure);
    yaml_parser_set_input_string(parser, (const unsigned char *)source->bytes, source->length);
    return true;
}

bool document_parse(const char *path, const char *bytes, size_t length, yaml_document_t *document_r,
                    struct failure *failure)
{
    const struct source source = {path, bytes, length};
    yaml_parser_t scanner = {0};
    yaml_parser_t loader = {0};

    if (length > DOCUMENT_SIZE_LIMIT)
        return fail(failure, EX_CONFIG, "%s: a configuration file may hold at most 1 MiB", path);
    bool ok = start(&source, &scanner, failure) && check_tokens(&source, &scanner, failure) &&
              start(&source, &loader, failure) && load(&source, &loader, document_r, failure);

    yaml_parser_delete(&scanner);
    yaml_parser_delete(&loader);
    return ok;
}
