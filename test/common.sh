# shellcheck shell=bash
# What the test programs written in bash share.  They stop at their first failure.
set -euo pipefail

sql() {
	psql -XqAt -v ON_ERROR_STOP=1 "$@"
}

# Later commands connect to a new, empty database of this name.
use_database() {
	PGOPTIONS='-c client_min_messages=warning' sql -d postgres -c "DROP DATABASE IF EXISTS $1" -c "CREATE DATABASE $1"
	export PGDATABASE=$1
}

fail() {
	printf '%s line %s: %s\n' "$0" "${BASH_LINENO[-2]}" "$1" >&2
	exit 1
}

# expect OUTPUT COMMAND...
expect() {
	local output
	output=$("${@:2}" 2>&1) || true
	[ "$output" = "$1" ] || fail "expected \"$1\", got \"$output\""
}

# expect_error TEXT COMMAND...: the command fails, saying TEXT among other things.
expect_error() {
	local output
	if output=$("${@:2}" 2>&1) || [[ $output != *"$1"* ]]; then
		fail "expected a failure with \"$1\", got \"$output\""
	fi
}

# Makes $work, a directory that goes away when the test ends.  "scripts/server $work/NAME start"
# puts a server there, whose host is $work/NAME; it is stopped first.
use_work_directory() {
	work=$(mktemp -d /tmp/ppl.XXXXXX)
	chmod 711 "$work"
	trap remove_work_directory EXIT
}

remove_work_directory() {
	local running
	for running in "$work"/*/data/postmaster.pid; do
		[ ! -f "$running" ] || scripts/server "${running%/data/*}" stop
	done
	rm -rf "$work"
}

# code_block PAGE N LANGUAGE: the n-th block of a page that opens with that word.
code_block() {
	awk -v n="$2" -v opening="\`\`\`$3" '/^```/ { inside = $0 == opening && ++seen == n; next } inside' "$1"
}
