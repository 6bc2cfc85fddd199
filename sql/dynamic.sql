-- Text known only at run time: ppl(text) AS t(...) and ppl.json(text).
CREATE SCHEMA t_dynamic;
SET search_path = t_dynamic, public;
SET client_min_messages = warning;

CREATE TABLE w (id int, url text, ms float8, at timestamptz, tags text[], attrs jsonb);
INSERT INTO w VALUES
    (1, 'a', 0.1, '2025-02-01 00:00+00', '{x,y}', '{"k": [1]}'),
    (2, 'say "b"', 2.255, '2025-02-01 23:30:00.25+00', '{}', '{}'),
    (3, 'a', NULL, NULL, NULL, NULL);

-- Columns match by position, and take the declared names and types.
SELECT *, pg_typeof(hits), pg_typeof(mean)
FROM ppl('source=w | stats count(), avg(ms) by url | sort - url'::text) AS t(hits int, mean numeric(4, 1), page varchar);
PREPARE any_text(text) AS SELECT * FROM ppl($1) AS t(n bigint);
EXECUTE any_text('source=w | stats count()');
EXECUTE any_text('source=w | sort - id | head 2 | fields id');
EXECUTE any_text('source=w | where id > 3 | fields id');
EXECUTE any_text(NULL);

-- A different text and value for each outer row
SELECT name, n
FROM (VALUES ('few', 'source=w | where id < $1 | stats count()', 2),
             ('sum', 'source=w | where id <= $1 | stats sum(id)', 3),
             ('null', 'source=w | where id = $1 | stats count()', NULL)) AS saved(name, query, value),
     ppl(query, value) AS t(n int);

-- Mismatches
EXECUTE any_text('source=w | stats count() by url');
EXECUTE any_text('source=w | fields at');
EXECUTE any_text('source=w | fields url');
EXECUTE any_text('source=w | fields ms');
SELECT * FROM ppl('source=w | fields url'::text) AS t(url varchar(2));
CREATE DOMAIN small int CONSTRAINT below_three CHECK (VALUE < 3);
SELECT * FROM ppl('source=w | fields id'::text) AS t(id small);
SELECT ppl('source=w'::text);

-- One object a row, in the pipeline's order
SELECT * FROM ppl.json('source=w | sort - id');
SELECT ppl.json('source=w | where url = $1 and id > $2 | stats count() by url', 'a', 1);
SELECT * FROM ppl.json('source=w | where id in ($1, $2) | sort id | fields id', VARIADIC ARRAY[1, 3]);
SELECT count(*) FROM ppl.json(NULL);
SELECT * FROM ppl.json('source=w | where id = $1');
SELECT * FROM ppl.json('source=w | where id = $1', VARIADIC NULL::int[]);

-- Values do not depend on the session's formats, and the session keeps them.
CREATE TABLE formats AS
SELECT timestamptz '2025-02-01 00:00+00' AS at, ARRAY[timestamptz '2025-02-01 00:00+00'] AS ats,
       daterange('2025-02-01', '2025-02-03') AS days, interval '1 day 2 hours' AS span, 1 / 3::float8 AS third,
       bytea 'ab' AS bytes;
SET TimeZone = 'Asia/Tokyo';
SET DateStyle = 'German, DMY';
SET IntervalStyle = iso_8601;
SET extra_float_digits = -10;
SET bytea_output = escape;
SELECT * FROM ppl.json('source=formats');
SELECT * FROM ppl('source=formats | eval a = at, b = at | fields at, a, b'::text) AS t(text text, wall timestamp, day date);
SET ppl.timezone = 'America/New_York';
SELECT * FROM ppl.json('source=formats | fields at');
SELECT * FROM ppl.json('source=formats | where at = $1 | stats count() as n', '2025-01-31 19:00');
TABLE formats;
RESET ppl.timezone;

-- The pipeline sees what the calling statement sees.
WITH added AS (INSERT INTO w (id) VALUES (4) RETURNING id)
SELECT id, ppl.json('source=w | stats count() as n') FROM added;

-- It runs in parallel workers, and a result larger than work_mem goes to disk.
CREATE TABLE big AS SELECT i FROM generate_series(1, 50000) i;
CREATE FUNCTION process_id(int) RETURNS int STABLE PARALLEL SAFE LANGUAGE plpgsql AS
    $$ BEGIN RETURN pg_backend_pid(); END $$;
CREATE VIEW scanned AS SELECT i, process_id(i) AS pid FROM big;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SET parallel_leader_participation = off;
SET work_mem = '64kB';
SELECT count(*), sum(i), bool_or(pid = pg_backend_pid()) AS in_leader FROM ppl('source=scanned'::text) AS t(i int, pid int);
SELECT count(*), bool_and((row ->> 'i')::int = 50001 - n) AS in_order
FROM ppl.json('source=big | sort - i') WITH ORDINALITY AS t(row, n);

DROP SCHEMA t_dynamic CASCADE;
