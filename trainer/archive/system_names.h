/*
 * What Outlook, Gmail, Thunderbird, Apple Mail and Roundcube call their own folders and labels.
 * Each language has a row, with a string of names between bars for each kind. All rows apply to
 * every archive, so a name is left out if people are likely to give it to a topic.
 */
#ifndef TRAINER_ARCHIVE_SYSTEM_NAMES_H
#define TRAINER_ARCHIVE_SYSTEM_NAMES_H

#include <stddef.h>

enum system_kind {
    SYSTEM_INBOX,
    SYSTEM_ARCHIVE,
    SYSTEM_ASIDE,   /* sent and outgoing mail */
    SYSTEM_DISCARD, /* trash, drafts and junk */

    /* Only among Gmail's labels. */
    SYSTEM_UNREAD,
    SYSTEM_MARK, /* opened, important, starred */
    SYSTEM_TAB,  /* the word that the name of each tab begins with */
    SYSTEM_KINDS,
};

/* English comes first, and a row of NULLs last. */
extern const char *const system_names[][SYSTEM_KINDS];

#endif
