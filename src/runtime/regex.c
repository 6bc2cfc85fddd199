/*
 * regex.c
 *	  Matching Java's regular expressions with PCRE2's JIT compiler.
 *
 * Compiled code cannot be interrupted, except in a callout, and callouts are
 * slow.  So a match is first tried without them, under a limit that keeps it
 * short whatever the pattern, and tried again with them if that does not settle
 * it.  Subjects that are all ASCII get code that need not decode UTF-8.  Each
 * variant is compiled when it is first needed.
 */
#include "postgres.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "lib/ilist.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "nodes/primnodes.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "runtime/letters.h"
#include "runtime/memo.h"
#include "runtime/regex.h"
#include "runtime/regex_syntax.h"

/* Characters that a match may visit with no check for interrupts: some tens of milliseconds. */
#define UNCHECKED_WORK 1e8

/* Under a limit lower than this, few matches would be settled. */
#define MIN_UNCHECKED_STEPS 16

/* Backtracking steps from one starting point, besides a few for each byte, before we give up. */
#define MAX_STEPS 20000000
#define STEPS_PER_BYTE 4

/* Memory for backtracking.  It is only reserved, and only if the machine's stack proves too small. */
#define MAX_STACK_KB (256 * 1024)

/* Patterns kept for arguments that vary. */
#define MAX_UNPINNED 128

/* A batch computes one group for all its rows before the next, so that many matches must be remembered. */
#define MEMO_ENTRIES 512

/* Compiling to machine code pays once this much text has been searched. */
#define JIT_AFTER_BYTES 512
#define INTERPRETER_SLOWDOWN 8

/* PCRE2 takes nothing much longer. */
#define MAX_PATTERN_LENGTH (256 * 1024)

#define VARIANTS ((PPL_FOR_ASCII | PPL_FOR_CALLOUTS | PPL_FOR_LONG) + 1)

typedef struct Variant
{
	pcre2_code *code;
	int64 bytes; /* of subjects, until it was offered to the JIT compiler */
	bool jitted;
} Variant;

struct PplRegex
{
	dlist_node link;
	MemoryContext context; /* its own, a child of the one it was asked for in */
	MemoryContextCallback release;
	char *pattern;
	int length;
	PplExtent extent;
	bool pinned;
	List *names;

	Variant variants[VARIANTS];
	pcre2_match_context *limits;
	pcre2_match_data *match;
	pcre2_jit_stack *stack;
	PplMemo *memo;

	/* The latest match. */
	const char *subject; /* in UTF-8, and the caller's */
	int subject_length;
	bool ascii;                /* the subject is */
	int found;                 /* how many groups it set, counting group 0 */
	const PCRE2_SIZE *offsets; /* the start and end of each */
};

/* Patterns in use, the latest first.  Each leaves its list when its context goes. */
static dlist_head pinned = DLIST_STATIC_INIT(pinned);
static dlist_head unpinned = DLIST_STATIC_INIT(unpinned);

static char *
error_text(int error)
{
	char message[256];

	pcre2_get_error_message(error, (PCRE2_UCHAR *) message, sizeof(message));
	return pstrdup(message);
}

static PplTranslation
translate_within_limit(const char *pattern, int purpose)
{
	if (strlen(pattern) > MAX_PATTERN_LENGTH)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED), errmsg("regular expression is too large"));
	return ppl_translate_regex(pattern, purpose);
}

/* The result is in malloc()'s memory. */
static pcre2_code *
compile(const char *pattern, bool wide)
{
	int error;
	PCRE2_SIZE offset;
	pcre2_code *code =
		pcre2_compile((PCRE2_SPTR) pattern, PCRE2_ZERO_TERMINATED, wide ? PCRE2_UTF : 0, &error, &offset, NULL);

	if (code == NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_REGULAR_EXPRESSION),
				errmsg("invalid regular expression: %s", error_text(error)));
	return code;
}

List *
ppl_check_regex(const char *pattern)
{
	PplTranslation translation = translate_within_limit(pattern, 0);

	pcre2_code_free(compile(translation.pattern, translation.wide));
	return translation.names;
}

static void
release(void *arg)
{
	PplRegex *regex = arg;

	dlist_delete(&regex->link);
	for (int i = 0; i < VARIANTS; i++)
		pcre2_code_free(regex->variants[i].code);
	pcre2_match_context_free(regex->limits);
	pcre2_match_data_free(regex->match);
	pcre2_jit_stack_free(regex->stack);
}

/* An error may jump out of a match: all that the match holds belongs to the PplRegex. */
static int
callout(pcre2_callout_block *block, void *arg)
{
	CHECK_FOR_INTERRUPTS();
	return 0;
}

static void *
allocated(void *pointer)
{
	if (pointer == NULL)
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"));
	return pointer;
}

static PplRegex *
make_regex(dlist_head *list, const char *pattern, int length, PplExtent extent, MemoryContext parent)
{
	MemoryContext context = AllocSetContextCreate(parent, "ppl regular expression", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	PplRegex *regex = palloc0(sizeof(PplRegex));

	regex->context = context;
	regex->pattern = pnstrdup(pattern, length);
	regex->length = length;
	regex->extent = extent;
	regex->pinned = list == &pinned;
	MemoryContextSwitchTo(caller);

	regex->release = (MemoryContextCallback){release, regex};
	MemoryContextRegisterResetCallback(context, &regex->release);
	dlist_push_head(list, &regex->link);
	return regex;
}

/* What all variants need. */
static void
prepare(PplRegex *regex, List *names)
{
	MemoryContext caller = MemoryContextSwitchTo(regex->context);

	regex->names = NIL;
	foreach_ptr(char, name, names)
		regex->names = lappend(regex->names, name ? pstrdup(name) : NULL);
	MemoryContextSwitchTo(caller);
	if (regex->limits == NULL)
		regex->limits = allocated(pcre2_match_context_create(NULL));
	pcre2_set_callout(regex->limits, callout, NULL);
	pcre2_set_heap_limit(regex->limits, MAX_STACK_KB);
	regex->match = allocated(pcre2_match_data_create(list_length(names) + 1, NULL));
}

static pcre2_code *
compile_variant(PplRegex *regex, int purpose)
{
	PplTranslation translation = translate_within_limit(regex->pattern, purpose);

	if (regex->match == NULL)
		prepare(regex, translation.names);
	if (regex->extent == PPL_MATCH_WHOLE)
		translation.pattern = psprintf("\\A(?:%s)\\z", translation.pattern);
	return compile(translation.pattern, translation.wide);
}

static PplRegex *
find_regex(dlist_head *list, const char *pattern, int length, PplExtent extent, MemoryContext parent)
{
	dlist_iter iter;
	int count = 0;

	dlist_foreach(iter, list)
	{
		PplRegex *regex = dlist_container(PplRegex, link, iter.cur);

		if (regex->length == length && regex->extent == extent && regex->context->parent == parent &&
			memcmp(regex->pattern, pattern, length) == 0)
		{
			dlist_move_head(list, &regex->link);
			return regex;
		}
		count++;
	}
	if (list == &unpinned && count >= MAX_UNPINNED)
		MemoryContextDelete(dlist_container(PplRegex, link, dlist_tail_node(list))->context);
	return make_regex(list, pattern, length, extent, parent);
}

PplRegex *
ppl_regex(const char *pattern, PplExtent extent, MemoryContext context)
{
	return find_regex(&pinned, pattern, strlen(pattern), extent, context);
}

PplRegex *
ppl_regex_arg(FunctionCallInfo fcinfo, int n, PplExtent extent)
{
	FmgrInfo *flinfo = fcinfo->flinfo;
	const Node *call = flinfo->fn_expr;
	const text *pattern;

	if (flinfo->fn_extra != NULL)
		return flinfo->fn_extra;
	pattern = PG_GETARG_TEXT_PP(n);
	/* get_fn_expr_arg_stable() will not do: it accepts PL/pgSQL's variables. */
	if (call != NULL && IsA(call, FuncExpr) && IsA(list_nth(((const FuncExpr *) call)->args, n), Const))
		return flinfo->fn_extra = ppl_regex(text_to_cstring(pattern), extent, flinfo->fn_mcxt);
	return find_regex(&unpinned, VARDATA_ANY(pattern), VARSIZE_ANY_EXHDR(pattern), extent, flinfo->fn_mcxt);
}

List *
ppl_regex_names(const PplRegex *regex)
{
	return regex->names;
}

static int
run(PplRegex *regex, int purpose, int from, double steps)
{
	Variant *variant = &regex->variants[purpose];

	if (unlikely(variant->bytes < JIT_AFTER_BYTES))
	{
		if (variant->code == NULL)
			variant->code = compile_variant(regex, purpose);
		/* The interpreter serves until then, and for good if the system allows no JIT compiler. */
		variant->bytes += regex->subject_length + 1;
		if (variant->bytes >= JIT_AFTER_BYTES)
			variant->jitted = pcre2_jit_compile(variant->code, PCRE2_JIT_COMPLETE) == 0;
	}
	if (!variant->jitted && !(purpose & PPL_FOR_CALLOUTS))
		steps /= INTERPRETER_SLOWDOWN;
	pcre2_set_match_limit(regex->limits, (uint32) Min(steps, PG_INT32_MAX));
	return (variant->jitted ? pcre2_jit_match : pcre2_match)(variant->code, (PCRE2_SPTR) regex->subject,
															 regex->subject_length, from, PCRE2_NO_UTF_CHECK,
															 regex->match, regex->limits);
}

static int
run_with_callouts(PplRegex *regex, int purpose, int from)
{
	int length = regex->subject_length;
	double steps = MAX_STEPS + (double) length * STEPS_PER_BYTE;
	int result;

	purpose |= PPL_FOR_CALLOUTS | ((double) length * length > UNCHECKED_WORK ? PPL_FOR_LONG : 0);
	result = run(regex, purpose, from, steps);
	if (result == PCRE2_ERROR_JIT_STACKLIMIT && regex->stack == NULL)
	{
		regex->stack = allocated(pcre2_jit_stack_create(1024, MAX_STACK_KB * (size_t) 1024, NULL));
		pcre2_jit_stack_assign(regex->limits, NULL, regex->stack);
		result = run(regex, purpose, from, steps);
	}
	if (result < PCRE2_ERROR_NOMATCH)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("regular expression backtracks too much on a value of %d bytes", length),
				errdetail("The pattern is \"%.*s\".", pg_mbcliplen(regex->pattern, regex->length, 200), regex->pattern),
				errhint("Avoid repeating what itself repeats, as (a+)+ does, or make the repetition possessive: a++."));
	return result;
}

static bool
search(PplRegex *regex, int from)
{
	int length = regex->subject_length;

	/* PCRE2 counts steps afresh from each starting point, and one step can cross the whole subject. */
	double starts = regex->extent == PPL_MATCH_WHOLE ? 1 : length - from + 1;
	double steps = UNCHECKED_WORK / (starts * (length + Min(regex->length, 256) + 1));
	int purpose = regex->ascii ? PPL_FOR_ASCII : 0;
	int result = PCRE2_ERROR_MATCHLIMIT;

	CHECK_FOR_INTERRUPTS();
	if (steps >= MIN_UNCHECKED_STEPS)
		result = run(regex, purpose, from, steps);
	if (result < PCRE2_ERROR_NOMATCH)
		result = run_with_callouts(regex, purpose, from);
	regex->found = Max(result, 0);
	regex->offsets = pcre2_get_ovector_pointer(regex->match);
	return result > 0;
}

/* Apply pg_server_to_any() or pg_any_to_server(), unless that would only validate. */
static const char *
recode(char *(*convert)(const char *, int, int), const char *s, int *length, bool ascii)
{
	const char *result;

	if (ascii || GetDatabaseEncoding() == PG_UTF8)
		return s;
	result = convert(s, *length, PG_UTF8);
	if (result != s)
		*length = strlen(result);
	return result;
}

static void
set_subject(PplRegex *regex, const char *subject, int length)
{
	regex->ascii = ppl_is_ascii((PplSlice){subject, subject + length});
	regex->subject = recode(pg_server_to_any, subject, &length, regex->ascii);
	regex->subject_length = length;
}

bool
ppl_regex_test(PplRegex *regex, const char *subject, int length)
{
	set_subject(regex, subject, length);
	return search(regex, 0);
}

/* Each group of a pattern is extracted by a call of its own, and only the first of them has to search. */
bool
ppl_regex_first(PplRegex *regex, const text *subject)
{
	const size_t group_size = 2 * sizeof(PCRE2_SIZE);
	int size;

	if (regex->memo == NULL)
		regex->memo = ppl_memo_create(regex->context, regex->pinned ? MEMO_ENTRIES : 1);
	set_subject(regex, VARDATA_ANY(subject), VARSIZE_ANY_EXHDR(subject));
	regex->offsets = ppl_memo_find(regex->memo, regex->subject, regex->subject_length, &size);
	if (regex->offsets != NULL)
		regex->found = size / group_size;
	else
	{
		search(regex, 0);
		ppl_memo_add(regex->memo, regex->offsets, regex->found * group_size);
	}
	return regex->found > 0;
}

/* After an empty match, Java moves on by a character. */
bool
ppl_regex_next(PplRegex *regex)
{
	int from = regex->offsets[1];

	if (regex->offsets[0] < from)
		return search(regex, from);
	return from < regex->subject_length &&
		   search(regex, from + pg_utf_mblen((const unsigned char *) regex->subject + from));
}

static bool
took_part(const PplRegex *regex, int group)
{
	return group >= 0 && group < regex->found && regex->offsets[2 * group] != PCRE2_UNSET;
}

/* Bytes of the subject, in the server's encoding. */
static const char *
slice(const PplRegex *regex, int start, int end, int *length)
{
	*length = end - start;
	return recode(pg_any_to_server, regex->subject + start, length, regex->ascii);
}

text *
ppl_regex_group(const PplRegex *regex, int group)
{
	const char *data;
	int length;

	if (!took_part(regex, group))
		return NULL;
	data = slice(regex, regex->offsets[2 * group], regex->offsets[2 * group + 1], &length);
	return cstring_to_text_with_len(data, length);
}

static int
characters_before(const PplRegex *regex, int offset)
{
	int count = 0;

	for (int i = 0; i < offset; i += pg_utf_mblen((const unsigned char *) regex->subject + i))
		count++;
	return count;
}

/* In characters from 0; "end" is the first after the group. */
bool
ppl_regex_position(const PplRegex *regex, int group, int *start, int *end)
{
	if (!took_part(regex, group))
		return false;
	*start = characters_before(regex, regex->offsets[2 * group]);
	*end = characters_before(regex, regex->offsets[2 * group + 1]);
	return true;
}

static void
append_slice(StringInfo out, const PplRegex *regex, int start, int end)
{
	int length;
	const char *data = slice(regex, start, end, &length);

	appendBinaryStringInfo(out, data, length);
}

/* After "$" or "\": "{" name "}" | digits, taking a further digit only if there is such a group */
static int
read_group(const char **s, List *names)
{
	const char *start = *s;
	const char *brace = *start == '{' ? strchr(start, '}') : NULL;
	int group;

	if (brace != NULL)
	{
		group = ppl_group_named(names, pnstrdup(start + 1, brace - start - 1));
		*s = brace + 1;
	}
	else if (isdigit((unsigned char) *start))
		for (group = *(*s)++ - '0'; isdigit((unsigned char) **s) && group * 10 + **s - '0' <= list_length(names);)
			group = group * 10 + *(*s)++ - '0';
	else
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("\"$\" in a replacement must name a group"),
				errhint("A literal dollar sign is written \\$."));
	if (group < 0 || group > list_length(names))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("replacement refers to group %.*s, which the pattern does not have", (int) (*s - start), start));
	return group;
}

static void
append_replacement(StringInfo out, const PplRegex *regex, const char *s)
{
	while (*s != '\0')
	{
		if (*s == '$' || (*s == '\\' && isdigit((unsigned char) s[1])))
		{
			int group;

			s++;
			group = read_group(&s, regex->names);
			if (took_part(regex, group))
				append_slice(out, regex, regex->offsets[2 * group], regex->offsets[2 * group + 1]);
		}
		else if (*s == '\\' && *++s == '\0')
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("replacement ends with a backslash"));
		else
			appendStringInfoCharMacro(out, *s++);
	}
}

void
ppl_check_replacement(const char *replacement, List *names)
{
	append_replacement(makeStringInfo(), &(PplRegex){.names = names}, replacement);
}

text *
ppl_regex_replace(PplRegex *regex, text *subject, const text *replacement, int occurrence)
{
	StringInfoData out;
	const char *with;
	int copied = 0;
	int count = 0;

	if (!ppl_regex_test(regex, VARDATA_ANY(subject), VARSIZE_ANY_EXHDR(subject)))
		return subject;
	with = text_to_cstring(replacement);
	initStringInfo(&out);
	appendStringInfoSpaces(&out, VARHDRSZ);
	do
	{
		if (++count < occurrence)
			continue;
		append_slice(&out, regex, copied, regex->offsets[0]);
		append_replacement(&out, regex, with);
		copied = regex->offsets[1];
	} while (count != occurrence && ppl_regex_next(regex));
	append_slice(&out, regex, copied, regex->subject_length);
	SET_VARSIZE(out.data, out.len);
	return (text *) out.data;
}
