#include "trainer/archive/archive.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "config/path.h"
#include "trainer/archive/stored_file.h"
#include "trainer/archive/walk.h"

#define STANDARD_INPUT "-"

/* `status` is NULL for standard input, which is read from wherever it stands. */
static bool read_argument_file(struct scan *scan, const struct place *top, int fd,
                               const struct stat *status)
{
    g_autofree char *name = g_path_get_basename(scan->path->str);
    struct stored_file file = {.folder = top, .name = name, .is_argument = true};
    struct input input;
    bool ok;

    if (scan->request->listing != NULL) {
        listing_add_file(scan->request->listing, top, scan->path->str, fd, "");
        return true;
    }
    input_init_file(&input, fd, status);
    ok = stored_file_read(scan, &file, &input);
    /* Whoever writes to a pipe may take a broken one for a failure. */
    if (ok && status == NULL && lseek(fd, 0, SEEK_CUR) < 0)
        input_skip_all(&input);
    input_clear(&input);
    return ok;
}

static bool read_path(struct scan *scan, const struct place *top, const char *path)
{
    const struct archive_request *request = scan->request;
    const char *problem = NULL;
    struct stat status;
    int fd;
    bool ok;

    g_string_assign(scan->path, path);
    if (strcmp(path, STANDARD_INPUT) == 0)
        return read_argument_file(scan, top, STDIN_FILENO, NULL);
    fd = request->open != NULL ? request->open(request->open_context, path, &problem)
                               : open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    if (fd < 0 && (strstr(path, "imap:/") != NULL || strstr(path, "imaps:/") != NULL))
        return scan_fail(
            scan, EX_NOINPUT,
            "it is on an IMAP server; mirror it with mbsync (see mirrors.md in the manual)");
    if (fd < 0)
        return problem != NULL ? scan_fail(scan, EX_NOPERM, problem) : scan_fail_errno(scan, errno);
    if (fstat(fd, &status) != 0)
        ok = scan_fail_errno(scan, errno);
    else if (S_ISDIR(status.st_mode))
        ok = walk_folder(scan, top, fd);
    else
        ok = read_argument_file(scan, top, fd, &status);
    close(fd);
    return ok;
}

static bool fail_empty(struct scan *scan, const char *path, const char *advice)
{
    if (scan->request->listing != NULL)
        return true;

    g_autofree char *skipped = tally_describe_skipped(scan->request->tally);

    if (scan->foreign != NULL)
        return fail(scan->failure, EX_NOINPUT, "no usable mail in %s: it is %s; %s", path,
                    scan->foreign->phrase, scan->foreign->remedy);
    if (skipped == NULL)
        return fail(scan->failure, EX_NOINPUT, "no mail in %s", path);
    return fail(scan->failure, EX_NOINPUT, "no usable mail in %s (skipped: %s)%s", path, skipped,
                advice);
}

static const char *path_of(const char *archive)
{
    return g_file_test(archive, G_FILE_TEST_EXISTS) ? archive : path_of_archive(archive);
}

static bool read_archive(struct scan *scan, const char *argument)
{
    const char *path = path_of(argument);
    bool named = path != argument;
    size_t before = scan->messages;
    g_autofree char *name = NULL;
    struct place top;
    bool ok;

    if (named) {
        g_autofree char *typed = g_strndup(argument, path - 1 - argument);
        const char *problem;

        name = category_name_normalise(typed, &problem);
        if (name == NULL)
            return fail(scan->failure, EX_USAGE, "the category name \"%s\" %s", typed, problem);
    }
    place_init(&top, &scan->rules, name);
    scan_note_place(scan, &top);
    if (top.skipped != NULL)
        ok = scan_skip(scan, &top, NULL);
    else
        ok = read_path(scan, &top, path) &&
             (scan->messages > before ||
              fail_empty(scan, path,
                         named ? ""
                               : "; an archive has a folder or mailbox for each category, and "
                                 "NAME=PATH gives one category"));
    place_clear(&top);
    return ok;
}

/* A pipe can be read only once. Errors are left for the reading itself to meet. */
static void preview(struct scan *reading, const char *const *archives)
{
    struct archive_request request = *reading->request;
    struct failure ignored;
    struct scan scan;

    request.tally = tally_new();
    request.copy = NULL;
    request.inbox = INBOX_LEFT; /* even a skipped inbox tells whose mail this is */
    if (scan_init(&scan, &request, SCAN_LABELLED, &ignored)) {
        scan_begin_preview(&scan);
        for (; *archives != NULL; archives++) {
            const char *path = path_of(*archives);

            if (strcmp(path, STANDARD_INPUT) != 0 &&
                g_file_test(path, G_FILE_TEST_IS_DIR | G_FILE_TEST_IS_REGULAR))
                read_archive(&scan, *archives);
        }
        scan_end_preview(&scan, reading);
    }
    scan_clear(&scan);
    tally_free(&request.tally);
}

bool archive_read_labelled(const char *const *archives, const struct archive_request *request,
                           struct failure *failure)
{
    struct tally *tally = request->tally;
    struct scan scan;
    bool ok = scan_init(&scan, request, SCAN_LABELLED, failure);

    if (ok && request->listing == NULL)
        preview(&scan, archives);
    for (size_t i = 0; ok && archives[i] != NULL; i++) {
        bool had_inbox = tally->has_inbox;

        tally->has_inbox = false;
        ok = read_archive(&scan, archives[i]);
        tally->lacks_inbox |= !tally->has_inbox;
        tally->has_inbox |= had_inbox;
    }
    if (ok && scan.messages == 0)
        ok = fail_empty(&scan, "the archives", "");
    scan_clear(&scan);
    return ok;
}

static bool read_paths(const char *const *paths, const struct archive_request *request,
                       enum scan_purpose purpose, struct failure *failure)
{
    static const char *const standard_input[] = {STANDARD_INPUT, NULL};
    struct scan scan;
    struct place top;
    bool ok = scan_init(&scan, request, purpose, failure);

    if (paths == NULL || paths[0] == NULL)
        paths = standard_input;
    place_init(&top, NULL, NULL);
    for (size_t i = 0; ok && paths[i] != NULL; i++)
        ok = read_path(&scan, &top, purpose == SCAN_UNSORTED ? path_of(paths[i]) : paths[i]);
    if (ok && scan.messages == 0 && purpose == SCAN_UNLABELLED)
        ok = fail_empty(&scan, paths[1] == NULL ? paths[0] : "any of these paths", "");
    place_clear(&top);
    scan_clear(&scan);
    return ok;
}

bool archive_read_unlabelled(const char *const *paths, const struct archive_request *request,
                             struct failure *failure)
{
    return read_paths(paths, request, SCAN_UNLABELLED, failure);
}

bool archive_read_unsorted(const char *const *paths, const struct archive_request *request,
                           struct failure *failure)
{
    return read_paths(paths, request, SCAN_UNSORTED, failure);
}
