/* What the names of files and folders in a mail store mean. */
#ifndef TRAINER_ARCHIVE_NAMES_H
#define TRAINER_ARCHIVE_NAMES_H

#include <stdbool.h>

#include "trainer/archive/system_names.h"

/* Each is further from being a topic than the one before. */
enum folder_role {
    ROLE_TOPIC,
    ROLE_INBOX,
    ROLE_ARCHIVE,
    ROLE_ASIDE,   /* sent mail, and unsure */
    ROLE_DISCARD, /* junk, trash and drafts */
};

/* From IMAP's modified UTF-7. Any other name is copied as it is. The caller g_free()s it. */
char *name_decode(const char *name);

/* Without endings such as .mbox, .sbd and .tar.gz. The caller g_free()s it. */
char *name_stem(const char *name);

/* For comparing names whatever their case and Unicode form. The caller g_free()s it. */
char *name_fold(const char *name);

/* `name` is decoded. */
enum folder_role name_role(const char *name);
/* What the table says of it, whatever its case, accents and separators; or SYSTEM_KINDS. */
enum system_kind name_system_kind(const char *name);

/* An index or other bookkeeping of a mail program. */
bool name_is_index(const char *name);
/* MH's name for a removed message. */
bool name_is_removed(const char *name);
/* All digits, as in MH folders and news spools. */
bool name_is_number(const char *name);
/* Ends in .eml or .emlx, or in .mbox, whether or not it is compressed. */
bool name_is_message(const char *name);
bool name_is_mailbox(const char *name);

/* Ends in a type, such as .html or .pdf, that plain text is not saved as. */
bool name_has_other_type(const char *name);

/* What follows ":2," in a Maildir message's name, or NULL. */
const char *name_maildir_flags(const char *name);

#endif
