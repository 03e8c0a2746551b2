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

struct place {
    const struct category_settings *settings; /* NULL for unlabelled mail */
    enum place_kind kind;
    int depth;
    bool branches; /* each child is a category of its own */
    bool below_maildir;
    bool given; /* named on the command line */
    bool skips_inbox;

    char *name; /* as a mail program would show it; NULL at the top */
    enum folder_role role;
    char *group; /* the newsgroup that a spool would keep here, or NULL */

    bool inbox;         /* it is the inbox, and no category */
    const char *header; /* names the categories, before `category` does; or NULL */
    char *category;     /* or NULL */
    char *skipped;      /* why no mail is read here, or NULL */
};

/* The top of an archive. `name`, if there is one, is the category of all that lies below. */
void place_init(struct place *place, const struct category_settings *settings, bool skips_inbox,
                const char *name);

/* `in_maildir` says that the parent has a cur/. */
void place_enter_folder(const struct place *parent, const char *name, bool in_maildir,
                        struct place *place_r);

/* For a file of many messages. `is_archive` says that it was itself given as the archive. */
void place_enter_mailbox(const struct place *parent, const char *name, bool is_archive,
                         struct place *place_r);

/* Whether anything below could be read. */
bool place_is_worth_listing(const struct place *place);

static inline bool place_holds_maildir_messages(const struct place *place)
{
    return place->kind == PLACE_CUR || place->kind == PLACE_NEW;
}

void place_clear(struct place *place);

#endif
