-- Arrays, and PostgreSQL's other types.
CREATE SCHEMA t_types;
CREATE SCHEMA t_types_hidden;
CREATE EXTENSION citext SCHEMA t_types_hidden;
CREATE EXTENSION ltree SCHEMA t_types_hidden;
SET search_path = t_types, public;
\pset null '∅'
CREATE TYPE level AS ENUM ('warn', 'error');
CREATE DOMAIN port AS int CHECK (VALUE > 0);
CREATE TABLE t (
	id int, tags varchar[], ports port[], levels level[], l level, u uuid, c t_types_hidden.citext, pad char(4), p port,
	tree t_types_hidden.ltree, mac macaddr, spot point
);
INSERT INTO t VALUES
	(1, '{a,B}', '{1,443}', '{warn}', 'warn', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 'ann', 'x', 80, 'a.b', '08:00:2b:01:02:03', '(1,2)'),
	(2, '{}', '{22}', '{error,warn}', 'error', 'b0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 'Bob', 'y', 22, 'a.c', NULL, NULL),
	(3, NULL, NULL, NULL, NULL, NULL, 'ANN', NULL, NULL, 'a.b', NULL, NULL);

-- An array matches a scalar if any element does.
SELECT * FROM ppl('source=t | eval eq = tags = "a", ne = "a" != tags, lt = tags < "a", among = ports in (22, 23),
	gt = ports > 100.5, own = ports = p, alike = like(tags, "b%"), enum = levels = "error", nolabel = levels = "x"
	| fields id, eq, ne, lt, among, gt, own, alike, enum, nolabel');
SELECT * FROM ppl('source=t | stats sum(ports), avg(ports), count(ports)');
SELECT * FROM ppl('source=t | stats count() by levels');

-- Enums, UUIDs, citext and char(n) are strings that keep their own equality.
SELECT * FROM ppl('source=t | eval a = l = "warn", b = l = "nothing", d = l < "f", e = u = "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11",
	f = u != "no uuid", g = c = "Ann", h = c in ("BOB", "z"), i = c != "ann", j = pad = "x", k = length(pad) | fields id, a, b, d, e, f, g, h, i, j, k');
SELECT * FROM ppl('source=t | sort l | fields l');
SELECT * FROM ppl('source=t | sort c | fields c');

-- Other types use their own operators, which need not be on the search path.
SELECT * FROM ppl('source=t | where tree = "a.b" and tree < "a.c" and tree in ("a.b") and mac = "08-00-2b-01-02-03" | fields id, spot');
SELECT * FROM ppl('source=t | stats count() by tree');
SELECT * FROM ppl('source=t | sort spot');
SELECT * FROM ppl('source=t | where mac = "none"');

CREATE INDEX ON t (u);
CREATE INDEX ON t (l);
CREATE INDEX ON t (p);
CREATE INDEX ON t USING gin (tags);
SET enable_seqscan = off;
EXPLAIN (COSTS OFF) SELECT * FROM ppl('source=t
	| where u = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11" or "warn" = l or p = "80" or tags = "a" | fields id');
RESET enable_seqscan;

-- Collations that differ do not conflict.
CREATE COLLATION one (locale = 'C');
CREATE COLLATION two (locale = 'POSIX');
CREATE TABLE words (a text COLLATE one, b text COLLATE two);
INSERT INTO words VALUES ('a', 'B'), ('B', 'B');
SELECT * FROM ppl('source=words | eval same = a = b, less = b < a, both = concat(a, b), either = coalesce(a, b) | sort both, either');
SELECT * FROM ppl('source=words | fields a | append [source=words | rename b as a] | stats count() by a');
EXPLAIN (COSTS OFF) SELECT * FROM ppl('source=words | where a < "b"');

SET client_min_messages = warning;
DROP SCHEMA t_types, t_types_hidden CASCADE;
