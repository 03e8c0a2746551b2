#include "config/overrides.h"

#include "config/config.h"
#include "config/key_search.h"

bool override_parse_share(const char *text, void *field, struct failure *failure)
{
    static const struct config_key key = {.type = KEY_SHARE};
    struct share_override *share = field;

    share->set = true;
    return config_key_parse(&key, text, &share->value, failure);
}

bool override_parse_inbox(const char *text, void *field, struct failure *failure)
{
    struct inbox_override *inbox = field;

    inbox->set = true;
    return config_key_parse(key_find(training_keys, "inbox"), text, &inbox->value, failure);
}

/* A list that was written has its array, even if it is empty. */
static void override_categories(const struct category_settings *own,
                                struct category_settings *settings)
{
    if (own->header != NULL)
        settings->header = own->header;
    if (own->include.items != NULL)
        settings->include = own->include;
    if (own->exclude.items != NULL)
        settings->exclude = own->exclude;
    if (own->rename.pairs != NULL)
        settings->rename = own->rename;
}

void overrides_apply(const struct overrides *overrides, struct config *config)
{
    override_categories(&overrides->categories, &config->categories);
    if (overrides->categories.header != NULL)
        text_settings_ignore(&config->text, overrides->categories.header);
    if (overrides->inbox.set)
        config->training.inbox = overrides->inbox.value;
    if (config->threshold_given)
        return;
    if (overrides->min_confidence.set) {
        config->verdict.min_confidence = overrides->min_confidence.value;
        /* An inherited precision would outrank it. */
        config->verdict.precision = 0;
    }
    if (overrides->precision.set)
        config->verdict.precision = overrides->precision.value;
}
