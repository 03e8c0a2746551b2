/* The page that `report --html` writes. */
#ifndef TRAINER_CLI_PAGE_LIVE_PAGE_H
#define TRAINER_CLI_PAGE_LIVE_PAGE_H

#include "trainer/cli/live_output.h"

bool live_page_write(const char *path, const struct live_report *report, struct failure *failure);

#endif
