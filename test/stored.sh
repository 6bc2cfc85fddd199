# shellcheck shell=bash
# For tests that carry a database elsewhere: objects made with ppl(), and what they must give.

store_objects() {
	sql -f test/stored.sql
}

read_all() {
	sql -P null=- -c 'TABLE pivot' -c 'TABLE newest' -c 'TABLE constants' -c 'TABLE per_day' -c 'TABLE over_with' \
		-c 'TABLE run_time' -c 'SELECT hits(200)' | paste -s -d ' '
}

expect_stored_rows() {
	expect '/a|1|2 /b|1|- /b /a 2 2025-01-02|2 2025-01-03|1 2|/a /a|{"count()":2} /b|{"count()":2} 2' read_all
	expect t sql -c 'SELECT count(*) > 200 FROM examples.answers'
	expect '' sql -c 'SELECT query, rows, examples.rows_of(view) FROM examples.answers
	                  WHERE rows IS DISTINCT FROM examples.rows_of(view)'
}
