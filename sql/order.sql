-- A sort holds through every command that keeps order, in parallel plans too.
-- Random pipelines must give "rank" in order, and the same rows as a serial plan with no fast paths.
CREATE SCHEMA t_order;
SET search_path = t_order, public;
CREATE TABLE events WITH (parallel_workers = 2) AS
SELECT n * 7919 % 3001 AS rank, 'h' || n % 13 AS host, nullif(n % 11, 0) AS size, 'took ' || n % 97 || 'ms' AS line,
       ARRAY[n % 3, n % 5] AS tags, '{"k": ' || n % 7 || '}' AS doc
FROM generate_series(1, 3000) n;
CREATE TABLE owners AS SELECT 'h' || n AS host, 't' || n % 3 AS team FROM generate_series(0, 11) n;
ANALYZE events, owners;

CREATE TABLE steps (step text);
INSERT INTO steps VALUES
    ('where rank % 7 != 3'), ('where host in [source=owners | fields host]'), ('regex line="[1-8]ms"'),
    ('eval size = size + 1'), ('rename size as s | rename s as size'), ('eval x = 1 | fields - x'), ('fillnull with 0 in size'),
    ('head 2000'), ('head 900 from 5'), ('dedup 40 host'), ('dedup size consecutive=true keepempty=true'), ('reverse'),
    ('streamstats sum(size) as x by host'), ('streamstats window=3 max(size) as x'), ('eventstats count() as x by size'),
    ('trendline sma(2, size) as x'), ('accum size as x'), ('delta size as x'), ('filldown size'),
    ('rex field=line "(?<x>\d+)"'), ('parse line "took (?<x>.*)"'), ('grok line "%{INT:x}"'), ('patterns line'),
    ('spath input=doc output=x path=k'), ('replace "h1" with "h2" in host'), ('convert num(size) as converted'),
    ('bin size span=3 as x'), ('addtotals size fieldname="total" | fields - total'), ('eval x = tags | mvexpand x | head 2500'),
    ('lookup owners host'), ('join type=left max=1 host [source=owners | fields host] | fillnull with "?" in host'),
    ('join type=anti on left_host = host [source=owners | head 1 | rename host as left_host]'),
    ('appendcol [stats count() as n]'), ('fieldformat line = upper(line)');

CREATE FUNCTION ranks(query text) RETURNS int[] LANGUAGE plpgsql AS $$
DECLARE seen int[] := '{}';
BEGIN
    -- A cursor would rule out a parallel plan.
    EXECUTE format('CREATE TEMP TABLE result AS SELECT rank FROM ppl(%L)', query);
    seen := ARRAY(TABLE result);
    DROP TABLE result;
    RETURN seen;
END $$;
CREATE FUNCTION serial_ranks(query text) RETURNS int[] LANGUAGE sql
    SET max_parallel_workers_per_gather = 0 SET ppl.enable_batch = off RETURN ranks(query);

SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SET work_mem = '64kB';

CREATE TABLE pipelines AS
SELECT 'source=events | sort ' || sign || ' rank | ' || string_agg(step, ' | ' ORDER BY place) AS query,
       (sign = '-') <> (count(*) FILTER (WHERE step = 'reverse') % 2 = 1) AS descending
FROM generate_series(1, 120) seed, LATERAL (SELECT (ARRAY['+', '-'])[1 + seed % 2]) AS s(sign),
     LATERAL (SELECT step, hashtextextended(step, seed) AS place FROM steps ORDER BY 2 LIMIT 1 + seed % 5) chosen
GROUP BY seed, sign;
SELECT count(*) AS steps_not_tried FROM steps WHERE NOT EXISTS (SELECT FROM pipelines WHERE strpos(query, step) > 0);

DO $$
DECLARE p record; got int[];
BEGIN
    FOR p IN SELECT * FROM pipelines LOOP
        got := ranks(p.query);
        ASSERT cardinality(got) > 10, 'too few rows: ' || p.query;
        ASSERT got = ARRAY(SELECT r FROM unnest(got) r ORDER BY CASE WHEN p.descending THEN -r ELSE r END), 'out of order: ' || p.query;
        ASSERT got = serial_ranks(p.query), 'other rows: ' || p.query;
    END LOOP;
END $$;

-- The settings above do give parallel plans.
CREATE FUNCTION plan(query text) RETURNS SETOF text LANGUAGE plpgsql AS
    $$ BEGIN RETURN QUERY EXECUTE format('EXPLAIN SELECT rank FROM ppl(%L)', query); END $$;
SELECT count(*) > 100 AS mostly_parallel FROM pipelines WHERE EXISTS (SELECT FROM plan(query) line WHERE line ~ 'Gather');

-- first() and last() see the order too.
SELECT * FROM ppl('source=events | sort - rank | stats first(rank) as a, last(rank) as z, max(rank) as hi, min(rank) as lo by host
                   | stats count(eval(a = hi and z = lo)) as right, count() as hosts');

SET client_min_messages = warning;
DROP SCHEMA t_order CASCADE;
