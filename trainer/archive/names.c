#include "trainer/archive/names.h"

#include <glib.h>
#include <string.h>
#include <unicode/ucnv.h>

#include "model/score/verdict.h"

enum {
    TYPE_LENGTH_MAX = sizeof(".plist") - 1
};

/* As plain_name() gives them, and each between bars. */
/* clang-format off */
static const char *const role_names[] = {
    [ROLE_INBOX] =
        "|inbox|收件箱|收件匣|收件夾|收件夹|受信トレイ|受信箱|받은편지함|받은메일함|",
    [ROLE_ARCHIVE] =
        "|archive|archives|archived|allmail|[gmail]|[googlemail]|存档|归档|已归档|所有邮件|封存|"
        "存檔|歸檔|全部郵件|所有郵件|アーカイブ|すべてのメール|보관|보관함|전체보관함|보관편지함|",
    [ROLE_ASIDE] =
        "|" UNSURE_NAME "|sent|sentitems|sentmail|sentmessages|outbox|unsentmessages|"
        "conversationhistory|syncissues|已发送|已发送邮件|已发送的邮件|已发邮件|已发出邮件|发件箱|"
        "已發送|已傳送|已傳送郵件|已傳送的郵件|寄件備份|寄件備份匣|寄件匣|寄件箱|送信済み|"
        "送信済みアイテム|送信済みトレイ|送信済みメール|送信トレイ|送信箱|보낸편지함|보낸메일함|"
        "보낼편지함|",
    [ROLE_DISCARD] =
        "|junk|junkemail|junkmail|spam|bulkmail|trash|bin|deleted|deleteditems|"
        "deletedmessages|draft|drafts|postponed|templates|垃圾邮件|垃圾箱|已删除|已删除邮件|"
        "已删除的邮件|废件箱|废纸篓|草稿|草稿箱|草稿夹|垃圾郵件|垃圾信件|垃圾桶|已刪除|已刪除郵件|"
        "已刪除的郵件|刪除的郵件|草稿匣|迷惑メール|ゴミ箱|ごみ箱|削除済み|削除済みアイテム|下書き|"
        "스팸|스팸함|스팸메일함|스팸편지함|정크|정크메일|휴지통|지운편지함|임시보관함|",
};
/* clang-format on */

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
    "dovecot-uid",
    "dovecot-keywords",
    "dovecot-acl",
    "dovecot-virtual",
    "dovecot.index",
    "dovecot.list.",
    "dovecot.mailbox.",
    "courierimap",
    "courierpop",
    "cyrus.header",
    "cyrus.index",
    "cyrus.cache",
    "maildirfolder",
    "maildirsize",
    "msgFilterRules.",
    "filterlog.html",
    "popstate.dat",
    "table_of_contents",
    "__MACOSX",
    "lost+found",
    "Thumbs.db",
    "desktop.ini",
    NULL,
};

static const char *const index_endings[] = {
    ".msf", ".mozmsgs", ".lock", ".sieve", ".svbin", ".cmeta", ".ibex.index", NULL,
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

/* Between bars, without separators, and without a number at the end: "Junk-1", "Archive 2019". */
static char *plain_name(const char *folded)
{
    static const char separators[] = " -_.";
    GString *plain = g_string_new("|");
    size_t length = strlen(folded);

    while (length > 0 && g_ascii_isdigit(folded[length - 1]))
        length--;
    if (length == 0 || strchr(separators, folded[length - 1]) == NULL)
        length = strlen(folded);
    for (size_t i = 0; i < length; i++) {
        if (strchr(separators, folded[i]) == NULL)
            g_string_append_c(plain, folded[i] != '|' ? folded[i] : '/');
    }
    return g_string_free(g_string_append_c(plain, '|'), FALSE);
}

static enum folder_role listed_role(const char *folded)
{
    g_autofree char *plain = plain_name(folded);

    for (enum folder_role role = ROLE_INBOX; role <= ROLE_DISCARD; role++) {
        if (strstr(role_names[role], plain) != NULL)
            return role;
    }
    return ROLE_TOPIC;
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
    return has_ending(name, (const char *const[]){".eml", NULL});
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
