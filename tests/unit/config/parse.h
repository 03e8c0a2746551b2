/* What the configuration's tests share. */
#ifndef TESTS_UNIT_CONFIG_PARSE_H
#define TESTS_UNIT_CONFIG_PARSE_H

/* First, because cmocka makes a macro of the name `fail`. */
#include "config/config.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* The text as if it were /etc/mv/c.yaml. It must be valid. */
struct config *parse(const char *text);

/* The text must be refused, with a message that names the line and holds `words`. */
void assert_refused(const char *text, int line, const char *words);

#endif
