#include "trainer/archive/names.h"

#include <glib.h>
#include <string.h>
#include <unicode/ucnv.h>

#include "model/score/verdict.h"

enum {
    TYPE_LENGTH_MAX = sizeof(".plist") - 1,
    SHORT_NAME = 4, /* characters */
};

/* Programs that keep a flat list of folders put these before a name, with a dot or a slash. */
static const struct parent {
    const char *name;
    enum folder_role role; /* the least that its children have */
} parents[] = {
    {"inbox", ROLE_TOPIC},
    {"[imap]", ROLE_TOPIC},
    {"[gmail]", ROLE_ARCHIVE},
    {"[google mail]", ROLE_ARCHIVE},
};

static const char *const index_prefixes[] = {
    "dovecot-uid",    "dovecot-keywords", "dovecot-acl",       "dovecot-virtual",
    "dovecot.index",  "dovecot.list.",    "dovecot.mailbox.",  "dovecot.map.",
    "courierimap",    "courierpop",       "cyrus.header",      "cyrus.index",
    "cyrus.cache",    "maildirfolder",    "maildirsize",       "msgFilterRules.",
    "filterlog.html", "popstate.dat",     "table_of_contents", "__MACOSX",
    "lost+found",     "Thumbs.db",        "desktop.ini",       NULL,
};

static const char *const index_endings[] = {
    ".msf", ".mozmsgs", ".lock", ".sieve", ".svbin", ".cmeta", ".ibex.index", ".emlxpart", NULL,
};

static const char *const compressed_endings[] = {
    ".gz", ".xz", ".bz2", ".zst", ".zstd", ".tgz", ".txz", ".tbz2", ".tzst", NULL,
};

static const char *const folder_endings[] = {".mbox", ".mbx", ".sbd", ".txt", ".tar", ".zip", NULL};

/* The length of what comes before one of the endings, which is `length` if none is there. */
static size_t without_ending(const char *name, size_t length, const char *const *endings)
{
    for (; *endings != NULL; endings++) {
        size_t ending = strlen(*endings);

        if (length > ending && name[length - ending] == '.' &&
            g_ascii_strncasecmp(name + length - ending, *endings, ending) == 0)
            return length - ending;
    }
    return length;
}

static bool has_ending(const char *name, const char *const *endings)
{
    size_t length;

    if (strchr(name, '.') == NULL)
        return false;
    length = without_ending(name, strlen(name), compressed_endings);
    return without_ending(name, length, endings) < length;
}

char *name_decode(const char *name)
{
    char decoded[1024];
    UErrorCode status = U_ZERO_ERROR;
    int32_t length;

    if (strchr(name, '&') == NULL)
        return g_strdup(name);
    length =
        ucnv_convert("UTF-8", "IMAP-mailbox-name", decoded, sizeof(decoded), name, -1, &status);
    if (status != U_ZERO_ERROR || strlen(decoded) != (size_t)length ||
        strstr(decoded, "\uFFFD") != NULL)
        return g_strdup(name);
    return g_strdup(decoded);
}

char *name_stem(const char *name)
{
    size_t length = without_ending(name, strlen(name), compressed_endings);
    size_t shorter;

    while ((shorter = without_ending(name, length, folder_endings)) < length)
        length = shorter;
    return g_strndup(name, length);
}

char *name_fold(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);

    return g_strstrip(g_utf8_normalize(folded, -1, G_NORMALIZE_NFC));
}

static bool is_accent(gunichar character)
{
    return character >= 0x300 && character <= 0x36f;
}

/* For the caller to g_free(). A short name keeps its accents, lest "COP" be the Turkish bin. */
static char *lookup_key(const char *name, size_t length)
{
    g_autofree char *valid = g_utf8_make_valid(name, (gssize)length);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    g_autofree char *apart = g_utf8_normalize(folded, -1, G_NORMALIZE_NFKD);
    bool keeps_accents = g_utf8_strlen(valid, -1) <= SHORT_NAME;
    GString *key = g_string_new(NULL);

    for (const char *at = apart; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);

        if (g_utf8_strchr(" -_.()'\u2019\u200c", -1, character) == NULL &&
            (keeps_accents || !is_accent(character)))
            g_string_append_unichar(key, character);
    }
    return g_string_free(key, FALSE);
}

static void *index_system_names(void *unused)
{
    GHashTable *kinds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    (void)unused;
    g_hash_table_insert(kinds, g_strdup(UNSURE_NAME), GINT_TO_POINTER(SYSTEM_ASIDE));
    for (size_t language = 0; system_names[language][0] != NULL; language++) {
        for (int kind = 0; kind < SYSTEM_KINDS; kind++) {
            g_auto(GStrv) names = g_strsplit(system_names[language][kind], "|", -1);

            for (char **name = names; *name != NULL; name++)
                g_hash_table_insert(kinds, lookup_key(*name, strlen(*name)), GINT_TO_POINTER(kind));
        }
    }
    return kinds;
}

static enum system_kind listed_kind(const char *name, size_t length)
{
    static GOnce once = G_ONCE_INIT;
    GHashTable *kinds = g_once(&once, index_system_names, NULL);
    g_autofree char *key = lookup_key(name, length);
    void *kind;

    return g_hash_table_lookup_extended(kinds, key, NULL, &kind) ? GPOINTER_TO_INT(kind)
                                                                 : SYSTEM_KINDS;
}

enum system_kind name_system_kind(const char *name)
{
    g_autofree char *folded = name_fold(name);

    return listed_kind(folded, strlen(folded));
}

/* The length without what tells like folders apart: "Junk-1", "Archive 2019", "Sent (Work)". */
static size_t without_qualifier(const char *name)
{
    const char *bracket = strrchr(name, '(');
    size_t length = strlen(name);

    if (bracket != NULL && bracket > name && name[length - 1] == ')')
        return (size_t)(bracket - name);
    while (length > 0 && g_ascii_isdigit(name[length - 1]))
        length--;
    return length > 0 && strchr(" -_.", name[length - 1]) != NULL ? length - 1 : strlen(name);
}

static enum folder_role listed_role(const char *folded)
{
    static const enum folder_role roles[SYSTEM_KINDS + 1] = {
        [SYSTEM_INBOX] = ROLE_INBOX,
        [SYSTEM_ARCHIVE] = ROLE_ARCHIVE,
        [SYSTEM_ASIDE] = ROLE_ASIDE,
        [SYSTEM_DISCARD] = ROLE_DISCARD,
    };

    return roles[listed_kind(folded, without_qualifier(folded))];
}

enum folder_role name_role(const char *name)
{
    g_autofree char *folded = name_fold(name);

    for (size_t i = 0; i < G_N_ELEMENTS(parents); i++) {
        size_t length = strlen(parents[i].name);

        if (g_str_has_prefix(folded, parents[i].name) &&
            (folded[length] == '.' || folded[length] == '/')) {
            enum folder_role own = listed_role(folded + length + 1);

            return MAX(own, parents[i].role);
        }
    }
    return listed_role(folded);
}

bool name_is_index(const char *name)
{
    for (const char *const *prefix = index_prefixes; *prefix != NULL; prefix++) {
        if (name[0] == (*prefix)[0] && g_str_has_prefix(name, *prefix))
            return true;
    }
    return has_ending(name, index_endings);
}

bool name_is_number(const char *name)
{
    return name[0] != '\0' && name[strspn(name, "0123456789")] == '\0';
}

bool name_is_removed(const char *name)
{
    return (name[0] == ',' || name[0] == '#') && name_is_number(name + 1);
}

bool name_is_message(const char *name)
{
    return has_ending(name, (const char *const[]){".eml", ".emlx", NULL});
}

bool name_is_mailbox(const char *name)
{
    return has_ending(name, (const char *const[]){".mbox", ".mbx", NULL});
}

bool name_has_other_type(const char *name)
{
    static const char *const text_endings[] = {".txt", ".text", ".eml", ".md", NULL};
    size_t length = without_ending(name, strlen(name), compressed_endings);
    const char *dot = memrchr(name, '.', length);

    return dot != NULL && g_ascii_isalpha(dot[1]) && name + length - dot <= TYPE_LENGTH_MAX &&
           !has_ending(name, text_endings);
}

const char *name_maildir_flags(const char *name)
{
    const char *comma = strrchr(name, ',');

    /* Where a file's name may not hold a colon, programs use one of the others. */
    if (comma == NULL || comma - name < 2 || comma[-1] != '2' || strchr(":;!", comma[-2]) == NULL)
        return NULL;
    return comma + 1;
}
