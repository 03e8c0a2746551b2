#include "config/reader.h"

#include <stdarg.h>
#include <string.h>

#include "config/document.h"
#include "config/key_search.h"
#include "config/path.h"
#include "config/spaces.h"

/* Bytes that values may take, so that aliases cannot blow a small file up. */
enum {
    READER_MEMORY_LIMIT = 32 * DOCUMENT_SIZE_LIMIT
};

struct config_reader {
    const char *path;
    const char *folder;
    yaml_document_t *document;
    const struct config_key *top;
    GPtrArray *memory;
    size_t memory_used;
    GString *place; /* the key being read, as in "milter.socket" */
    struct failure *failure;
};

__attribute__((format(printf, 3, 4))) static bool
refuse(struct config_reader *reader, const yaml_node_t *node, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *problem = g_strdup_vprintf(format, args);
    va_end(args);
    bool plain = node->type != YAML_SCALAR_NODE ||
                 spaces_are_plain((const char *)node->data.scalar.value, node->data.scalar.length);

    return fail(reader->failure, EX_CONFIG, "%s:%zu: %s%s%s%s", reader->path,
                node->start_mark.line + 1, reader->place->str, reader->place->len > 0 ? ": " : "",
                problem, plain ? "" : " (it " SPACES_ADVICE ")");
}

/* Adds the file, line and key to what a hook said. */
static bool locate(struct config_reader *reader, const yaml_node_t *node)
{
    return refuse(reader, node, "%s", reader->failure->text);
}

static bool refuse_kind(struct config_reader *reader, const yaml_node_t *node, const char *expected)
{
    if (node->type == YAML_SCALAR_NODE)
        return refuse(reader, node, "expected %s, not \"%.80s\"", expected,
                      (const char *)node->data.scalar.value);
    return refuse(reader, node, "expected %s, not %s", expected,
                  node->type == YAML_SEQUENCE_NODE ? "a list" : "a map");
}

static void *allocate(struct config_reader *reader, size_t count, size_t size)
{
    void *block = g_malloc0_n(count + 1, size);

    g_ptr_array_add(reader->memory, block);
    reader->memory_used += (count + 1) * size;
    return block;
}

static const char *keep(struct config_reader *reader, const char *text, size_t length)
{
    return memcpy(allocate(reader, length, 1), text, length);
}

static const yaml_node_t *node_at(const struct config_reader *reader, int index)
{
    return yaml_document_get_node(reader->document, index);
}

static bool is_plain(const yaml_node_t *node)
{
    return node->type == YAML_SCALAR_NODE && node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
}

static bool is_word(const yaml_node_t *node, const char *word)
{
    return is_plain(node) && g_ascii_strcasecmp((const char *)node->data.scalar.value, word) == 0;
}

/* An empty value that takes up room, as a folder name in modified UTF-7 does: &ZeVnLA- */
static bool is_bare_anchor(const yaml_node_t *node)
{
    return node->end_mark.index > node->start_mark.index;
}

/* Also of no-break and wide spaces, which come with text copied from a web page. */
static const char *keep_trimmed(struct config_reader *reader, const char *text)
{
    const char *end = text + strlen(text);

    while (text < end && g_unichar_isspace(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    while (text < end && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    return keep(reader, text, (size_t)(end - text));
}

static const char *text_problem(const yaml_node_t *node, const char *text)
{
    if (*text == '\0')
        return "the value is missing; write ~ for the default, and quote a leading # or &";
    if (is_plain(node) && node->end_mark.line > node->start_mark.line)
        return "the value runs on to the next line; begin each item of a list with \"- \"";
    if (is_plain(node) && (g_str_has_prefix(text, "\u201c") || g_str_has_prefix(text, "\u2018")))
        return "the value is in curly quotes; use straight ones";
    for (; *text != '\0'; text++) {
        if (g_ascii_iscntrl(*text))
            return *text == '\t' ? "the value holds a tab: use spaces"
                                 : "the value holds a control character";
    }
    return NULL;
}

static bool read_text(struct config_reader *reader, const yaml_node_t *node, key_check *check,
                      const char **text_r)
{
    *text_r = "";
    if (node->type != YAML_SCALAR_NODE)
        return refuse_kind(reader, node, "one value (in quotes, if it begins with [ or {)");
    if (reader->memory_used > READER_MEMORY_LIMIT)
        return refuse(reader, node, "the values come to more than 32 MiB");
    const char *raw = (const char *)node->data.scalar.value;

    if (!g_utf8_validate_len(raw, node->data.scalar.length, NULL))
        return refuse(reader, node, "the value holds a control character");
    reader->memory_used += node->data.scalar.length;
    *text_r = keep_trimmed(reader, raw);
    const char *problem = text_problem(node, *text_r);

    if (problem != NULL)
        return refuse(reader, node, "%s", problem);
    return check == NULL || check(*text_r, reader->failure) || locate(reader, node);
}

static bool read_string(struct config_reader *reader, const yaml_node_t *node,
                        const struct config_key *key, const char **field)
{
    if (!read_text(reader, node, key->check, field))
        return false;
    if (key->type != KEY_PATH && key->type != KEY_ARCHIVES)
        return true;
    g_autofree char *path = key->type == KEY_PATH
                                ? path_resolve(reader->folder, *field, reader->failure)
                                : path_resolve_archive(reader->folder, *field, reader->failure);

    if (path == NULL)
        return locate(reader, node);
    *field = keep(reader, path, strlen(path));
    return true;
}

static size_t item_count(const yaml_node_t *node)
{
    return (size_t)(node->data.sequence.items.top - node->data.sequence.items.start);
}

static size_t pair_count(const yaml_node_t *node)
{
    return (size_t)(node->data.mapping.pairs.top - node->data.mapping.pairs.start);
}

static bool read_list(struct config_reader *reader, const yaml_node_t *node,
                      const struct config_key *key, struct string_list *list)
{
    bool lone = node->type == YAML_SCALAR_NODE;

    if (node->type == YAML_MAPPING_NODE)
        return refuse_kind(reader, node, "a list");
    if (!key->joined && is_plain(node) && strchr((char *)node->data.scalar.value, ',') != NULL)
        return refuse(reader, node, "write a list as [one, two], or quote a value with a comma");
    size_t count = lone ? 1 : item_count(node);
    const char **items = allocate(reader, count, sizeof(*items));

    *list = (struct string_list){items, count};
    for (size_t i = 0; i < count; i++) {
        const yaml_node_t *item = lone ? node : node_at(reader, node->data.sequence.items.start[i]);

        if (!read_string(reader, item, key, &items[i]))
            return false;
    }
    return true;
}

static bool read_value(struct config_reader *reader, const yaml_node_t *node,
                       const struct config_key *key, void *field)
{
    g_autofree char *joined = NULL;
    struct string_list list = {0};
    const char *text;

    if (key->joined) {
        if (!read_list(reader, node, key, &list))
            return false;
        joined = g_strjoinv(",", (char **)list.items);
        text = keep(reader, joined, strlen(joined));
    } else if (!read_text(reader, node, key->check, &text)) {
        return false;
    }
    return config_key_parse(key, text, field, reader->failure) || locate(reader, node);
}

/* `seen` maps each name so far to its node. Takes `name`. */
static bool check_unique(struct config_reader *reader, const yaml_node_t *node, GHashTable *seen,
                         char *name)
{
    const yaml_node_t *first = g_hash_table_lookup(seen, name);

    g_hash_table_insert(seen, name, (void *)node);
    return first == NULL || refuse(reader, node, "\"%s\" is already set on line %zu",
                                   (char *)node->data.scalar.value, first->start_mark.line + 1);
}

static GHashTable *seen_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static bool read_name(struct config_reader *reader, const yaml_node_t *node,
                      const struct config_key *key, GHashTable *seen, const char **name_r)
{
    return read_text(reader, node, key->check_name, name_r) &&
           check_unique(reader, node, seen,
                        key->fold_names ? g_utf8_strdown(*name_r, -1) : g_strdup(*name_r));
}

static bool read_map(struct config_reader *reader, const yaml_node_t *node,
                     const struct config_key *key, struct string_map *map)
{
    if (node->type != YAML_MAPPING_NODE)
        return refuse_kind(reader, node, "lines of \"name: value\"");
    g_autoptr(GHashTable) seen = seen_new();
    struct string_pair *pairs = allocate(reader, pair_count(node), sizeof(*pairs));

    *map = (struct string_map){pairs, pair_count(node)};
    for (size_t i = 0; i < map->count; i++) {
        const yaml_node_pair_t *pair = &node->data.mapping.pairs.start[i];

        if (!read_name(reader, node_at(reader, pair->key), key, seen, &pairs[i].name) ||
            !read_text(reader, node_at(reader, pair->value), key->check, &pairs[i].value))
            return false;
    }
    return true;
}

static bool read_maps(struct config_reader *reader, const yaml_node_t *node,
                      const struct config_key *key, struct string_maps *list)
{
    if (node->type != YAML_MAPPING_NODE)
        return refuse_kind(reader, node, "names, each with \"name: value\" lines under it");
    g_autoptr(GHashTable) seen = seen_new();
    const struct config_key inner = {.type = KEY_MAP, .check = key->check};
    struct named_map *maps = allocate(reader, pair_count(node), sizeof(*maps));

    *list = (struct string_maps){maps, pair_count(node)};
    for (size_t i = 0; i < list->count; i++) {
        const yaml_node_pair_t *pair = &node->data.mapping.pairs.start[i];

        if (!read_name(reader, node_at(reader, pair->key), key, seen, &maps[i].name) ||
            !read_map(reader, node_at(reader, pair->value), &inner, &maps[i].map))
            return false;
    }
    return true;
}

static bool read_section(struct config_reader *reader, const yaml_node_t *node,
                         const struct config_key *section, void *settings);

static bool read_entries(struct config_reader *reader, const yaml_node_t *node,
                         const struct config_key *key, struct entry_list *list)
{
    if (node->type != YAML_SEQUENCE_NODE)
        return refuse_kind(reader, node, "a list of entries, each beginning with \"- \"");
    char *entries = allocate(reader, item_count(node), key->entry_size);

    *list = (struct entry_list){entries, item_count(node)};
    for (size_t i = 0; i < list->count; i++) {
        if (!read_section(reader, node_at(reader, node->data.sequence.items.start[i]), key,
                          entries + i * key->entry_size))
            return false;
    }
    return true;
}

static bool read_field(struct config_reader *reader, const yaml_node_t *node,
                       const struct config_key *key, void *field)
{
    /* A list or section is blank when all its lines are commented out. */
    bool blank = key->type >= KEY_LIST && is_word(node, "") && !is_bare_anchor(node);

    if (blank || is_word(node, "~") || is_word(node, "null"))
        return true;
    switch (key->type) {
    case KEY_STRING:
    case KEY_PATH:
        return read_string(reader, node, key, field);
    case KEY_LIST:
    case KEY_ARCHIVES:
        return read_list(reader, node, key, field);
    case KEY_MAP:
        return read_map(reader, node, key, field);
    case KEY_MAPS:
        return read_maps(reader, node, key, field);
    case KEY_SECTION:
        return read_section(reader, node, key, field);
    case KEY_ENTRIES:
        return read_entries(reader, node, key, field);
    default:
        return read_value(reader, node, key, field);
    }
}

static const struct config_key *read_key(struct config_reader *reader, const yaml_node_t *node,
                                         const struct config_key *keys)
{
    if (node->type != YAML_SCALAR_NODE) {
        refuse_kind(reader, node, "a key");
        return NULL;
    }
    const char *name = (const char *)node->data.scalar.value;
    const struct config_key *key = key_find(keys, name);

    if (key == NULL) {
        g_autofree char *advice = key_advice(reader->top, keys, name);

        refuse(reader, node, "unknown key \"%.80s\"; %s", name, advice);
    }
    return key;
}

static bool read_section(struct config_reader *reader, const yaml_node_t *node,
                         const struct config_key *section, void *settings)
{
    if (node->type != YAML_MAPPING_NODE)
        return refuse_kind(reader, node, "lines of \"key: value\" (with a space after the colon)");
    g_autoptr(GHashTable) seen = seen_new();
    size_t place_length = reader->place->len;

    for (size_t i = 0; i < pair_count(node); i++) {
        const yaml_node_pair_t *pair = &node->data.mapping.pairs.start[i];
        const yaml_node_t *label = node_at(reader, pair->key);
        const struct config_key *key = read_key(reader, label, section->keys);

        if (key == NULL || !check_unique(reader, label, seen, g_strdup(key->name)))
            return false;
        g_string_append_printf(reader->place, "%s%s", place_length > 0 ? "." : "", key->name);
        if (!read_field(reader, node_at(reader, pair->value), key, (char *)settings + key->offset))
            return false;
        g_string_truncate(reader->place, place_length);
    }
    return section->validate == NULL || section->validate(settings, reader->failure) ||
           locate(reader, node);
}

bool reader_fill(const char *path, yaml_document_t *document, const struct config_key *top,
                 void *settings, GPtrArray *memory, struct failure *failure)
{
    const yaml_node_t *root = yaml_document_get_root_node(document);
    g_autofree char *folder = path_folder_of(path);
    g_autoptr(GString) place = g_string_new(NULL);
    struct config_reader reader = {path, folder, document, top->keys, memory, 0, place, failure};

    return root == NULL || read_field(&reader, root, top, settings);
}
