#include "model/text/segment/zones.h"

#include <string.h>

#include "model/text/segment/ascii.h"

/* No prefix holds a line break, so the comparison stays within the line. */
static bool starts_with(const char *line, const char *prefix)
{
    return strncmp(line, prefix, strlen(prefix)) == 0;
}

static bool is_armour_header(const char *line, const char *end)
{
    while (line < end && ascii_is_alnum(*line))
        line++;
    return line < end && *line == ':';
}

static bool is_base64(const char *line, const char *end)
{
    while (line < end && (ascii_is_alnum(*line) || *line == '+' || *line == '/' || *line == '='))
        line++;
    return line == end;
}

static void begin_armour(struct zones *zones, const char *label, bool quoted)
{
    zones->dash_escaped = starts_with(label, " signed");
    zones->armour = zones->dash_escaped ? ARMOUR_PREAMBLE : ARMOUR_HEADERS;
    if (starts_with(label, " message") && !quoted)
        zones->notes |= NOTE_ENCRYPTED;
}

/* RFC 4880, 6.2. Armour that was cut short ends at the first line that does not look like it. */
static bool is_armour(struct zones *zones, const char *line, const char *end, bool quoted)
{
    static const char begin[] = "-----begin pgp";

    if (starts_with(line, begin)) {
        begin_armour(zones, line + strlen(begin), quoted);
        return true;
    }
    if (zones->armour == ARMOUR_NONE)
        return false;
    if (zones->armour != ARMOUR_DATA && is_armour_header(line, end))
        return true;
    if (zones->armour != ARMOUR_PREAMBLE && is_base64(line, end)) {
        zones->armour = ARMOUR_DATA;
        return true;
    }
    zones->armour = ARMOUR_NONE;
    return starts_with(line, "-----end pgp");
}

/* A line that begins with a dash, or that follows armour. */
static void read_special_line(struct zones *zones, char *line, const char *end, bool quoted)
{
    while (end > line && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    if (is_armour(zones, line, end, quoted)) {
        memset(line, ' ', (size_t)(end - line));
        return;
    }
    if (zones->dash_escaped && starts_with(line, "- -")) {
        *line = ' ';
        line += 2;
    }
    if (!quoted && end - line == 2 && starts_with(line, "--"))
        zones->in_signature = true;
}

static enum word_zone line_zone(const struct zones *zones)
{
    if (*zones->line == '>')
        return ZONE_QUOTED;
    return zones->in_signature ? ZONE_SIGNATURE : ZONE_BODY;
}

enum word_zone zones_next(struct zones *zones)
{
    enum word_zone zone = line_zone(zones);

    do {
        char *line = zones->line;
        char *end = memchr(line, '\n', (size_t)(zones->end - line));

        while (zone == ZONE_QUOTED && (*line == '>' || *line == ' '))
            *line++ = ' ';
        if (*line == '-' || zones->armour != ARMOUR_NONE)
            read_special_line(zones, line, end, zone == ZONE_QUOTED);
        zones->line = end + 1;
    } while (zones->line < zones->end && line_zone(zones) == zone);
    return zone;
}
