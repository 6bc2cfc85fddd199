-- How large a query may be.  test/long/limits measures the time and memory.
CREATE SCHEMA t_limits;
SET search_path = t_limits, public;
\pset format unaligned
\pset tuples_only on
CREATE TABLE t (id int, n int);
INSERT INTO t VALUES (1, 10), (2, 30), (3, 20);

-- The rows, or the refusal without the query that it would quote.
CREATE FUNCTION try(query text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
	RETURN (SELECT string_agg(r::text, ' ') FROM ppl.json(query) r);
EXCEPTION WHEN statement_too_complex THEN
	RETURN SQLERRM;
END $$;
CREATE FUNCTION times(n int, pattern text, separator text DEFAULT ' ') RETURNS text LANGUAGE sql
	RETURN (SELECT string_agg(replace(pattern, '#', i::text), separator ORDER BY i) FROM generate_series(1, n) i);

-- Each limit, from both sides
SELECT try(rpad('source=t | stats count()', n)) FROM unnest('{1048576, 1048577}'::int[]) n;
SELECT try('source=t | head 1' || repeat('| eval n = n + 1', n)) FROM unnest('{998, 999}'::int[]) n;
SELECT try('source=t | where ' || repeat('(', n) || 'id = 1' || repeat(')', n)) FROM unnest('{256, 257}'::int[]) n;
SELECT try('source=t | where ' || repeat('not ', n) || 'id = 1') FROM unnest('{256, 257}'::int[]) n;
SELECT try('source=t ' || repeat('(', n) || 'id=1' || repeat(')', n)) FROM unnest('{255, 256}'::int[]) n;
SELECT try('source=t | where ' || times(n, 'id = # + 2', ' or ')) FROM unnest('{1000, 2001}'::int[]) n;
SELECT try('source=t' || repeat('| where id in [source=t ', n) || '| head 1' || repeat('| fields id]', n))
FROM unnest('{10, 11}'::int[]) n;
SELECT try('source=t' || repeat('| eventstats max(n) as a, min(n) as b, sum(n) as c', 700));

-- What multiplies
SELECT try('source=t | eval ' || times(1500, 'a# = #', ',') || repeat('| head 5', 100));
SELECT try('source=t | eval ' || times(1500, 'a# = #', ',') || repeat('| fillnull value=0', 100));

-- A long pipeline is cut into WITH items.  Its order, hidden fields and outer references outlive the cuts.
SELECT try('source=t | sort - n' || repeat('| head 5 | streamstats count() as place', 100) || '| fields id, place, _index');
SELECT try('source=t as o | eval m = [source=t as i | where i.id <= o.id' || repeat('| head 5', 100) || '| stats sum(n)]');

SET client_min_messages = warning;
DROP SCHEMA t_limits CASCADE;
