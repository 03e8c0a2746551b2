/* Tables for a terminal, aligned by display width so that CJK names line up. */
#ifndef TRAINER_CLI_TABLE_H
#define TRAINER_CLI_TABLE_H

#include <stdio.h>

struct table;

/* `alignment` has one letter per column, 'l' or 'r', and must outlast the table. */
struct table *table_new(const char *alignment);

/* Adds one cell, or several separated by tabs. Cells fill the table row by row. */
void table_add(struct table *table, const char *format, ...) __attribute__((format(printf, 2, 3)));

void table_print(const struct table *table, FILE *out);
void table_free(struct table **table);

#endif
