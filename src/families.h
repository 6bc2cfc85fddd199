/*
 * families.h
 *	  The registry's tables, in the order of the reference.
 *
 * There is deliberately no include guard: whoever includes this defines the
 * three macros.
 */

PPL_COMMANDS(ppl_search_commands, "Searching")
PPL_COMMANDS(ppl_makeresults_commands, "Searching")

PPL_COMMANDS(ppl_describe_commands, "Searching")

PPL_COMMANDS(ppl_filter_commands, "Filtering")

PPL_COMMANDS(ppl_project_commands, "Choosing and computing fields")
PPL_COMMANDS(ppl_convert_commands, "Choosing and computing fields")
PPL_COMMANDS(ppl_fillnull_commands, "Choosing and computing fields")

PPL_COMMANDS(ppl_bin_commands, "Choosing and computing fields")

PPL_COMMANDS(ppl_extract_commands, "Extracting from text")
PPL_COMMANDS(ppl_grok_commands, "Extracting from text")
PPL_COMMANDS(ppl_patterns_commands, "Extracting from text")

PPL_COMMANDS(ppl_order_commands, "Ordering")

PPL_COMMANDS(ppl_stats_commands, "Aggregating")
PPL_COMMANDS(ppl_top_commands, "Aggregating")
PPL_COMMANDS(ppl_chart_commands, "Aggregating")
PPL_COMMANDS(ppl_totals_commands, "Aggregating")

PPL_COMMANDS(ppl_window_commands, "Computing across rows")

PPL_COMMANDS(ppl_pivot_commands, "Pivoting")

PPL_COMMANDS(ppl_timewrap_commands, "Pivoting")

PPL_COMMANDS(ppl_multivalue_commands, "Arrays and JSON")
PPL_COMMANDS(ppl_spath_commands, "Arrays and JSON")
PPL_COMMANDS(ppl_flatten_commands, "Arrays and JSON")

PPL_COMMANDS(ppl_foreach_commands, "Arrays and JSON")

PPL_COMMANDS(ppl_join_commands, "Joining")
PPL_COMMANDS(ppl_graph_commands, "Joining")
PPL_COMMANDS(ppl_append_commands, "Appending")

PPL_COMMANDS(ppl_ml_commands, "Machine learning")

PPL_COMMANDS(ppl_explain_commands, "Explaining")

PPL_FUNCTIONS(ppl_operators, "Operators")

PPL_FUNCTIONS(ppl_condition_functions, "Conditions")

PPL_FUNCTIONS(ppl_math_functions, "Mathematics")
PPL_FUNCTIONS(ppl_statistical_functions, "Mathematics")

PPL_FUNCTIONS(ppl_string_functions, "Strings")

PPL_FUNCTIONS(ppl_regexp_functions, "Regular expressions")

PPL_FUNCTIONS(ppl_relevance_functions, "Full-text search")

PPL_FUNCTIONS(ppl_conversion_functions, "Conversion")

PPL_FUNCTIONS(ppl_digest_functions, "Digests")

PPL_FUNCTIONS(ppl_address_functions, "IP addresses")

PPL_FUNCTIONS(ppl_datetime_functions, "Dates and times")

PPL_FUNCTIONS(ppl_array_functions, "Arrays")
PPL_FUNCTIONS(ppl_lambda_functions, "Arrays")

PPL_FUNCTIONS(ppl_json_functions, "JSON")

PPL_AGGREGATES(ppl_aggregate_functions, "Aggregates")

#undef PPL_COMMANDS
#undef PPL_FUNCTIONS
#undef PPL_AGGREGATES
