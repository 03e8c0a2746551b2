/* What a route takes from the mail that was routed before, and leaves for the mail to come. */
#ifndef MILTER_CONVERSATION_H
#define MILTER_CONVERSATION_H

#include "config/routing.h"
#include "model/score/model.h"

/* route_thread_category(), from the milter's own memory. */
const char *conversation_category(const struct named_map *entry, const struct model *model,
                                  const struct text *text);

/* So that replies take the same route, unless that was for want of a category. */
void conversation_note_route(const struct named_map *entry, const struct text *text,
                             const struct route *route);

/* So that a routed message is known if it comes back: the MTA writes this id in its Received. */
void conversation_note_passage(const char *queue_id, bool by_thread);

/* Whether a Received header records such a passage. If so, sets `by_thread_r`. */
bool conversation_has_passed(const char *received, bool *by_thread_r);

#endif
