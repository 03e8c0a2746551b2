/* The parts of `mailvane check`. None of them changes anything. */
#ifndef TRAINER_CLI_CHECK_CHECK_H
#define TRAINER_CLI_CHECK_CHECK_H

#include "config/config.h"
#include "config/network.h"
#include "trainer/cli/check/access.h"
#include "trainer/cli/check/findings.h"

/* `milter` is whom the milter runs as, or NULL if that is unknown or cannot be tried. */
void check_models(const struct config *config, const struct account *milter,
                  struct findings *findings);

/* Whether `train --all` will be able to read them. */
void check_archives(const struct model_entry *entry, struct findings *findings);

void check_socket(const struct endpoint *endpoint, struct findings *findings);

/* Asks postconf(1), and prints the commands that would add the milter to those it lists. */
void check_postfix(const struct endpoint *endpoint, bool routes, struct findings *findings);

#endif
