-- Unusual values and combinations, of the kind that test/generated and test/long/fuzz try.
CREATE SCHEMA t_unusual;
SET search_path = t_unusual, public;
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
\pset format unaligned
\pset null '∅'
CREATE TABLE t (id int, "@timestamp" timestamptz, grid int[], next int GENERATED ALWAYS AS (id + 10) STORED);
INSERT INTO t VALUES (1, '2025-03-01', '{{2,NULL},{3,2}}'), (2, '2025-03-03', '{}'), (3, 'infinity', NULL), (4, '-infinity', NULL);

-- A window's FILTER over the result of an aggregate
SELECT * FROM ppl('source=t | stats sum(id) as total by id | eventstats count(eval(total > 1)) as large');
SELECT * FROM ppl('source=t | stats sum(id) as total | streamstats dc(total) as seen');

-- Only the finite times have spans between them.
SELECT * FROM ppl('source=t | timechart span=1d cont=true count()');

-- A filter on a span that is a key, of a partitioned table with statistics
CREATE TABLE measured (k int, x float8) PARTITION BY LIST (k);
CREATE TABLE measured_all PARTITION OF measured DEFAULT;
INSERT INTO measured SELECT i % 2, i FROM generate_series(1, 9) i;
ANALYZE measured;
SELECT * FROM ppl('source=measured | stats count() as n by span(x, 5) as low, k | where low > 2');

-- An array of several dimensions
SELECT found FROM ppl('source=t | fields grid | head 1
    | graphlookup t start=grid edge=next-->id as found | eval found = array_length(found)');

-- Long strings are hashed, and change case, in pieces.
CREATE TABLE long AS SELECT repeat('ΟΔΟΣ Straße ', 80000) AS s;
SELECT lowered = repeat('οδος straße ', 80000) AS lowered, hashed = md5(s) AS hashed
FROM ppl('source=long | eval lowered = lower(s), hashed = md5(s)');

SET client_min_messages = warning;
DROP SCHEMA t_unusual CASCADE;
