#include "trainer/cli/topic_archive.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "trainer/archive/archive.h"

enum {
    FOLDER_WORDS = 3,
    NAME_BYTES = 60,
};

struct copying {
    const struct pile *pile;
    GHashTable *wanted; /* from a source to the path of its copy */
    GString *bytes;
};

static bool cannot_create(const char *path, struct failure *failure)
{
    return fail(failure, EX_CANTCREAT, "cannot create %s: %s", path, g_strerror(errno));
}

bool topic_archive_check(const char *folder, char *const *paths, struct failure *failure)
{
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    g_autofree char *parent = g_path_get_dirname(whole);
    g_autofree char *real_parent = realpath(parent, NULL);
    struct stat status;

    if (real_parent == NULL)
        return cannot_create(folder, failure);
    if (lstat(folder, &status) == 0)
        return fail(failure, EX_CANTCREAT, "%s exists; --write makes a new folder", folder);

    g_autofree char *place = g_strconcat(real_parent, "/", NULL);

    for (; *paths != NULL; paths++) {
        g_autofree char *real = realpath(*paths, NULL);
        g_autofree char *inside = real != NULL ? g_strconcat(real, "/", NULL) : NULL;

        if (g_str_equal(*paths, "-") ||
            (stat(*paths, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)))
            return fail(failure, EX_USAGE, "--write reads the mail twice; save %s to a file first",
                        *paths);
        if (inside != NULL && g_str_has_prefix(place, inside))
            return fail(failure, EX_USAGE, "%s is inside %s; write it somewhere else", folder,
                        *paths);
    }
    return true;
}

/* Appends the letters and digits, with a hyphen for anything else, until the name is long. */
static void append_name(GString *name, const char *text)
{
    bool parted = true;

    for (; *text != '\0' && name->len < NAME_BYTES; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        bool kept = g_unichar_isalnum(character) || g_unichar_ismark(character);

        if (kept && parted && name->len > 0)
            g_string_append_c(name, '-');
        if (kept)
            g_string_append_unichar(name, character);
        parted = !kept;
    }
}

static bool add_topic(struct copying *copying, const char *folder, const struct topic *topic,
                      size_t number, struct failure *failure)
{
    g_autoptr(GString) name = g_string_new(NULL);

    g_string_printf(name, "%02zu", number);
    for (size_t i = 0; i < FOLDER_WORDS && topic->words[i] != NULL; i++)
        append_name(name, topic->words[i]);

    g_autofree char *path = g_build_filename(folder, name->str, NULL);

    for (size_t i = 0; i < topic->examples->len; i++) {
        const struct pile_message *message = topic->examples->pdata[i];
        /* An example is the only one of its thread, so copies can be moved between folders. */
        g_autofree char *thread =
            g_strdup_printf("%08x", (unsigned)(message->example->thread & UINT32_MAX));

        g_string_truncate(name, 0);
        append_name(name, message->subject);
        g_hash_table_insert(
            copying->wanted, (char *)message->example->source,
            g_strconcat(path, "/", name->str, name->len > 0 ? "-" : "", thread, ".eml", NULL));
    }
    return mkdir(path, S_IRWXU) == 0 || cannot_create(path, failure);
}

static bool copy_if_wanted(void *context, const struct mail *mail, struct failure *failure)
{
    struct copying *copying = context;
    const char *path = g_hash_table_lookup(copying->wanted, mail->source);

    if (path == NULL)
        return true;

    const struct pile_message *expected = g_hash_table_lookup(copying->pile->notes, mail->source);
    g_autofree char *subject = pile_subject(mail);
    g_autoptr(GError) error = NULL;

    if (!g_str_equal(subject, expected->subject))
        return true;
    if (!g_file_set_contents_full(path, copying->bytes->str, (gssize)copying->bytes->len,
                                  G_FILE_SET_CONTENTS_NONE, S_IRUSR | S_IWUSR, &error))
        return fail(failure, EX_CANTCREAT, "%s", error->message);
    g_hash_table_remove(copying->wanted, mail->source);
    return true;
}

bool topic_archive_write(const char *folder, char *const *paths, const struct pile *pile,
                         const struct topics *topics, struct failure *failure)
{
    g_autoptr(GHashTable) wanted = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GString) bytes = g_string_new(NULL);
    struct copying copying = {pile, wanted, bytes};
    struct archive_request request = {
        .text = pile->text,
        .sink = copy_if_wanted,
        .sink_context = &copying,
        .tally = tally_new(),
        .copy = bytes,
    };
    bool ok = mkdir(folder, S_IRWXU) == 0 || cannot_create(folder, failure);

    for (size_t i = 0; ok && i < topics->groups->len; i++)
        ok = add_topic(&copying, folder, &g_array_index(topics->groups, struct topic, i), i + 1,
                       failure);
    ok = ok && archive_read_unsorted((const char *const *)paths, &request, failure);
    tally_free(&request.tally);
    return ok && (g_hash_table_size(wanted) == 0 ||
                  fail(failure, EX_TEMPFAIL,
                       "the mail changed while it was read, so %s lacks %u of its examples", folder,
                       g_hash_table_size(wanted)));
}
