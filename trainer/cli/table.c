#include "trainer/cli/table.h"

#include <glib.h>
#include <string.h>

#include "trainer/base/safe_text.h"

enum {
    COLUMN_GAP = 2
};

struct table {
    const char *alignment;
    size_t columns;
    size_t *widths;
    GPtrArray *cells;
};

static size_t display_width(const char *text)
{
    size_t width = 0;

    for (; *text != '\0'; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);

        if (!g_unichar_iszerowidth(c))
            width += g_unichar_iswide(c) ? 2 : 1;
    }
    return width;
}

struct table *table_new(const char *alignment)
{
    struct table *table = g_new(struct table, 1);

    table->alignment = alignment;
    table->columns = strlen(alignment);
    table->widths = g_new0(size_t, table->columns);
    table->cells = g_ptr_array_new_with_free_func(g_free);
    return table;
}

void table_add(struct table *table, const char *format, ...)
{
    g_autofree char *text = NULL;
    va_list arguments;

    va_start(arguments, format);
    text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    for (char *rest = text; rest != NULL;) {
        char *cell = safe_text(strsep(&rest, "\t"));
        size_t *width = &table->widths[table->cells->len % table->columns];

        *width = MAX(*width, display_width(cell));
        g_ptr_array_add(table->cells, cell);
    }
}

void table_print(const struct table *table, FILE *out)
{
    int spaces = 0; /* owed before the next text, so that no line ends in blanks */

    for (size_t i = 0; i < table->cells->len; i++) {
        const char *cell = table->cells->pdata[i];
        size_t column = i % table->columns;
        int padding = (int)(table->widths[column] - display_width(cell));

        if (table->alignment[column] == 'r') {
            spaces += padding;
            padding = 0;
        }
        if (cell[0] != '\0') {
            fprintf(out, "%*s%s", spaces, "", cell);
            spaces = 0;
        }
        spaces += padding + COLUMN_GAP;
        if (column + 1 == table->columns || i + 1 == table->cells->len) {
            fputc('\n', out);
            spaces = 0;
        }
    }
}

void table_free(struct table **table)
{
    if (*table == NULL)
        return;
    g_ptr_array_unref((*table)->cells);
    g_free((*table)->widths);
    g_clear_pointer(table, g_free);
}
