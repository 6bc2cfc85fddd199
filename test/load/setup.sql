-- Tables that keep changing, and pipelines with SQL that must agree with them.

CREATE EXTENSION ppl;
CREATE EXTENSION pg_buffercache;

CREATE SEQUENCE ids;
CREATE TABLE "logs-a" (id bigint DEFAULT nextval('ids'), at timestamptz, host text, status int, bytes int, client int,
                       message text, doc jsonb) WITH (fillfactor = 90);
CREATE TABLE "logs-b" (LIKE "logs-a" INCLUDING DEFAULTS) PARTITION BY RANGE (status);
CREATE TABLE good PARTITION OF "logs-b" FOR VALUES FROM (0) TO (400);
CREATE TABLE bad PARTITION OF "logs-b" FOR VALUES FROM (400) TO (600);
CREATE TABLE hosts AS SELECT 'h' || i AS host, 'r' || i % 3 AS region FROM generate_series(0, 17) i;

-- A few messages are long enough to be stored out of line.
CREATE FUNCTION new_rows(n int) RETURNS SETOF "logs-a" BEGIN ATOMIC
    SELECT id, timestamptz '2025-01-01Z' + nullif(id * 7919 % 86400, 0) * interval '1 second', 'h' || nullif(id % 20, 19),
           ('{200,200,200,301,404,500}'::int[])[1 + id % 6], nullif(id * 31 % 5000, 7), id * 17 % 9001,
           format('GET /p%s user=u%s ', id % 13, id % 7) ||
               CASE WHEN id % 997 = 0 THEN (SELECT string_agg(md5(id || '.' || i), '') FROM generate_series(1, 200) i) ELSE '' END,
           jsonb_build_object('n', id % 11)
    FROM (SELECT nextval('ids') AS id FROM generate_series(1, n)) fresh;
END;
INSERT INTO "logs-a" SELECT * FROM new_rows(20000);
INSERT INTO "logs-b" SELECT * FROM new_rows(10000);
CREATE INDEX ON "logs-a" (id);
CREATE INDEX ON "logs-a" (at);
CREATE INDEX ON "logs-b" (id);
VACUUM ANALYZE;

CREATE TABLE checks (n serial, pipeline text, sql text);
INSERT INTO checks (pipeline, sql) VALUES
('source=logs-a | stats count(), sum(bytes), max(at) by host, status',
 'SELECT count(*), sum(bytes), max(at), host, status FROM "logs-a" GROUP BY 4, 5'),
('source=logs-a | stats count(), max(message) by client',
 'SELECT count(*), max(message), client FROM "logs-a" GROUP BY 3'),
('source=logs-b | where status >= 400 | stats count(), min(bytes) by span(at, 1h)',
 $$SELECT count(*), min(bytes), date_trunc('hour', at, 'UTC') FROM "logs-b" WHERE status >= 400 AND at IS NOT NULL GROUP BY 3$$),
('source=logs-a | where at >= "2025-01-01 06:00:00" and at < "2025-01-01 09:00:00" | stats count(), sum(id) by status',
 $$SELECT count(*), sum(id), status FROM "logs-a" WHERE at >= '2025-01-01 06:00Z' AND at < '2025-01-01 09:00Z' GROUP BY 3$$),
('source=logs-* | stats count(), sum(bytes) by status',
 'SELECT count(*), sum(bytes), status FROM (SELECT bytes, status FROM "logs-a" UNION ALL SELECT bytes, status FROM "logs-b") u
  GROUP BY 3'),
('source=logs-a | stats dc(client), percentile(bytes, 0) by host',
 'SELECT count(DISTINCT client), min(bytes), host FROM "logs-a" GROUP BY 3'),
('source=logs-a | xyseries client status in ("200", "500") bytes',
 'SELECT client, max(bytes) FILTER (WHERE status = 200), max(bytes) FILTER (WHERE status = 500) FROM "logs-a" GROUP BY 1'),
('source=logs-b | stats count() as n by host, status | xyseries host status n | fields host, `404`',
 'SELECT host, nullif(count(*) FILTER (WHERE status = 404), 0) FROM "logs-b" GROUP BY 1'),
('source=logs-a | stats sum(bytes) by client | sort client | head 20',
 'SELECT sum(bytes), client FROM "logs-a" GROUP BY 2 ORDER BY 2 LIMIT 20'),
('source=logs-a | lookup hosts host | stats count() by region',
 'SELECT count(*), region FROM "logs-a" LEFT JOIN hosts USING (host) GROUP BY 2'),
('source=logs-a | sort - id | dedup client | fields id, client',
 'SELECT max(id), client FROM "logs-a" GROUP BY 2'),
('source=logs-a | sort - at, id | head 50 | fields id',
 'SELECT id FROM "logs-a" ORDER BY at DESC NULLS LAST, id LIMIT 50'),
('source=logs-b | rex field=message "user=(?<who>u[0-9]+)" | stats count() by who',
 $$SELECT count(*), substr(split_part(message, ' ', 3), 6) FROM "logs-b" GROUP BY 2$$),
('source=logs-b | where doc.n > 8 and like(message, "get /p1%") | stats count() by host',
 $$SELECT count(*), host FROM "logs-b" WHERE (doc -> 'n')::int > 8 AND message LIKE 'GET /p1%' GROUP BY 2$$),
('source=logs-b | eventstats max(bytes) as most by status | where bytes = most | fields id',
 'SELECT id FROM (SELECT id, bytes, max(bytes) OVER (PARTITION BY status) AS most FROM "logs-b") w WHERE bytes = most'),
('source=logs-a | eventstats avg(bytes) as mean by host | where bytes > mean | stats count() by status',
 'SELECT count(*), status FROM (SELECT status, bytes, avg(bytes) OVER (PARTITION BY host) AS mean FROM "logs-a") w
  WHERE bytes > mean GROUP BY 2'),
('source=logs-a | sort - id | dedup 2 status | fields id',
 'SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY status ORDER BY id DESC) AS n FROM "logs-a") w WHERE n <= 2'),
('source=logs-b | sort id | streamstats window=3 sum(status) as s | stats sum(s)',
 'SELECT sum(s) FROM (SELECT sum(status) OVER (ORDER BY id ROWS 2 PRECEDING) AS s FROM "logs-b") w');

CREATE FUNCTION require(holds boolean, what text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    ASSERT holds, 'wrong answer: ' || what;
END $$;

CREATE FUNCTION digest(query text, OUT result text) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('SELECT md5(string_agg(r::text, '''' ORDER BY r::text)) FROM (%s) r', query) INTO result;
END $$;

-- For the rest of the transaction, a setting for each bit of "mode".
CREATE FUNCTION use_mode(mode int) RETURNS bigint RETURN (
    SELECT count(set_config(name, value, true)) FROM (VALUES
        (1, 'parallel_setup_cost', '0'), (1, 'parallel_tuple_cost', '0'), (1, 'min_parallel_table_scan_size', '0'),
        (1, 'min_parallel_index_scan_size', '0'), (2, 'work_mem', '64kB'), (4, 'enable_seqscan', 'off'),
        (8, 'enable_indexscan', 'off'), (16, 'temp_file_limit', '32kB')) AS settings(flag, name, value)
    WHERE mode & flag <> 0);

-- Counters that outlast a failure
CREATE SEQUENCE agreed;
CREATE SEQUENCE cancelled;
CREATE SEQUENCE lost_a_worker;
CREATE SEQUENCE reached_temp_file_limit;
CREATE SEQUENCE deadlocked;

-- An injected fault may stop the pipeline, but never change its answer.
CREATE FUNCTION compare(choice int, mode int) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    chosen checks := (SELECT c FROM checks c WHERE n = 1 + choice % (SELECT count(*) FROM checks));
    got text;
BEGIN
    PERFORM use_mode(mode);
    got := digest(format('SELECT * FROM ppl(%L)', chosen.pipeline));
    RESET ALL;
    PERFORM require(got = digest(chosen.sql), format('%s, in mode %s', chosen.pipeline, mode));
    RETURN nextval('agreed');
EXCEPTION
    WHEN query_canceled THEN RETURN nextval('cancelled');
    WHEN admin_shutdown THEN RETURN nextval('lost_a_worker');
    WHEN configuration_limit_exceeded THEN RETURN nextval('reached_temp_file_limit');
    WHEN deadlock_detected THEN RETURN nextval('deadlocked');
    WHEN object_not_in_prerequisite_state THEN
        IF SQLERRM !~ 'parallel worker' THEN
            RAISE;
        END IF;
        RETURN nextval('lost_a_worker');
END $$;

CREATE VIEW by_host AS SELECT * FROM ppl('source=logs-a | stats count() as n, sum(bytes) as total by host');

-- What is still held.  Every transaction shares advisory lock 1, so this is empty for whoever holds it alone.
CREATE VIEW held AS
    SELECT 'pin on ' || relname FROM pg_buffercache b JOIN pg_class c ON b.relfilenode = pg_relation_filenode(c.oid)
    WHERE pinning_backends > 0 AND c.oid >= 'ids'::regclass AND relname <> 'held'
    UNION ALL SELECT 'lock on ' || relation::regclass FROM pg_locks
    WHERE pid <> pg_backend_pid() AND relation >= 'ids'::regclass
    UNION ALL SELECT 'file ' || name FROM pg_ls_dir('base/pgsql_tmp', true, false) name;
