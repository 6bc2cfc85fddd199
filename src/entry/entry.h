/*
 * entry.h
 *	  How PPL text gets into a SQL statement.
 *
 * PostgreSQL fixes a function's columns during parse analysis and offers no
 * hook before it.  But ppl() takes a ppl.query, and the parser converts the
 * literal by calling that type's input function, which also loads this library.
 * The input function compiles the text and lends the result's shape to
 * ppl.result, the type that ppl() returns, so the parser sees real columns.
 * The call is then settled: its range table entry becomes a subquery, and the
 * rewriter, the planner, views and pg_dump see an ordinary query.
 */
#ifndef PPL_ENTRY_H
#define PPL_ENTRY_H

#include "parser/parse_node.h"

/* A compiled literal, in the memory of the statement being analysed. */
typedef struct PplCall
{
	ParseState *root; /* names the statement; never dereferenced */
	const char *text;
	int location; /* of the literal in the statement */
	Query *query;
	bool query_taken; /* by a range table entry, so the next one needs a copy */
	bool has_placeholders;
	PreParseColumnRefHook displaced_hook;
	SubTransactionId subxact;
	MemoryContextCallback on_free;
} PplCall;

/* The extension's types, valid while any statement has a call. */
typedef struct PplEntryTypes
{
	Oid query;
	Oid result;
	Oid result_array;
} PplEntryTypes;

/* Where the cursor positions of errors in a PPL text belong. */
typedef struct PplCaret
{
	const char *text;
	const char *statement;
	int location;
	ErrorContextCallback callback;
} PplCaret;

/* call.c */
extern PplEntryTypes ppl_entry_types;
extern void ppl_entry_init(void);
extern PplCall *ppl_newest_call(ParseState *pstate);
extern PplCall *ppl_call_of_literal(ParseState *pstate, Node *literal);
extern void ppl_forget_call(void *call);
extern void ppl_refuse_position(void);
extern void ppl_refuse_locking(ParseState *pstate, const char *alias);

/* intercept.c */
extern ParseCallbackState *ppl_calling_parser(void);
extern void ppl_lend_shape(Oid type, Query *query);
extern void ppl_recall_shape(void);

/* settle.c */
extern void ppl_settle_init(void);
extern Node *ppl_settle_before_column(ParseState *pstate, ColumnRef *column);

/* arguments.c */
extern Query *ppl_compile_with_placeholders(const char *text, ParseState *scope, bool *has_placeholders,
											bool *has_wildcard);
extern Query *ppl_bind_arguments(ParseState *pstate, Query *query, List *arguments, PplCaret caret);

/* convert.c */
extern Node *ppl_convert_value(ParseState *pstate, Node *value, Oid type, int32 typmod);
extern Oid ppl_type_to_receive(Oid type);

/* query_id.c */
extern void ppl_forget_locations(Query *query);
extern void ppl_mix_query_id(Query *query, const char *text);

/* caret.c */
extern void ppl_push_caret(PplCaret *caret);
extern void ppl_pop_caret(PplCaret *caret);

#endif
