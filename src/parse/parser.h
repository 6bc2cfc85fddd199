/*
 * parser.h
 *	  Recursive descent over PPL text.  No catalog access.
 *
 * No word is reserved: a keyword is a word that a rule asks for, in any letter
 * case.  Tokens are scanned one ahead, and a rule whose token depends on
 * context (logs-2021.01*, a search term) scans the characters itself.  To look
 * further ahead, copy the PplParser and advance the copy.
 */
#ifndef PPL_PARSER_H
#define PPL_PARSER_H

#include "error.h"
#include "parse/syntax.h"

typedef enum PplTokenKind
{
	PPL_TOKEN_END,
	PPL_TOKEN_WORD,
	PPL_TOKEN_BACKQUOTED,
	PPL_TOKEN_STRING,
	PPL_TOKEN_NUMBER, /* with any letters that follow it: 5, 1.5f, 10min */
	PPL_TOKEN_PARAMETER,
	PPL_TOKEN_SYMBOL, /* an operator, or any other one character */
} PplTokenKind;

typedef struct PplToken
{
	PplTokenKind kind;
	int start;
	int end;
} PplToken;

typedef struct PplParser
{
	const char *text;
	PplToken token;                      /* the next one, not yet consumed */
	int consumed;                        /* where the last one ended */
	int nesting;                         /* see ppl_parse_nested() */
	int subsearches;                     /* that enclose this point */
	const struct PplCommandDef *command; /* being parsed; its syntax goes into hints */
	bool starts_pipeline;                /* that command does; good until it parses a pipeline of its own */
} PplParser;

typedef PplSyntax *(*PplRule)(PplParser *p);

/* scanner.c: "spelling" is a keyword in lower case, or a symbol */
extern void ppl_scan_from(PplParser *p, int offset);
extern void ppl_advance(PplParser *p);
extern bool ppl_at(const PplParser *p, const char *spelling);
extern bool ppl_next_is(const PplParser *p, const char *spelling);
extern bool ppl_at_command_end(const PplParser *p);
extern bool ppl_accept(PplParser *p, const char *spelling);
extern void ppl_expect(PplParser *p, const char *spelling);
extern int ppl_blank_length(const char *s);
extern int ppl_run_end(const PplParser *p, int offset, const char *also);
extern char *ppl_token_text(const PplParser *p);
extern char *ppl_text_since(const PplParser *p, int start);
extern int ppl_errsyntax(const PplParser *p);
pg_noreturn extern void ppl_expected(const PplParser *p, const char *what);

/* terms.c: an "accept" rule returns NULL where its term is not next */
extern bool ppl_at_name(const PplParser *p);
extern PplSyntax *ppl_parse_name(PplParser *p);
extern PplSyntax *ppl_parse_pattern(PplParser *p);
extern PplSyntax *ppl_parse_template_name(PplParser *p);
extern bool ppl_at_keyword(const PplParser *p, const char *choices);
extern PplSyntax *ppl_parse_keyword(PplParser *p, const char *choices);
extern PplSyntax *ppl_parse_string(PplParser *p);
extern PplSyntax *ppl_parse_label(PplParser *p);
extern PplSyntax *ppl_parse_boolean(PplParser *p);
extern PplSyntax *ppl_accept_number(PplParser *p);
extern PplSyntax *ppl_parse_number(PplParser *p);
extern PplSyntax *ppl_accept_count(PplParser *p);
extern PplSyntax *ppl_parse_count(PplParser *p);
extern PplSyntax *ppl_parse_span_length(PplParser *p);
extern PplSyntax *ppl_accept_alias(PplParser *p);
extern void ppl_parse_list(PplParser *p, PplSyntax *parent, const char *role, PplRule item);
extern void ppl_parse_loose_list(PplParser *p, PplSyntax *parent, const char *role, PplRule item, const char *until);

/* An option "name=value" becomes a child in the role "name".  A table of them ends with {NULL}. */
typedef struct PplOption
{
	const char *name;
	PplRule value;       /* or else */
	const char *choices; /* keywords, separated by "|" */
} PplOption;

extern bool ppl_accept_option(PplParser *p, PplSyntax *command, const PplOption *options);
extern void ppl_parse_options(PplParser *p, PplSyntax *command, const PplOption *options);

/* Choices for ppl_parse_keyword(). */
#define PPL_TIME_UNITS "microsecond|millisecond|second|minute|hour|day|week|month|quarter|year"
#define PPL_TIME_PARTS                                                                                                 \
	PPL_TIME_UNITS "|second_microsecond|minute_microsecond|minute_second|hour_microsecond|hour_second|hour_minute|"    \
				   "day_microsecond|day_second|day_minute|day_hour|year_month"

/* expression.c */
extern PplSyntax *ppl_parse_expression(PplParser *p);
extern PplSyntax *ppl_parse_value(PplParser *p);
extern PplSyntax *ppl_parse_call(PplParser *p);

/* pipeline.c */
extern PplSyntax *ppl_parse(const char *text);
extern PplSyntax *ppl_parse_pipeline(PplParser *p);
extern PplSyntax *ppl_parse_nested(PplParser *p, PplRule rule);
extern PplSyntax *ppl_parse_subsearch(PplParser *p);
extern PplSyntax *ppl_parse_subpipeline(PplParser *p);

#endif
