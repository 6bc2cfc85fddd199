-- The batch nodes: when they are chosen, and what they must honour.  batch_random compares them with PostgreSQL's at large.
CREATE SCHEMA t_batch;
SET search_path = t_batch, public;
\pset null '∅'

CREATE TABLE logs (id int NOT NULL, host text, status int, bytes bigint, ms float8, ts timestamptz) WITH (autovacuum_enabled = off);
INSERT INTO logs
SELECT id, 'h' || id % 4, (ARRAY[200, 200, 404, 500, NULL])[1 + id % 5], id, id / 4.0,
       CASE WHEN id % 5000 > 0 THEN timestamptz '2025-01-01 00:00+00' + id * interval '1 minute' END
FROM generate_series(1, 20000) id;
CREATE INDEX ON logs (ts);
CREATE TABLE hosts AS SELECT 'h' || n AS host, 'rack' || n / 2 AS rack FROM generate_series(0, 2) n;
VACUUM ANALYZE logs, hosts;

-- A plan's nodes, indented, with what our own nodes say of themselves.
CREATE FUNCTION plan(query text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    line text;
    first boolean := true;
BEGIN
    FOR line IN EXECUTE 'EXPLAIN (COSTS OFF) ' || query LOOP
        IF first OR line ~ '->|Strategy|Pivot|First Values|Index Cond' THEN
            RETURN NEXT regexp_replace(line, '(Subquery Scan) on .*|( on logs) \w+|(Index Cond:) .*''.*', '\1\2\3');
        END IF;
        first := false;
    END LOOP;
END $$;
CREATE FUNCTION ppl_plan(query text) RETURNS SETOF text LANGUAGE sql
    AS $$ SELECT plan(format('SELECT * FROM ppl(%L)', query)) $$;
CREATE FUNCTION run(query text) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    result jsonb;
BEGIN
    EXECUTE format('EXPLAIN (ANALYZE, FORMAT JSON) SELECT * FROM ppl(%L)', query) INTO result;
    RETURN result;
END $$;
CREATE FUNCTION rows_read(query text) RETURNS numeric LANGUAGE sql
    RETURN (SELECT sum(n::numeric) FROM jsonb_path_query(run(query), 'strict $.** ? (@."Relation Name" == "logs")."Actual Rows"') n);

-- Only for PPL, only when enabled, and not in place of a selective index.
SELECT ppl_plan('source=logs | stats count() as n by span(id, 10) as x, status | xyseries x status in ("200", "404", "500") n');
SELECT plan('SELECT count(*) FROM logs');
SET ppl.enable_batch = off;
SELECT ppl_plan('source=logs | stats count()');
RESET ppl.enable_batch;
SELECT count(*) FROM ppl_plan('source=logs | where ts < "2025-01-01 00:10:00" | stats sum(bytes)') p WHERE p ~ 'Index Cond';

-- Volatile expressions and system columns are left to PostgreSQL.
SELECT plan('SELECT sum(random()) FROM logs WHERE ppl.mark()');
SELECT plan('SELECT max(ctid::text) FROM logs WHERE ppl.mark()');

-- A range of an index is read in batches too, through old versions of updated rows.
BEGIN;
UPDATE logs SET bytes = 0 WHERE id % 10 = 0;
DELETE FROM logs WHERE id % 10 = 1;
SET LOCAL enable_seqscan = off;
SET LOCAL enable_bitmapscan = off;
PREPARE by_index AS SELECT * FROM ppl('source=logs | where ts <= "2025-01-03 02:00" and id > 1000 | stats count(), sum(bytes)');
SELECT plan('EXECUTE by_index');
EXECUTE by_index;
SET LOCAL enable_bitmapscan = on;
SET LOCAL enable_indexscan = off;
DISCARD PLANS;
SELECT plan('EXECUTE by_index');
EXECUTE by_index;
ROLLBACK;
VACUUM FULL ANALYZE logs;

-- A view, read as a connection's first statement.
CREATE VIEW total AS SELECT * FROM ppl('source=logs | where status >= 500 | stats count() as n');
\c -
EXPLAIN (COSTS OFF) SELECT * FROM t_batch.total;
SET search_path = t_batch, public;

-- In parallel
BEGIN;
SET LOCAL parallel_setup_cost = 0;
SET LOCAL min_parallel_table_scan_size = 0;
SET LOCAL max_parallel_workers_per_gather = 2;
SELECT ppl_plan('source=logs | stats count(), avg(ms)');
SELECT * FROM ppl('source=logs | stats count(), sum(bytes), avg(ms), max(host), stddev_pop(status) by status');
SELECT * FROM ppl('source=logs | where bytes < 0 | stats count(), sum(bytes)');
SET LOCAL enable_material = off;
SELECT k, n FROM (VALUES (1), (2)) v(k) LEFT JOIN total ON n > k * 3000;
COMMIT;

-- A span is estimated by its range, and a time filter narrows that.
SELECT (run(q) -> 0 -> 'Plan' ->> 'Plan Rows')::int BETWEEN 0.9 * groups AND 1.1 * groups AS close
FROM (VALUES ('source=logs | stats count() by span(ts, 1h)', 334),
             ('source=logs | stats dc(host) by span(bytes, 500)', 41),
             ('source=logs | where ts < "2025-01-05" | stats count() by span(ts, 1h)', 96)) v(q, groups);

-- A field taken out of text is expected to have few values.
SELECT (run('source=logs | eval s = cast(id as string) | rex field=s "(?<d>.)$" | stats count() by d') -> 0 -> 'Plan' ->> 'Plan Rows')::int AS groups;

-- A LIMIT reaches the aggregation, unless something between drops groups.
SELECT ppl_plan('source=logs | stats count() as n by bytes, host | head 3 from 2');
SELECT * FROM ppl('source=logs | stats count() as n by bytes, host | sort - bytes | head 2 from 2');
SELECT count(*) FROM ppl_plan('source=logs | stats sum(ms) as n by bytes | where n > 100 | head 3') p WHERE p ~ 'First';
SELECT * FROM ppl('source=logs | stats sum(ms) as n by bytes | where n > 100 | head 2');

-- With no aggregate, a scan is batched if it drops most rows: by a condition, or as too late in the order.
SELECT ppl_plan('source=logs | where bytes > 19998');
SELECT * FROM ppl('source=logs | where bytes > 19998 | fields id, host');
SELECT ppl_plan('source=logs | where bytes > 10');
SELECT ppl_plan('source=logs | sort - ms | head 2');
SELECT * FROM ppl('source=logs | sort status, - ms | head 2 from 1 | fields id, status');

-- LIKE finds a piece at every distance from the ends.
SELECT count(*) FILTER (WHERE s LIKE '%nee%dle%') AS cased, count(*) FILTER (WHERE ppl.ilike(s, '%NEEDLE%')) AS caseless,
       count(*) FILTER (WHERE s LIKE 'n%dle') AS ends, count(*) FILTER (WHERE ppl.ilike(s, '%@%')) AS other_bit
FROM (SELECT repeat('n`', id % 20) || (ARRAY['needle', 'NeEdLe', 'needl', ''])[1 + id / 400 % 4] || repeat('x', id / 20 % 20) AS s
      FROM logs WHERE id <= 1600) subjects WHERE ppl.mark();

-- With an index on x, the first rows of a pivot read only the first groups.
SELECT rows_read('source=logs | xyseries ts host in ("h0", "h1") ms | head 10') < 100 AS direct,
       rows_read('source=logs | stats sum(ms) as t by ts, host | xyseries ts host in ("h0", "h1") t | head 10') < 100 AS after_stats;

-- A plain index serves PPL's order of nulls.
SELECT ppl_plan('source=logs | sort - ts | head 3');
SELECT ppl_plan('source=logs | where isnotnull(ts) | sort ts | head 3');
SELECT * FROM ppl('source=logs | sort ts, id | head 6 | fields id');
SELECT * FROM ppl('source=logs | sort - ts, id | head 4 from 19994 | fields id');

-- It does so in partitions too, and they can still be pruned when the query starts.
CREATE TABLE parts (LIKE logs INCLUDING INDEXES) PARTITION BY RANGE (id);
CREATE TABLE part1 PARTITION OF parts FOR VALUES FROM (0) TO (12000);
CREATE TABLE part2 PARTITION OF parts FOR VALUES FROM (12000) TO (30000);
INSERT INTO parts TABLE logs;
ANALYZE parts;
SET plan_cache_mode = force_generic_plan;
PREPARE oldest(int) AS SELECT * FROM ppl('source=parts | where id >= $1 | sort ts | head 3 | fields id', $1);
SELECT count(*) FROM plan('EXECUTE oldest(13000)') p WHERE p ~ 'Index Scan';
EXECUTE oldest(13000);
RESET plan_cache_mode;

-- A small lookup table is probed in the batch; one with a key twice is joined as planned.
SELECT ppl_plan('source=logs | lookup hosts host | stats count() by rack');
SELECT * FROM ppl('source=logs | lookup hosts host | stats count() by rack');
INSERT INTO hosts VALUES ('h0', 'spare');
SELECT * FROM ppl('source=logs | join left=l right=r on l.host = r.host hosts | stats count() by rack');

-- Rescans, with a parameter in the scan, in an aggregate and in the lookup table
SELECT k, q.* FROM (VALUES (404), (0), (500)) v(k),
    LATERAL ppl('source=logs | where status = $1 | stats count() as n, max(bytes + $1) as top', k) q;
SELECT r, q.* FROM (VALUES ('rack1'), ('none'), ('rack0'), ('spare')) v(r),
    LATERAL (SELECT count(*) FROM logs JOIN hosts USING (host) WHERE rack IN (r, 'spare') AND ppl.mark()) q;

-- Groups beyond work_mem spill, within it.
BEGIN;
SET LOCAL work_mem = '64kB';
SET LOCAL cpu_operator_cost = 0.1;
SET LOCAL enable_sort = off;
SELECT (node ->> 'Disk Usage')::int > 0 AS spilled, (node ->> 'Peak Memory Usage')::int < 300 AS bounded
FROM jsonb_path_query(run('source=logs | stats max(ms), min(ms), count(), sum(ms), avg(ms), sum(id), max(id), min(id) by bytes'), 'strict $.** ? (@."Custom Plan Provider" == "BatchAggregate")') node;
SELECT * FROM ppl('source=logs | eval k = bytes % 7000 | stats count() as n, sum(bytes) as s by k | stats count(), sum(s) by n');
COMMIT;

-- Only visible rows count, and a cursor keeps its snapshot.
BEGIN ISOLATION LEVEL SERIALIZABLE;
DECLARE before CURSOR FOR SELECT * FROM total;
SELECT * FROM total;
SELECT locktype FROM pg_locks WHERE mode = 'SIReadLock' AND relation = 'logs'::regclass AND pid = pg_backend_pid();
DELETE FROM logs WHERE id <= 100;
SAVEPOINT s;
UPDATE logs SET status = 503;
SELECT * FROM total;
ROLLBACK TO s;
SELECT * FROM total;
FETCH before;
ROLLBACK;

-- The same holds when pages are read straight from shared buffers, which other isolation levels allow.
BEGIN;
DECLARE before CURSOR FOR SELECT * FROM total;
DELETE FROM logs WHERE id <= 100;
INSERT INTO logs (id, status) VALUES (0, 500);
SELECT * FROM total;
FETCH before;
CREATE TEMP TABLE copy AS TABLE logs;
SELECT * FROM ppl('source=copy | where status >= 500 | stats count() as n');
ROLLBACK;

-- Integer sums are exact beyond 64 bits, and floats overflow as they do in SQL.
SELECT sum(9223372036854775807 - bytes), sum(bytes - 9223372036854775807), avg(9223372036854775807 - bytes) FROM logs WHERE ppl.mark();
SELECT * FROM ppl('source=logs | stats sum(9223372036854775807 - bytes)');
SELECT sum(ms * 1e304) FROM logs WHERE ppl.mark();
SELECT sum(ms * -0.0::float8), avg(ms * -0.0::float8) FROM logs WHERE ppl.mark();

-- An operand is evaluated only for the rows that reach it.
SELECT count(*) FILTER (WHERE id % 2 = 0 OR 1 / (id % 2) = 1), sum(1 / (id % 2)) FILTER (WHERE id % 2 = 1),
       sum(CASE WHEN id % 2 = 1 THEN 1 / (id % 2) END), sum(coalesce(id, 1 / (id - id)))
FROM logs WHERE ppl.mark();

-- A costly expression of one column is computed once for each value.
CREATE FUNCTION loud(host text) RETURNS text LANGUAGE plpgsql STABLE AS $$ BEGIN RAISE NOTICE 'called for %', host; RETURN upper(host); END $$;
SELECT loud(host), count(*) FROM logs WHERE ppl.mark() GROUP BY 1 ORDER BY 1;

-- Nulls in IN lists, and times at the ends of the calendar
SELECT count(*) FILTER (WHERE status IN (404, NULL)), count(*) FILTER (WHERE status NOT IN (404, NULL)),
       count(*) FILTER (WHERE status NOT IN (404, 500)), count(*) FILTER (WHERE status <> ALL ('{}'))
FROM logs WHERE ppl.mark();
SELECT date_bin('1 day', CASE WHEN id % 2 = 0 THEN timestamp '9999-12-31 12:00' ELSE '1969-12-31 12:00' END,
                '1970-01-01')::date - date '1970-01-01' AS day, count(*)
FROM logs WHERE ppl.mark() GROUP BY 1 ORDER BY 1;

-- A column that depends on the key is carried along, and a key that a filter fixes still groups.
ALTER TABLE hosts ADD n serial PRIMARY KEY;
SELECT n, rack, count(*) FROM logs JOIN hosts USING (host) WHERE ppl.mark() GROUP BY n ORDER BY n;
SELECT * FROM ppl('source=logs | eval s = ifnull(status, 404) | where s = 404 | stats count() by s');
SELECT * FROM ppl('source=logs | where status = 1 | stats count() by status');

-- Row security comes before the user's conditions, and privileges are checked.
CREATE ROLE regress_batch_reader;
GRANT USAGE ON SCHEMA t_batch TO regress_batch_reader;
GRANT SELECT (host, status) ON logs TO regress_batch_reader;
ALTER TABLE logs ENABLE ROW LEVEL SECURITY;
CREATE POLICY mine ON logs USING (upper(host) = 'H1');
CREATE FUNCTION nosy(host text) RETURNS boolean LANGUAGE plpgsql STABLE COST 0.001
    AS $$ BEGIN ASSERT host = 'h1'; RETURN true; END $$;
CREATE FUNCTION secret(int) RETURNS int LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN $1; END';
CREATE AGGREGATE secret_sum(int) (SFUNC = int4pl, STYPE = int, COMBINEFUNC = int4pl, PARALLEL = SAFE);
REVOKE ALL ON FUNCTION secret, secret_sum FROM PUBLIC;
SELECT secret_sum(status) FROM logs WHERE ppl.mark();
SET ROLE regress_batch_reader;
SELECT ppl_plan('source=logs | stats count()');
SELECT * FROM ppl('source=logs | stats count() by host');
SELECT count(*) FROM logs WHERE nosy(host) AND ppl.mark();
SELECT * FROM ppl('source=logs | stats sum(bytes)');
SELECT sum(secret(status)) FROM logs WHERE ppl.mark();
SELECT secret_sum(status) FROM logs WHERE ppl.mark();
RESET ROLE;

-- A long run can be cancelled.
CREATE FUNCTION slow(int) RETURNS int LANGUAGE plpgsql STABLE AS 'BEGIN PERFORM pg_sleep(0.01); RETURN $1; END';
SET statement_timeout = '100ms';
\set VERBOSITY terse
SELECT sum(slow(id)) FROM logs WHERE ppl.mark();
\set VERBOSITY default
RESET statement_timeout;

-- No plan from PPL is JIT-compiled, even a stock one.
SET jit_above_cost = 0;
SET ppl.enable_batch = off;
SELECT run('source=logs | xyseries host status in ("200", "404") ms') -> 0 ? 'JIT' AS compiled;

SET client_min_messages = warning;
DROP SCHEMA t_batch CASCADE;
DROP ROLE regress_batch_reader;
