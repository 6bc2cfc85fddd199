-- where, fields, table, eval, rename, sort, reverse, head, dedup and fillnull.
CREATE SCHEMA t_core;
SET search_path = t_core, public;
\pset null '∅'
CREATE TABLE t (id int PRIMARY KEY, host text, ms int, in_bytes int, out_bytes int);
INSERT INTO t VALUES (1, 'b', 30, 1, 10), (2, 'a', NULL, 2, 20), (3, 'b', 10, 3, NULL), (4, NULL, 20, 4, 40),
                     (5, 'b', 50, 5, 50), (6, 'B', 40, 6, 60);

SELECT * FROM ppl('source=t | where ms > 20 and host != "B" | fields id');
SELECT * FROM ppl('source=t | where ms > 100');
SELECT * FROM ppl('source=t | head 1 | fields *_bytes id, id');
SELECT * FROM ppl('source=t | head 1 | table - *_bytes');
SELECT * FROM ppl('source=t | head 1 | eval id = id + 1, next = id + 1');
SELECT * FROM ppl('source=t | head 1 | rename *_bytes as bytes_*, host as id');

-- Null is the smallest value, strings go by code point, and a later sort keeps the earlier one among ties.
SELECT * FROM ppl('source=t | sort host, - ms | fields id, host, ms');
SELECT * FROM ppl('source=t | sort 2 ms desc | fields id');
SELECT * FROM ppl('source=t | sort - id | sort - host | fields id, host');
SELECT * FROM ppl('source=t | eval n = id * 3 | sort str(n) | head 3 | fields n');
SELECT * FROM ppl('source=t | sort ms | fields id | where id < 5 | reverse');
SELECT * FROM ppl('source=t | sort - id | head 4 | reverse | head 2 from 1 | fields id');
SELECT * FROM ppl('source=t | head limit=0');

SELECT * FROM ppl('source=t | dedup host | fields id, host');
SELECT * FROM ppl('source=t | sort - ms | dedup 2 host keepempty=true | fields id, host');
SELECT * FROM ppl('source=t | dedup host consecutive=true | fields id, host');

SELECT * FROM ppl('source=t | where id in (2, 3, 4) | fillnull with -1 in ms, out_bytes');
SELECT * FROM ppl('source=t | where id in (2, 4) | fillnull using host = "?", ms = in_bytes * 100');
SELECT * FROM ppl('source=t | where id in (2, 4) | fillnull');

-- The planner sees through the call.
SET enable_seqscan = off;
EXPLAIN (COSTS OFF) SELECT * FROM ppl('source=t | eval slow = ms > 20 | fields id, slow') WHERE id = 5;
RESET enable_seqscan;
-- An order that nothing uses is dropped.
SET ppl.enable_batch = off;
EXPLAIN (COSTS OFF) SELECT * FROM ppl('source=t | sort ms | stats count()');
RESET ppl.enable_batch;

-- Doubling an expression forty times does not double its size, and a random number is drawn once.
SELECT format('SELECT * FROM ppl(%L)', 'source=t | where id = 1 | eval a = id' || repeat(' | eval a = a + a', 40) || ' | fields a') AS q \gset
:q;
SELECT * FROM ppl('source=t | eval r = rand(), same = r = r | where same and r - r = 0 | stats count()');

-- Long names are cut at the output only, and kept apart.
SELECT format('SELECT * FROM ppl(%L)', format('source=t | head 1 | eval %1$s1 = 1, %1$s2 = %1$s1 + 1 | fields é*', repeat('é', 40))) AS q \gset
\x on
:q;
\x off

SELECT * FROM ppl('source=t | fields x*');
SELECT * FROM ppl('source=t | fields - *');
SELECT * FROM ppl('source=t | rename *_bytes as bytes');
SELECT * FROM ppl('source=t | sort - id, ms desc');
SELECT * FROM ppl('source=t | dedup 0 host');
SELECT * FROM ppl('source=t | fillnull with 0');
SELECT * FROM ppl('source=t | fillnull with 0 in ms, ms');

DROP TABLE t;
DROP SCHEMA t_core;
