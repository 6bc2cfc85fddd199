/*
 * adapt.h
 *	  Rewriting the constant arguments of a call for a spelling.  Each gives false if it cannot.
 */
#ifndef PPL_ADAPT_H
#define PPL_ADAPT_H

#include "nodes/pg_list.h"

/* The second argument is a regular expression.  A third may be a group's number or a replacement. */
extern bool ppl_for_java_regex(List *args);
extern bool ppl_for_icu_regex(List *args);
extern bool ppl_for_posix_regex(List *args);
extern bool ppl_for_java_group(List *args);
extern bool ppl_for_icu_group(List *args);

/* The second argument is a format of date_format(). */
extern bool ppl_for_to_char(List *args);
extern bool ppl_for_java_format(List *args);
extern bool ppl_for_mysql_format(List *args);

/* The second argument is a LIKE pattern, which loses the escapes that it does not need. */
extern bool ppl_for_strict_like(List *args);

/* The second argument is an interval, which becomes its months. */
extern bool ppl_for_months(List *args);

/* These only test. */
extern bool ppl_if_second_is_counting_number(List *args);
extern bool ppl_if_sum_of_integers(List *args);
extern bool ppl_if_second_is_zone_name(List *args);
extern bool ppl_if_second_varies(List *args);
extern bool ppl_if_sum_fits(List *args);
extern bool ppl_if_product_fits(List *args);
extern bool ppl_if_quotient_fits(List *args);
extern bool ppl_if_not_nested(List *args);
extern bool ppl_if_icu(List *args);
extern bool ppl_if_second_is_interval(List *args);

#endif
