/*
 * formulas.h
 *	  Parts of spellings that read the same in all three dialects.
 */
#ifndef PPL_FORMULAS_H
#define PPL_FORMULAS_H

#define INTEGER_PATTERN "'^ *[-+]?[0-9]+ *$'"
#define DOUBLE_PATTERN "'^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?[dDfF]? *$'"
#define LARGEST "1.797693134862315e308"
#define EPOCH "'1970-01-01 00:00:00'"

/* Counting from 1, as runtime/percentile.c does. */
#define PERCENTILE_PLACE(percent, count) "least(floor(" percent " * " count " / 100 * (1 + 8.9e-16)) + 1, " count ")"

/* From 1970 to the start of the span of $2 months that a time is in. */
#define MONTHS(time) "(extract(YEAR FROM " time ") * 12 + extract(MONTH FROM " time ") - 23641)"
#define SPAN_MONTHS(time) "floor(" MONTHS(time) " / $2) * $2"

/* As in runtime/bin.c.  "whole" is the type to which a whole number is cast. */
#define BIN_START "floor($1 / $2) * $2"
#define BIN_WHOLE_LABEL(whole) "concat(CAST(" BIN_START " AS " whole "), '-', CAST(" BIN_START " + $2 AS " whole "))"
#define BIN_DECIMALS "(1 - least(floor(log10($2)), 0))"
#define BIN_FOR_COUNT "power(10, ceil(log10(($2 - $1) / $3)))"

/* clang-format off */
#define PPL_ARITHMETIC_THAT_FITS \
	{"ppl.add", "$1 + $2", ppl_if_sum_fits}, \
	{"ppl.subtract", "$1 - $2", ppl_if_sum_fits}, \
	{"ppl.multiply", "$1 * $2", ppl_if_product_fits}, \
	{"ppl.divide", "$1 / nullif($2, 0)", ppl_if_quotient_fits}

/* Rows that need nothing but arithmetic.  A double that overflows is null; where that is not tested, it is an error. */
#define PPL_COMMON_SPELLINGS \
	PPL_ARITHMETIC_THAT_FITS, \
	{"ppl.add", "CASE WHEN abs($1 * 0.5 + $2 * 0.5) <= " LARGEST " / 2 THEN $1 + $2 END", ppl_if_not_nested}, \
	{"ppl.subtract", "CASE WHEN abs($1 * 0.5 - $2 * 0.5) <= " LARGEST " / 2 THEN $1 - $2 END", \
	 ppl_if_not_nested}, \
	{"ppl.multiply", "CASE WHEN abs($1) <= " LARGEST " / greatest(abs($2), 1) THEN $1 * $2 END", \
	 ppl_if_not_nested}, \
	{"ppl.divide", "CASE WHEN abs($1) <= " LARGEST " * least(abs($2), 1) THEN $1 / nullif($2, 0) END", \
	 ppl_if_not_nested}, \
	{"ppl.add", "$1 + $2"}, \
	{"ppl.subtract", "$1 - $2"}, \
	{"ppl.multiply", "$1 * $2"}, \
	{"ppl.divide", "$1 / nullif($2, 0)"}, \
	{"ppl.acos|ppl.asin", "CASE WHEN abs($1) <= 1 THEN $f($1) END"}, \
	{"ppl.cosh", "CASE WHEN abs($1) < 709 THEN (exp($1) + exp(-$1)) / 2 END"}, \
	{"ppl.cot", "1 / nullif(tan($1), 0)"}, \
	{"ppl.exp", "CASE WHEN $1 < -745 THEN 0 WHEN $1 <= 709.782712893384 THEN exp($1) END"}, \
	{"ppl.ln|ppl.log10", "$f($1)"}, \
	{"ppl.log2", "CASE WHEN $1 > 0 THEN ln($1) / ln(2) END"}, \
	{"ppl.log", "ln($2) / nullif(ln($1), 0)"}, \
	{"ppl.pow", "CASE WHEN $1 > 0 OR ($1 = 0 AND $2 >= 0) OR ($1 < 0 AND $2 = floor($2)) THEN power($1, $2) END"}, \
	{"ppl.sqrt", "CASE WHEN $1 >= 0 THEN sqrt($1) END"}, \
	{"ppl.span(int8, int8)", "$1 - ($1 % $2 + $2) % $2"}, \
	{"ppl.span(float8, float8)", BIN_START}, \
	{"ppl.to_int", "CASE WHEN $1 BETWEEN -2147483648 AND 2147483647 THEN CAST($1 AS $t) END"}, \
	{"ppl.to_float|ppl.float_or_null", "CAST($1 AS $t)"}, \
	{"ppl.to_boolean", \
	 "CASE WHEN lower(trim(@1)) IN ('true', '1') THEN TRUE WHEN lower(trim(@1)) IN ('false', '0') THEN FALSE END"}, \
	{"ppl.percentile_position", "greatest(" PERCENTILE_PLACE("$1", "$2") ", 1)"}, \
	{"ppl.bin_width(any, any, 'TRUE')", \
	 "CASE WHEN $2 > $1 THEN power(10, ceil(log10($2 - $1) - 1e-10) - 1) WHEN $2 <= $1 THEN 1 END"}, \
	{"ppl.bin_width(any, any, 'FALSE')", \
	 "CASE WHEN $2 > $1 THEN power(10, floor(log10($2 - $1))) WHEN $2 <= $1 THEN 1 END"}, \
	{"ppl.bin_width_at_least", "power(10, CASE WHEN $2 > $1 THEN greatest(ceil(log10($3)), floor(log10($2 - $1))) " \
							   "WHEN $2 <= $1 THEN ceil(log10($3)) END)"}, \
	{"ppl.bin_width_for_count", \
	 "CASE WHEN $2 <= $1 THEN 1 WHEN ceil(($2 - $1) / " BIN_FOR_COUNT ") + CASE WHEN $2 = floor($2 / " BIN_FOR_COUNT \
	 ") * " BIN_FOR_COUNT " THEN 1 ELSE 0 END > $3 THEN 10 * " BIN_FOR_COUNT " ELSE " BIN_FOR_COUNT " END"}, \
	{"ppl.bin_exponent", "CASE WHEN $1 > 0 THEN round(ln($1 / $2) / ln($3)) - " \
						 "CASE WHEN $2 * power($3, round(ln($1 / $2) / ln($3))) > $1 THEN 1 ELSE 0 END END"}
/* clang-format on */

#endif
