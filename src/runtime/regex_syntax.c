/*
 * regex_syntax.c
 *	  Java's regular expressions, rewritten for PCRE2.
 *
 * The two look alike and differ in many small ways: what ends a line, which
 * letters have a case, classes within classes, the names of properties.  So
 * nothing is passed through.  Each element is read as Java reads it and written
 * in a form that needs none of PCRE2's options, and what Java lacks is refused.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"

#include "runtime/regex_syntax.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define ANY_CHARACTER "(?s:.)"
#define UNICODE_WORD "\\p{L}\\p{Nl}\\p{M}\\p{Nd}\\p{Pc}\\x{200c}\\x{200d}"

/* These bound the work of failing, where that would reach no callout. */
#define ALTERNATIVES_PER_CALLOUT 32
#define MAX_UNCHECKED_COUNT 32

#define MAX_DEPTH 100
#define QUOTED_BYTES 30

/* In the order of FLAG_LETTERS. */
#define FLAG_LETTERS "idmsuxU"
#define IGNORE_CASE 0x01
#define UNIX_LINES 0x02
#define MULTILINE 0x04
#define DOT_ALL 0x08
#define UNICODE_CASE 0x10
#define COMMENTS 0x20
#define UNICODE_CLASSES 0x40

typedef struct Translator
{
	const char *start; /* in UTF-8 */
	const char *s;
	bool quoting; /* between \Q and \E */
	int flags;
	int purpose;
	int depth;
	bool repeated; /* a repetition has been written */
	bool chosen;   /* a choice among alternatives has been written */
	List *names;
	bool wide;
	StringInfoData out;
} Translator;

/* Classes with names of Java's own, as the inside of a PCRE2 class. */
static const struct NamedClass
{
	const char *names;
	const char *members;
	const char *unicode; /* under (?U), or after "Is" */
} named_classes[] = {
	{"Lower", "a-z", "\\p{Ll}"},
	{"Upper", "A-Z", "\\p{Lu}"},
	{"Alpha", "a-zA-Z", "\\p{L}\\p{Nl}"},
	{"Digit", "0-9", "\\p{Nd}"},
	{"Alnum", "a-zA-Z0-9", "\\p{L}\\p{Nl}\\p{Nd}"},
	{"Punct", "[:punct:]", "\\p{P}"},
	{"Graph", "[:graph:]", "\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}\\p{Cf}\\p{Co}"},
	{"Print", "[:print:]", "\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}\\p{Cf}\\p{Co}\\p{Zs}"},
	{"Blank", "\\t ", "\\t\\p{Zs}"},
	{"Cntrl", "[:cntrl:]", "\\p{Cc}"},
	{"Space", "\\s", "\\s\\x85\\p{Z}"},
	{"Word", "\\w", UNICODE_WORD},
	{"XDigit HexDigit Hex_Digit", "[:xdigit:]"},
	{"ASCII InBasicLatin InBasic_Latin", "[:ascii:]"},
	{"Lowercase javaLowerCase", "\\p{Ll}"},
	{"Uppercase javaUpperCase", "\\p{Lu}"},
	{"Titlecase javaTitleCase", "\\p{Lt}"},
	{"Letter javaLetter", "\\p{L}"},
	{"Alphabetic javaAlphabetic", "\\p{L}\\p{Nl}"},
	{"LD javaLetterOrDigit", "\\p{L}\\p{Nd}"},
	{"LC", "\\p{L&}"},
	{"javaDigit", "\\p{Nd}"},
	{"javaSpaceChar", "\\p{Z}"},
	{"javaWhitespace",
	 "\\s\\x1c-\\x1f\\x{1680}\\x{2000}-\\x{2006}\\x{2008}-\\x{200a}\\x{2028}\\x{2029}\\x{205f}\\x{3000}"},
	{"Control javaISOControl", "\\p{Cc}"},
	{"Punctuation", "\\p{P}"},
	{"WhiteSpace White_Space", "\\s\\x85\\p{Z}"},
};

/* A union of characters. */
typedef struct Set
{
	StringInfoData members; /* the inside of a PCRE2 class */
	StringInfoData others;  /* what that cannot hold, each as "|expression" */
} Set;

static char *read_class(Translator *t);
static void translate_alternatives(Translator *t);

pg_noreturn static void
refuse(const Translator *t, const char *reason)
{
	const char *from = t->start;

	while (t->s - from > QUOTED_BYTES)
		from += pg_utf_mblen((const unsigned char *) from);
	ereport(ERROR, errcode(ERRCODE_INVALID_REGULAR_EXPRESSION), errmsg("invalid regular expression: %s", reason),
			t->s > from ? errdetail("This was found after \"%s%s\".", from > t->start ? "..." : "",
									pg_any_to_server(pnstrdup(from, t->s - from), t->s - from, PG_UTF8))
						: 0);
}

static void
descend(Translator *t)
{
	if (++t->depth > MAX_DEPTH)
		refuse(t, "it is nested too deeply");
}

static bool
skip(Translator *t, const char *text)
{
	size_t length = strlen(text);

	if (strncmp(t->s, text, length) != 0)
		return false;
	t->s += length;
	return true;
}

/* Step over what matches nothing: the marks of a quotation and, under (?x), space and comments. */
static void
skip_marks(Translator *t)
{
	CHECK_FOR_INTERRUPTS();
	for (;;)
	{
		bool comments = (t->flags & COMMENTS) && !t->quoting;

		if (skip(t, t->quoting ? "\\E" : "\\Q"))
			t->quoting = !t->quoting;
		else if (comments && *t->s == '#')
			t->s += strcspn(t->s, "\n\r");
		else if (comments && *t->s != '\0' && strchr(" \t\n\v\f\r", *t->s))
			t->s++;
		else
			return;
	}
}

/* Is this next, with its special meaning? */
static bool
at(Translator *t, const char *text)
{
	skip_marks(t);
	return !t->quoting && strncmp(t->s, text, strlen(text)) == 0;
}

static bool
take(Translator *t, const char *text)
{
	return at(t, text) && skip(t, text);
}

static char *
read_span(Translator *t, size_t length)
{
	t->s += length;
	return pnstrdup(t->s - length, length);
}

static pg_wchar
read_code(Translator *t, int base, size_t least, size_t most)
{
	size_t length = strspn(pnstrdup(t->s, most), base == 8 ? "01234567" : HEX_DIGITS);

	if (length < least)
		refuse(t, "malformed character code");
	return strtoul(read_span(t, length), NULL, base);
}

/* After "\u": one UTF-16 code unit, or a pair. */
static pg_wchar
read_utf16(Translator *t)
{
	pg_wchar first = read_code(t, 16, 4, 4);
	pg_wchar second;

	if (!is_utf16_surrogate_first(first) || !skip(t, "\\u"))
		return first;
	second = read_code(t, 16, 4, 4);
	return is_utf16_surrogate_second(second) ? surrogate_pair_to_codepoint(first, second) : first;
}

/* One character, as itself or as an escape. */
static pg_wchar
read_character(Translator *t)
{
	static const char controls[] = "tnrfae";
	bool escaped = !t->quoting && skip(t, "\\");
	pg_wchar c = utf8_to_unicode((const unsigned char *) t->s);

	if (c == '\0')
		refuse(t, escaped ? "it ends with a backslash" : "missing ]");
	t->s += pg_utf_mblen((const unsigned char *) t->s);
	if (!escaped || c > 0x7f || !strchr(LETTERS DIGITS, c))
		return c;
	if (strchr(controls, c))
		return "\t\n\r\f\a\033"[strchr(controls, c) - controls];
	if (c == '0')
		return read_code(t, 8, 1, *t->s <= '3' ? 3 : 2);
	if (c == 'u')
		return read_utf16(t);
	if (c == 'c' && *t->s != '\0' && !IS_HIGHBIT_SET(*t->s))
		return *t->s++ ^ 0x40;
	if (c != 'x')
		refuse(t, psprintf("unknown escape \\%c", c));
	if (!skip(t, "{"))
		return read_code(t, 16, 2, 2);
	c = read_code(t, 16, 1, 8);
	if (!skip(t, "}"))
		refuse(t, "malformed character code");
	return c;
}

static void
write_character(Translator *t, StringInfo out, pg_wchar c)
{
	t->wide |= c > 0x7f;
	if (c > 0 && c < 0x7f && strchr(LETTERS DIGITS, c))
		appendStringInfoChar(out, c);
	else
		appendStringInfo(out, "\\x{%x}", c);
}

/* Without (?u), only ASCII letters have another case, which PCRE2 cannot be told. */
static bool
folds_ascii(const Translator *t)
{
	return (t->flags & (IGNORE_CASE | UNICODE_CASE)) == IGNORE_CASE;
}

static Set
new_set(void)
{
	Set set;

	initStringInfo(&set.members);
	initStringInfo(&set.others);
	return set;
}

static void
add_range(Translator *t, Set *set, pg_wchar low, pg_wchar high)
{
	write_character(t, &set->members, low);
	if (high > low)
	{
		appendStringInfoChar(&set->members, '-');
		write_character(t, &set->members, high);
	}
	for (pg_wchar c = Max(low, 'A'); folds_ascii(t) && c <= Min(high, 'z'); c++)
		if (strchr(LETTERS, c))
			appendStringInfoChar(&set->members, c ^ ('a' - 'A'));
}

/* An expression that matches one character of the set. */
static char *
set_text(Set *set)
{
	char *text;

	if (set->others.len == 0)
		text = psprintf("[%s]", set->members.data);
	else if (set->members.len == 0)
		text = psprintf("(?>%s)", set->others.data + 1);
	else
		text = psprintf("(?>[%s]%s)", set->members.data, set->others.data);
	pfree(set->members.data);
	pfree(set->others.data);
	return text;
}

/* PCRE2 forgets the wide characters of \D, \S and \W in a negated class that has a property. */
static char *
complement(const char *set)
{
	bool mixed = strstr(set, "\\p") && (strstr(set, "\\D") || strstr(set, "\\S") || strstr(set, "\\W"));

	return *set == '[' && !mixed ? psprintf("[^%s", set + 1) : psprintf("(?:(?!%s)" ANY_CHARACTER ")", set);
}

/* Categories and scripts are left to PCRE2, once rid of Java's prefixes. */
static const char *
property_members(Translator *t, const char *name)
{
	const char *value = strchr(name, '=');
	bool prefixed = strncmp(name, "Is", 2) == 0;

	name = value ? value + 1 : prefixed ? name + 2 : name;
	for (const struct NamedClass *class = named_classes; class < named_classes + lengthof(named_classes); class ++)
		if (strstr(psprintf(" %s ", class->names), psprintf(" %s ", name)))
			return class->unicode && (prefixed || (t->flags & UNICODE_CLASSES)) ? class->unicode : class->members;
	return psprintf("\\p{%s}", name);
}

/* After "\p": a letter, or a name in braces. */
static const char *
read_property(Translator *t)
{
	bool braced = skip(t, "{");
	size_t length = strspn(t->s, LETTERS DIGITS "_=");
	const char *members = property_members(t, read_span(t, braced ? length : Min(length, 1)));

	if (length == 0 || (braced && !skip(t, "}")))
		refuse(t, "malformed property name");
	if ((t->flags & IGNORE_CASE) && (strcmp(members, "a-z") == 0 || strcmp(members, "A-Z") == 0))
		return "a-zA-Z";
	if ((t->flags & IGNORE_CASE) && (strcmp(members, "\\p{Ll}") == 0 || strcmp(members, "\\p{Lu}") == 0))
		return "\\p{L&}";
	return members;
}

static bool
at_class_escape(Translator *t)
{
	return at(t, "\\") && t->s[1] != '\0' && strchr("dDsSwWhHvVpP", t->s[1]);
}

/* An escape that stands for a class.  The capital letter is the complement. */
static void
add_class_escape(Translator *t, Set *set)
{
	char letter = t->s[1];
	char lower = pg_ascii_tolower(letter);
	const char *members;

	t->s += 2;
	if (lower == 'p')
		members = read_property(t);
	else if ((t->flags & UNICODE_CLASSES) && strchr("dsw", lower))
		members = property_members(t, lower == 'd' ? "Digit" : lower == 's' ? "Space" : "Word");
	else
	{
		appendStringInfo(&set->members, "\\%c", letter);
		return;
	}
	t->wide |= strstr(members, "\\x{") != NULL;
	if (letter == lower)
		appendStringInfoString(&set->members, members);
	else
		appendStringInfo(&set->others, "|[^%s]", members);
}

/* {class | class escape | character ["-" character]}; a "]" that comes first of all is a character */
static char *
read_union(Translator *t, bool first)
{
	Set set = new_set();

	for (; first || !(at(t, "]") || at(t, "&&")); first = false)
	{
		if (take(t, "["))
			appendStringInfo(&set.others, "|%s", read_class(t));
		else if (at_class_escape(t))
			add_class_escape(t, &set);
		else
		{
			pg_wchar low = read_character(t);
			pg_wchar high = !at(t, "-]") && !at(t, "-[") && take(t, "-") ? read_character(t) : low;

			if (high < low)
				refuse(t, "range out of order");
			add_range(t, &set, low, high);
		}
	}
	return set.members.len + set.others.len > 0 ? set_text(&set) : NULL;
}

/* After "[": ["^"] union {"&&" union} "]" */
static char *
read_class(Translator *t)
{
	bool negated = skip(t, "^");
	char *first;
	StringInfoData tests;

	descend(t);
	first = read_union(t, true);
	initStringInfo(&tests);
	while (take(t, "&&"))
	{
		char *next = read_union(t, false);

		if (next != NULL)
			appendStringInfo(&tests, "(?=%s)", next);
	}
	t->s++;
	t->depth--;
	if (tests.len > 0)
		first = psprintf("(?:%s%s)", tests.data, first);
	pfree(tests.data);
	return negated ? complement(first) : first;
}

static const char *
line_ends(const Translator *t)
{
	if (t->flags & UNIX_LINES)
		return "\\n";
	return (t->purpose & PPL_FOR_ASCII) ? "\\n\\r" : "\\n\\r\\x85\\x{2028}\\x{2029}";
}

/* "\r\n" is one line end, with no place inside it. */
static const char *
outside_crlf(const Translator *t)
{
	return (t->flags & UNIX_LINES) ? "" : "(?!(?<=\\r)\\n)";
}

static const char *
end_of_last_line(const Translator *t)
{
	return psprintf("(?=%s(?:%s[%s])?\\z)", outside_crlf(t), (t->flags & UNIX_LINES) ? "" : "\\r\\n|", line_ends(t));
}

static char *
read_group_name(Translator *t)
{
	char *name = read_span(t, strspn(t->s, LETTERS DIGITS "_"));

	if (strspn(name, LETTERS "_") == 0 || !skip(t, ">"))
		refuse(t, "a group's name must be letters, digits and underscores, and not start with a digit");
	return name;
}

int
ppl_group_named(List *names, const char *name)
{
	for (int i = 0; i < list_length(names); i++)
		if (list_nth(names, i) != NULL && strcmp(list_nth(names, i), name) == 0)
			return i + 1;
	return -1;
}

/* "\k<" name ">" | "\" digits, taking a further digit only if there is such a group */
static const char *
read_reference(Translator *t)
{
	int group;

	if (skip(t, "\\k<"))
	{
		group = ppl_group_named(t->names, read_group_name(t));
		if (group < 0)
			refuse(t, "reference to a group that does not exist");
	}
	else
	{
		group = t->s[1] - '0';
		for (t->s += 2; isdigit((unsigned char) *t->s) && group * 10 + *t->s - '0' <= list_length(t->names); t->s++)
			group = group * 10 + *t->s - '0';
	}
	return psprintf(folds_ascii(t) ? "(?i:\\g{%d})" : "\\g{%d}", group);
}

/* Anything but a group or a single character; NULL if one of those is next. */
static const char *
read_special(Translator *t)
{
	if (take(t, "["))
		return read_class(t);
	if (take(t, "."))
		return (t->flags & DOT_ALL) ? "[\\s\\S]" : psprintf("[^%s]", line_ends(t));
	if (take(t, "^"))
		return (t->flags & MULTILINE) ? psprintf("(?=(?<![^%s])%s(?!\\z))", line_ends(t), outside_crlf(t)) : "\\A";
	if (take(t, "$"))
		return (t->flags & MULTILINE) ? psprintf("(?=(?![^%s])%s)", line_ends(t), outside_crlf(t))
									  : end_of_last_line(t);
	if (!at(t, "\\") || t->s[1] == '\0')
		return NULL;
	if (skip(t, "\\Z"))
		return end_of_last_line(t);
	if ((t->flags & UNICODE_CLASSES) && (skip(t, "\\b") || skip(t, "\\B")))
	{
		t->wide = true;
		return psprintf("(?(?<%c[" UNICODE_WORD "])(?![" UNICODE_WORD "])|(?=[" UNICODE_WORD "]))",
						t->s[-1] == 'b' ? '=' : '!');
	}
	if (strchr("bBAGzRX", t->s[1]))
		return read_span(t, 2);
	if (strchr("123456789", t->s[1]) || at(t, "\\k<"))
		return read_reference(t);
	if (at_class_escape(t))
	{
		Set set = new_set();

		add_class_escape(t, &set);
		return set_text(&set);
	}
	return NULL;
}

static void
translate_atom(Translator *t)
{
	const char *special = read_special(t);
	pg_wchar c;

	if (special != NULL)
	{
		appendStringInfoString(&t->out, special);
		return;
	}
	c = read_character(t);
	if (folds_ascii(t) && c >= 'A' && c <= 'z' && strchr(LETTERS, c))
		appendStringInfo(&t->out, "[%c%c]", c, c ^ ('a' - 'A'));
	else
		write_character(t, &t->out, c);
}

static void
write_callout(Translator *t)
{
	if (t->purpose & PPL_FOR_CALLOUTS)
		appendStringInfoString(&t->out, "(?C)");
}

/*
 * Every way out of a choice passes here.  The JIT compiler counts only repetitions
 * against its limit, and choices in a row multiply, so from the second on each
 * gets a repetition that has no effect.
 */
static void
end_alternative(Translator *t)
{
	if (t->chosen)
		appendStringInfoString(&t->out, "(?=\\x00?+)");
	write_callout(t);
}

static bool
at_quantifier(Translator *t)
{
	return at(t, "*") || at(t, "+") || at(t, "?") || at(t, "{");
}

/* ("*" | "+" | "?" | "{" digits ["," [digits]] "}") ["?" | "+"] */
static char *
read_quantifier(Translator *t)
{
	const char *start = t->s;
	char *count;

	if (*t->s++ == '{')
	{
		t->s += strspn(t->s, DIGITS);
		if (t->s > start + 1 && skip(t, ","))
			t->s += strspn(t->s, DIGITS);
		if (t->s == start + 1 || !skip(t, "}"))
			refuse(t, "malformed repetition count; a literal brace is written \\{");
	}
	count = pnstrdup(start, t->s - start);
	return take(t, "?") || take(t, "+") ? psprintf("%s%c", count, t->s[-1]) : count;
}

/*
 * Repeat the output from "start" on.  A callout comes before each pass through a
 * group, and before each run of characters but the first.  There it would be
 * reached from every starting point, and defeat PCRE2's ways of skipping them.
 */
static void
translate_quantifier(Translator *t, int start, bool is_group)
{
	const char *quantifier = read_quantifier(t);
	const char *operand = pstrdup(t->out.data + start);
	bool is_long = (t->purpose & PPL_FOR_LONG) != 0;

	t->out.len = start;
	if (is_group && (t->purpose & PPL_FOR_CALLOUTS))
		appendStringInfo(&t->out, "(?:(?C)%s)%s", operand, quantifier);
	else if (t->repeated || (is_long && strtod(quantifier + 1, NULL) > MAX_UNCHECKED_COUNT))
	{
		write_callout(t);
		appendStringInfo(&t->out, "%s%s", operand, quantifier);
	}
	else
		appendStringInfo(&t->out, "%s%s%s", operand, quantifier, is_long ? "(?C)" : "");
	t->repeated = true;
}

/* After "(?": {flag} ["-" {flag}].  Writes the one option that is left to PCRE2. */
static void
translate_flags(Translator *t)
{
	bool on = true;

	for (; *t->s != ')' && *t->s != ':'; t->s++)
	{
		const char *letter = *t->s ? strchr(FLAG_LETTERS, *t->s) : NULL;
		int flags = letter ? 1 << (strlen(FLAG_LETTERS) - strlen(letter)) : 0;

		if (letter == NULL && (!on || *t->s != '-'))
			refuse(t, "unknown flag or kind of group");
		if (flags == UNICODE_CLASSES)
			flags |= UNICODE_CASE;
		on &= letter != NULL;
		t->flags = on ? t->flags | flags : t->flags & ~flags;
	}
	appendStringInfoString(&t->out, (t->flags & IGNORE_CASE) && !folds_ascii(t) ? "(?i" : "(?-i");
	appendStringInfoChar(&t->out, *t->s++);
}

/* After "(".  Returns false if it only sets flags, for the rest of the enclosing group. */
static bool
translate_group(Translator *t)
{
	const char *start = t->s - 1;
	int outer_flags = t->flags;

	if (skip(t, "?:") || skip(t, "?=") || skip(t, "?!") || skip(t, "?>") || skip(t, "?<=") || skip(t, "?<!"))
		appendBinaryStringInfo(&t->out, start, t->s - start);
	else if (*t->s != '?' || skip(t, "?<") || skip(t, "?P<"))
	{
		char *name = t->s > start + 1 ? read_group_name(t) : NULL;

		if (name != NULL && ppl_group_named(t->names, name) > 0)
			refuse(t, psprintf("two groups are named \"%s\"", name));
		t->names = lappend(t->names, name);
		appendStringInfoChar(&t->out, '(');
	}
	else
	{
		t->s++;
		translate_flags(t);
		if (t->s[-1] == ')')
			return false;
	}
	translate_alternatives(t);
	if (!take(t, ")"))
		refuse(t, "missing )");
	appendStringInfoChar(&t->out, ')');
	t->flags = outer_flags;
	return true;
}

/* {"|" | (group | atom) [quantifier]} */
static void
translate_alternatives(Translator *t)
{
	int alternatives = 0;

	descend(t);
	while (!at(t, ")") && *t->s != '\0')
	{
		int start = t->out.len;

		if (at_quantifier(t))
			refuse(t, psprintf("%c has nothing to repeat; the character itself is written \\%c", *t->s, *t->s));
		if (take(t, "|"))
		{
			end_alternative(t);
			appendStringInfoChar(&t->out, '|');
			if (++alternatives % ALTERNATIVES_PER_CALLOUT == 0)
				write_callout(t);
		}
		else if (take(t, "("))
		{
			if (translate_group(t) && at_quantifier(t))
				translate_quantifier(t, start, true);
		}
		else
		{
			translate_atom(t);
			if (at_quantifier(t))
				translate_quantifier(t, start, false);
		}
	}
	if (alternatives > 0)
		end_alternative(t);
	t->chosen |= alternatives > 0;
	t->depth--;
}

PplTranslation
ppl_translate_regex(const char *pattern, int purpose)
{
	Translator t = {.start = pg_server_to_any(pattern, strlen(pattern), PG_UTF8), .purpose = purpose};

	t.s = t.start;
	initStringInfo(&t.out);
	translate_alternatives(&t);
	if (take(&t, ")"))
		refuse(&t, "unmatched )");
	return (PplTranslation){t.out.data, t.names, t.wide || !(purpose & PPL_FOR_ASCII)};
}
