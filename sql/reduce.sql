-- dc, percentiles, dedup and eventstats without sorting: their plans, and the paths that large inputs take.
CREATE SCHEMA t_reduce;
SET search_path = t_reduce, public;
CREATE TABLE events WITH (parallel_workers = 2, autovacuum_enabled = off) AS
SELECT n AS id, n % 3 AS few, n * 7919 % 30011 AS many, 'user ' || n * 31 % 20011 AS name, n % 7 AS misjudged,
       CASE n % 1000 WHEN 0 THEN 'NaN' WHEN 1 THEN '-0' WHEN 2 THEN '-Infinity' WHEN 3 THEN NULL
                     ELSE (n * 37 % 9973 - 5000) / 8.0::float8 END AS ratio,
       (n * 41 % 10007)::numeric / 4 AS price, (n % 1009 - 500)::float4 AS single, 0.1::float8 * n AS inexact
FROM generate_series(1, 40000) n;
CREATE INDEX ON events (id);
ANALYZE events;
UPDATE events SET misjudged = id WHERE id > 25000;
CREATE TABLE limits AS SELECT * FROM (VALUES (100), (39000), (7), (40000)) v(bound);

CREATE FUNCTION plan(query text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE line text;
BEGIN
    -- VERBOSE, since that has to print the window functions.
    FOR line IN EXECUTE format('EXPLAIN (VERBOSE, COSTS OFF) SELECT * FROM ppl(%L)', query) LOOP
        IF line ~ 'Strategy|First Rows|Gather|Batch|WindowAgg' THEN
            RETURN NEXT btrim(line, ' ->');
        END IF;
    END LOOP;
END $$;

CREATE FUNCTION answer(statement text, batch boolean) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE result jsonb;
BEGIN
    PERFORM set_config('ppl.enable_batch', batch::text, true);
    EXECUTE format('SELECT jsonb_agg(q ORDER BY q) FROM (%s) q', statement) INTO result;
    RETURN result;
END $$;

CREATE TABLE pipelines (pipeline text);
INSERT INTO pipelines VALUES
    ('stats dc(many) as a, dc(name) as b, dc(ratio) as c, dc(price) as d, dc(few) as e'),
    ('stats dc(many) as a, dc(name) as b, count() as c by few'),
    ('stats dc(few) as a, median(ratio) as b by name | stats sum(a) as a, min(b) as b, count() as c'),
    ('stats p0(ratio) as a, p37(ratio) as b, p100(ratio) as c, p95(many) as d, median(price) as e, p20(single) as f'),
    ('stats median(ratio) as a, p99(ratio) as b, median(few) as c by few'),
    ('sort - ratio, id | dedup name | stats sum(id) as ids, count() as n by few'),
    ('sort name, - id | dedup 3 misjudged | stats sum(id) as ids, max(name) as last by few'),
    ('sort - id | eval tens = id / 10 | dedup 2 tens | head 9 from 3 | fields id, name'),
    ('eventstats avg(many) as mean, max(name) as last by few | where many > mean | stats sum(id) as ids by last'),
    ('eventstats sum(many) as total by misjudged | stats sum(total) as totals, count() as n by few'),
    ('eventstats sum(inexact) as total by few | stats dc(total) as n'),
    ('eventstats max(name) as last | stats count() as n by last');

-- Each pipeline runs once, and again for every row of an outer query.
CREATE VIEW differences AS
SELECT statement
FROM pipelines, LATERAL (VALUES
    (format('SELECT * FROM ppl(%L)', 'source=events | ' || pipeline)),
    (format('SELECT bound, p.* FROM limits, LATERAL ppl(%L, bound) p', 'source=events | where id <= $1 | ' || pipeline))) s(statement)
WHERE answer(statement, false) IS DISTINCT FROM answer(statement, true);

SET max_parallel_workers_per_gather = 0;
SELECT plan('source=events | stats dc(name), median(ratio), p95(ratio), avg(many) by few');
SELECT plan('source=events | sort - id | dedup name');
SELECT plan('source=events | dedup name');
SELECT line FROM plan('source=events | dedup name | head 5') line WHERE line ~ 'First';
SELECT plan('source=events | sort - id | dedup name | head 5');
SELECT plan('source=events | eventstats avg(ratio) as mean by few | where ratio > mean | stats count()');
TABLE differences;

-- With no sort, the first rows are the scan's.
SELECT * FROM ppl('source=events | dedup 2 few | fields id, few');
SELECT * FROM ppl('source=events | eval tens = id / 10 | dedup tens | head 3 from 1 | fields id');

-- Now a single group outgrows memory, and so do the groups that the statistics know nothing of.
SET work_mem = '64kB';
SET hash_mem_multiplier = 1;
TABLE differences;

SET max_parallel_workers_per_gather = 2;
SET parallel_setup_cost = 0;
SET min_parallel_table_scan_size = 0;
SELECT plan('source=events | stats dc(name), median(ratio)');
SELECT plan('source=events | sort - id | dedup few');
SELECT plan('source=events | eventstats sum(many) as total by misjudged | stats sum(total)');
TABLE differences;
RESET work_mem;
TABLE differences;

-- A Gather that is scanned again starts its workers' exchange again.
SET enable_material = off;
SET enable_memoize = off;
SET work_mem = '64kB';
SELECT bound, p.* FROM limits LEFT JOIN ppl('source=events | eventstats count() as n by few | stats sum(n) as total by few') p ON few = bound % 3 OR bound < 0 ORDER BY 1;
SELECT bound, p.* FROM limits LEFT JOIN ppl('source=events | eventstats count() as n by misjudged | stats sum(n) as total by few') p ON few = bound % 3 OR bound < 0 ORDER BY 1;

SET client_min_messages = warning;
DROP SCHEMA t_reduce CASCADE;
