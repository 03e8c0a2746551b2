#include "trainer/store/marks.h"

#include <fcntl.h>
#include <unistd.h>

#include "trainer/base/folder.h"
#include "trainer/base/safe_text.h"

struct marks marks_read(const char *model_folder)
{
    int folder = open(model_folder, O_PATH | O_CLOEXEC);

    if (folder < 0)
        return (struct marks){0};

    g_autofree char *reason = folder_read(folder, MARK_REFUSED);
    struct marks marks = {folder_has(folder, MARK_PINNED),
                          reason != NULL ? safe_text(g_strchomp(reason)) : NULL};

    close(folder);
    return marks;
}
