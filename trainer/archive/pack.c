#include "trainer/archive/pack.h"

#include <string.h>

/* What only a first pass over the names can tell. */
struct layout {
    size_t wrappers;   /* leading folders that all members share, and that mean nothing */
    GHashTable *signs; /* from a folder's path to its enum store_sign; NULL if unknown */
};

/* The names in a member's path, ending with NULL, for the caller to g_strfreev(). */
static char **split_path(const char *path)
{
    /* Zip programs on Windows have used either separator. */
    char **names = g_strsplit_set(path, strchr(path, '/') != NULL ? "/" : "\\", -1);
    size_t count = 0;

    for (char **name = names; *name != NULL; name++) {
        if (strspn(*name, ".") == strlen(*name))
            g_free(*name);
        else
            names[count++] = *name;
    }
    names[count] = NULL;
    return names;
}

static char *join_path(char **names, size_t count)
{
    char *next = g_steal_pointer(&names[count]);
    char *path = g_strjoinv("/", names);

    names[count] = next;
    return path;
}

static bool is_maildir_part(const char *name)
{
    return g_strv_contains((const char *const[]){"cur", "new", "tmp", NULL}, name);
}

static void add_sign(struct layout *layout, char *path, enum store_sign sign)
{
    enum store_sign earlier = GPOINTER_TO_INT(g_hash_table_lookup(layout->signs, path));

    g_hash_table_insert(layout->signs, path, GINT_TO_POINTER(MAX(earlier, sign)));
}

static void survey_member(struct layout *layout, const struct pack_member *member, char ***first)
{
    g_auto(GStrv) names = split_path(member->path);
    size_t count = g_strv_length(names);
    size_t folders = count - (count > 0 && member->type != S_IFDIR);
    size_t shared = 0;

    for (size_t i = 0; i < MIN(folders, FOLDER_DEPTH_LIMIT); i++) {
        if (strcmp(names[i], ".imap") == 0)
            add_sign(layout, join_path(names, i), SIGN_MBOXES);
        if (strcmp(names[i], "cur") != 0)
            continue;
        add_sign(layout, join_path(names, i), SIGN_MAILDIR);
        if (i > 0 && strcmp(names[i - 1], "INBOX") == 0)
            add_sign(layout, join_path(names, i - 1), SIGN_MAILDIR);
    }
    if (member->type != S_IFREG || count == 0 || names[folders][0] == '.')
        return;
    if (*first == NULL) {
        *first = g_strdupv(names);
        layout->wrappers = folders;
    }
    while (shared < MIN(layout->wrappers, folders) && !is_maildir_part(names[shared]) &&
           strcmp(names[shared], (*first)[shared]) == 0)
        shared++;
    layout->wrappers = shared;
}

/* Errors end the survey quietly: the second pass will meet them too. */
static void survey(struct layout *layout, const struct input *file)
{
    struct stat status = {.st_mode = S_IFREG, .st_size = file->size};
    struct unpacker *layers[WRAPPING_LIMIT];
    struct input copy;
    struct input *input = &copy;
    struct expansion expansion = {.file = &copy};
    struct pack_member member;
    g_auto(GStrv) first = NULL;
    enum wrapping wrapping = WRAPPING_COMPRESSED;
    size_t depth = 0;

    layout->signs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    input_init_file(&copy, file->fd, &status);
    while (wrapping == WRAPPING_COMPRESSED && depth < WRAPPING_LIMIT &&
           (wrapping = unpack_wrapping(input)) != WRAPPING_NONE) {
        struct unpacker *layer = layers[depth++] = unpacker_new(input, &expansion);

        while (unpacker_next(layer, &member) && wrapping == WRAPPING_PACK)
            survey_member(layout, &member, &first);
        input = unpacker_input(layer);
    }
    while (depth > 0)
        unpacker_free(&layers[--depth]);
    input_clear(&copy);
}

static enum store_sign parents_sign(const struct layout *layout, char **names, size_t level)
{
    g_autofree char *parent = NULL;

    if (layout->signs == NULL)
        return is_maildir_part(names[level]) ? SIGN_MAILDIR : SIGN_NONE;
    parent = join_path(names, level);
    return GPOINTER_TO_INT(g_hash_table_lookup(layout->signs, parent));
}

/* The places of the folders that lead to the current member. Neighbours share most of them. */
struct trail {
    const struct place *top;
    struct place places[FOLDER_DEPTH_LIMIT];
    char *names[FOLDER_DEPTH_LIMIT];
    size_t depth;
};

static const struct place *trail_end(const struct trail *trail)
{
    return trail->depth > 0 ? &trail->places[trail->depth - 1] : trail->top;
}

static void trail_cut(struct trail *trail, size_t depth)
{
    while (trail->depth > depth) {
        place_clear(&trail->places[--trail->depth]);
        g_free(trail->names[trail->depth]);
    }
}

static void trail_follow(struct trail *trail, const struct layout *layout, char **names,
                         size_t folders)
{
    size_t first = MIN(layout->wrappers, folders);
    size_t depth = 0;

    while (depth < MIN(trail->depth, folders - first) &&
           strcmp(trail->names[depth], names[first + depth]) == 0)
        depth++;
    trail_cut(trail, depth);
    for (size_t level = first + depth; level < folders; level++) {
        place_enter_folder(trail_end(trail), names[level], parents_sign(layout, names, level),
                           &trail->places[trail->depth]);
        trail->names[trail->depth++] = g_strdup(names[level]);
    }
}

static bool read_member(struct scan *scan, struct stored_file *file, mode_t type,
                        struct input *input)
{
    if (file->folder->kind == PLACE_IGNORED || !stored_file_is_wanted(scan, file))
        return true;
    if (type != S_IFREG)
        return scan_skip(scan, file->folder, type == S_IFLNK ? "link" : "special file");
    return stored_file_read(scan, file, input);
}

bool pack_read(struct scan *scan, const struct stored_file *top, struct unpacker *unpacker,
               bool outermost)
{
    const struct input *origin = top->expansion->file;
    struct layout layout = {0};
    struct trail trail = {.top = top->folder};
    struct pack_member member;
    bool ok = true;

    if (top->folder->rules != NULL && outermost && origin->size >= 0)
        survey(&layout, origin);
    else if (top->folder->branches)
        return scan_fail(scan, EX_DATAERR, "a tar or zip of categories cannot come from a pipe");

    while (ok && unpacker_next(unpacker, &member)) {
        g_auto(GStrv) names = split_path(member.path);
        size_t count = g_strv_length(names);
        struct stored_file file = *top;
        size_t path_length;

        if (count == 0)
            continue;
        path_length = scan_push_path(scan, member.path);
        if (count > FOLDER_DEPTH_LIMIT) {
            ok = scan_fail_too_deep(scan);
            break;
        }
        trail_follow(&trail, &layout, names, count - (member.type != S_IFDIR));
        file.folder = trail_end(&trail);
        file.name = names[count - 1];
        scan_note_place(scan, file.folder);
        if (member.type != S_IFDIR)
            ok = read_member(scan, &file, member.type, unpacker_input(unpacker));
        g_string_truncate(scan->path, path_length);
    }
    trail_cut(&trail, 0);
    g_clear_pointer(&layout.signs, g_hash_table_unref);
    return ok;
}
