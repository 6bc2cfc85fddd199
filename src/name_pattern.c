/*
 * name_pattern.c
 *	  Matching the names of tables, fields and members against patterns.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "name_pattern.h"

bool
ppl_match_pattern(const char *pattern, const char *name, List **captures)
{
	const char *star = strchr(pattern, '*');
	const char *end = name + strlen(name);
	const char *stop = pattern + strlen(pattern);
	const char *capture_end = NULL;

	CHECK_FOR_INTERRUPTS();
	if (star == NULL)
		return strcmp(pattern, name) == 0;
	if (strncmp(pattern, name, star - pattern) != 0)
		return false;
	name += star - pattern;

	/* From the right, put each literal part as late as it goes; the last is anchored. */
	while (stop > star)
	{
		const char *part = stop;

		CHECK_FOR_INTERRUPTS();
		while (part[-1] != '*')
			part--;
		for (end -= stop - part; end >= name && memcmp(end, part, stop - part) != 0; end--)
			if (capture_end == NULL)
				return false;
		if (end < name)
			return false;
		if (captures != NULL && capture_end != NULL)
			*captures = lcons(pnstrdup(end + (stop - part), capture_end - end - (stop - part)), *captures);
		capture_end = end;
		stop = part - 1;
	}
	if (captures != NULL)
		*captures = lcons(pnstrdup(name, end - name), *captures);
	return true;
}
