/* The attributes and inline styles that plainly hide text. Style sheets are not consulted. */
#ifndef MODEL_TEXT_HTML_STYLE_H
#define MODEL_TEXT_HTML_STYLE_H

/* Each takes an enum html_look and returns it changed. Names come in lower case. */
unsigned html_style_attribute(unsigned look, const char *name);

/* `declaration` is "property:value" without blanks. */
unsigned html_style_declaration(unsigned look, const char *declaration);

#endif
