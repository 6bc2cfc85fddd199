/*
 * name_pattern.h
 *	  Matching the names of tables, fields and members against patterns.
 */
#ifndef PPL_NAME_PATTERN_H
#define PPL_NAME_PATTERN_H

#include "nodes/pg_list.h"

/* Each "*" matches as much as it can, and what it matched is added to "captures" if that is given. */
extern bool ppl_match_pattern(const char *pattern, const char *name, List **captures);

#endif
