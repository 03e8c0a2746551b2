#include "model/words/zones.h"

#include <string.h>

static bool opens_signature(const char *line)
{
    return line[0] == '-' && line[1] == '-' && line[2 + strspn(line + 2, " ")] == '\n';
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

        zones->line = (char *)memchr(line, '\n', (size_t)(zones->end - line)) + 1;
        zones->in_signature |= opens_signature(line);
        while (zone == ZONE_QUOTED && (*line == '>' || *line == ' '))
            *line++ = ' ';
    } while (zones->line < zones->end && line_zone(zones) == zone);
    return zone;
}
