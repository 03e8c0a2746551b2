/*
 * Where in an archive a folder or mailbox stands, and so which category its mail has. A place
 * follows from names alone, so a folder on disk and one in a tar file mean the same.
 */
#ifndef TRAINER_ARCHIVE_PLACE_H
#define TRAINER_ARCHIVE_PLACE_H

#include "trainer/archive/categories.h"

enum {
    FOLDER_DEPTH_LIMIT = 64
};

enum place_kind {
    PLACE_PLAIN,
    PLACE_DOTTED, /* a Maildir++ folder, or just a hidden one: only its cur/ and new/ hold mail */
    PLACE_CUR,
    PLACE_NEW,
    PLACE_TMP,
    PLACE_IGNORED,
};

struct place_rules {
    const struct category_settings *settings;
    bool skips_inbox;
    GHashTable *non_topics; /* names whose mail shows them to be no topic, each to why; or NULL */
};

/* Like category_for_name(), and heeds `non_topics` by changing the role. */
char *place_rules_category(const struct place_rules *rules, const char *name,
                           enum folder_role *role, char **reason_r);

/* What a folder's own children show it to be. */
enum store_sign {
    SIGN_NONE,
    SIGN_MBOXES,  /* .imap/: Dovecot keeps a tree of mbox files there */
    SIGN_MAILDIR, /* cur/, or INBOX/cur/ in its stead */
};

enum mailbox_origin {
    MAILBOX_FOUND,   /* in a folder or pack */
    MAILBOX_GIVEN,   /* as the archive itself */
    MAILBOX_TAKEOUT, /* either, and written by Google Takeout */
};

struct place {
    const struct place_rules *rules; /* NULL for unlabelled mail */
    enum place_kind kind;
    int depth;
    bool branches;         /* each child is a category of its own */
    enum store_sign store; /* the strongest sign in the folders above */
    bool given;            /* named on the command line */
    bool in_bundle;        /* in a folder named NAME.mbox, as Apple Mail keeps a mailbox */

    char *name; /* as a mail program would show it; NULL at the top */
    enum folder_role role;
    char *group; /* the newsgroup that a spool would keep here, or NULL */

    bool inbox;         /* it is the inbox, and no category */
    const char *header; /* names the categories, before `category` does; or NULL */
    char *category;     /* or NULL */
    char *skipped;      /* why no mail is read here, or NULL */
};

/* The top of an archive. `name`, if there is one, is the category of all that lies below. */
void place_init(struct place *place, const struct place_rules *rules, const char *name);

/* `sign` is the parent's. */
void place_enter_folder(const struct place *parent, const char *name, enum store_sign sign,
                        struct place *place_r);

/* For a file of many messages. */
void place_enter_mailbox(const struct place *parent, const char *name, enum mailbox_origin origin,
                         struct place *place_r);

/* Whether anything below could be read. */
bool place_is_worth_listing(const struct place *place);

static inline bool place_holds_maildir_messages(const struct place *place)
{
    return place->kind == PLACE_CUR || place->kind == PLACE_NEW;
}

void place_clear(struct place *place);

#endif
