/*
 * The least that a classifying milter can cost: it receives each message, with every reply that
 * the protocol can spare turned off, and adds three fixed headers.
 */
#include <stdbool.h>
#include <stdio.h>
#include <sysexits.h>

#include <libmilter/mfapi.h>

static sfsistat on_negotiate(SMFICTX *context, unsigned long actions, unsigned long steps,
                             unsigned long unused2, unsigned long unused3, unsigned long *actions_r,
                             unsigned long *steps_r, unsigned long *unused2_r,
                             unsigned long *unused3_r)
{
    (void)context, (void)unused2, (void)unused3;
    *actions_r = actions & SMFIF_ADDHDRS;
    *steps_r |= steps & (SMFIP_NR_HDR | SMFIP_NR_EOH | SMFIP_NR_BODY);
    *unused2_r = *unused3_r = 0;
    return SMFIS_CONTINUE;
}

static sfsistat on_header(SMFICTX *context, char *name, char *value)
{
    (void)context, (void)name, (void)value;
    return SMFIS_NOREPLY;
}

/* Without this stage, libmilter may never answer for a message that has no headers. */
static sfsistat on_end_of_headers(SMFICTX *context)
{
    (void)context;
    return SMFIS_NOREPLY;
}

static sfsistat on_body(SMFICTX *context, unsigned char *bytes, size_t length)
{
    (void)context, (void)bytes, (void)length;
    return SMFIS_NOREPLY;
}

static sfsistat on_end(SMFICTX *context)
{
    smfi_addheader(context, "X-Mailvane-Category", "sci.space");
    smfi_addheader(context, "X-Mailvane-Votes", "sci.space=812, sci.med=97, sci.electronics=41");
    smfi_addheader(context, "X-Mailvane-Status",
                   "confidence=0.98; method=combined; imcm=sci.space:2140/5200;\n"
                   "\tsr=sci.space; model=3f9c01ab");
    return SMFIS_CONTINUE;
}

int main(int argc, char **argv)
{
    struct smfiDesc filter = {
        .xxfi_name = "header_milter",
        .xxfi_version = SMFI_VERSION,
        .xxfi_flags = SMFIF_ADDHDRS,
        .xxfi_negotiate = on_negotiate,
        .xxfi_header = on_header,
        .xxfi_eoh = on_end_of_headers,
        .xxfi_body = on_body,
        .xxfi_eom = on_end,
    };

    if (argc != 2) {
        fputs("usage: header_milter unix:PATH\n", stderr);
        return EX_USAGE;
    }
    if (smfi_setconn(argv[1]) != MI_SUCCESS || smfi_register(filter) != MI_SUCCESS)
        return EX_SOFTWARE;
    return smfi_main() == MI_SUCCESS ? EX_OK : EX_UNAVAILABLE;
}
