-- An ordinary role sees through PPL no more than through SQL: rows, columns, names and values.
BEGIN;
\set ON_ERROR_ROLLBACK on
\set SHOW_CONTEXT never
CREATE SCHEMA t_security;
SET LOCAL search_path = t_security, public;
CREATE ROLE regress_ppl_tenant;
GRANT USAGE, CREATE ON SCHEMA t_security TO regress_ppl_tenant;

-- One row in four is the tenant's.  In the others, "at" is no time and "code" is HIDDEN.
CREATE TABLE events AS
SELECT i AS id, i % 4 = 0 AS mine, i % 7 AS k, CASE WHEN i % 4 = 0 THEN 'c' || i % 3 ELSE 'HIDDEN' END AS code,
       CASE WHEN i % 4 = 0 THEN '2025-01-0' || 1 + i % 5 ELSE 'HIDDEN' END AS at,
       CASE WHEN i % 4 = 0 THEN '{"a": 1}' ELSE '{"HIDDEN": 1}' END::jsonb AS doc,
       CASE WHEN i % 4 = 0 THEN i % 100 ELSE i * 1000 END AS size, 'HIDDEN' AS password
FROM generate_series(1, 4000) i;
CREATE INDEX ON events (id);
CREATE INDEX ON events USING brin (size);
CREATE TABLE parted (LIKE events) PARTITION BY HASH (id);
CREATE TABLE parted_0 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE parted_1 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO parted TABLE events;
CREATE TABLE plain AS SELECT id, k, code, at, doc, size FROM events WHERE mine;
CREATE TABLE keys AS SELECT i AS k, 'k' || i % 2 AS name FROM generate_series(0, 6) i;
CREATE TABLE events_vault (combination text);
CREATE FUNCTION is_mine(boolean) RETURNS boolean LANGUAGE plpgsql STABLE PARALLEL SAFE COST 6 AS 'BEGIN RETURN $1; END';
CREATE VIEW barrier WITH (security_barrier) AS SELECT id, k, code, at, doc, size FROM events WHERE is_mine(mine);
CREATE VIEW piped WITH (security_barrier) AS
    SELECT id, k, code, at, doc, size FROM ppl('source=events') WHERE is_mine(mine);
ALTER TABLE events ENABLE ROW LEVEL SECURITY;
ALTER TABLE parted ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON events USING (is_mine(mine));
CREATE POLICY own ON parted USING (is_mine(mine));
GRANT SELECT (id, k, code, at, doc, size) ON events, parted TO regress_ppl_tenant;
GRANT SELECT ON plain, keys, barrier, piped TO regress_ppl_tenant;
ANALYZE events, parted, plain, keys;

-- Each of these fails, or gives another answer, if it is shown a hidden row.
CREATE TABLE pipelines AS SELECT unnest(ARRAY[
    'where timestamp(at) > "2025-01-02" | stats count() by code',
    'where id < 900 and timestamp(at) > "2025-01-02" | stats count(), sum(size) by k',
    'where size < 50000 and timestamp(at) > "2025-01-02" | stats max(code)',
    'eval t = timestamp(at) | stats count() by span(t, 1d)',
    'eval t = timestamp(at) | stats dc(t), dc(code), percentile(size, 90) by k',
    'stats count() as n by k, code | xyseries k code n',
    'eval t = timestamp(at) | xyseries k code in ("c0", "HIDDEN") t | head 3',
    'fields id, doc | flatten doc | sort id | head 2',
    'where timestamp(at) > "2025-01-02" | sort id | dedup 2 code | fields id, code',
    'where timestamp(at) > "2025-01-02" | sort - id | head 3 | fields id',
    'eval t = timestamp(at) | top 2 t by code',
    'lookup keys k | where timestamp(at) > "2025-01-02" | stats count() by name',
    'eventstats max(size) as m, dc(code) as d | stats max(m), max(d)',
    'rex field=code "(?<head>.)" | stats count() by head',
    'where like(code, "h%") or match(code, "hidden") | stats count()']) AS pipeline;
GRANT SELECT ON pipelines TO regress_ppl_tenant;
CREATE FUNCTION answer(query text) RETURNS text RETURN (SELECT string_agg(j::text, '' ORDER BY j::text) FROM ppl.json(query) j);
CREATE VIEW leaks WITH (security_invoker) AS
    SELECT source, pipeline FROM pipelines, unnest('{events,parted,barrier,piped,events*}'::text[]) source
    WHERE answer(format('source=%s | %s', source, pipeline)) IS DISTINCT FROM answer('source=plain | ' || pipeline);
GRANT SELECT ON leaks TO regress_ppl_tenant;

PREPARE described AS SELECT string_agg("COLUMN_NAME", ' ') AS fields FROM ppl('describe events');
EXECUTE described;

-- Rows, in serial, parallel, index and bitmap plans
SET ROLE regress_ppl_tenant;
SELECT DISTINCT substring(plan, 'Batch[A-Z]\w+') AS node FROM pipelines, ppl.explain('source=events | ' || pipeline)
WHERE plan ~ 'Batch[A-Z]' ORDER BY 1;
TABLE leaks;
SAVEPOINT settings;
SET LOCAL enable_seqscan = off;
SELECT * FROM leaks WHERE source = 'events';
SET LOCAL enable_indexscan = off;
SELECT * FROM leaks WHERE source = 'events';
ROLLBACK TO settings;
SET LOCAL parallel_setup_cost = 0;
SET LOCAL parallel_tuple_cost = 0;
SET LOCAL min_parallel_table_scan_size = 0;
SET LOCAL max_parallel_workers_per_gather = 1;
SELECT * FROM leaks WHERE source = 'parted';
ROLLBACK TO settings;

-- Estimates do not come from the range of the hidden values.
CREATE FUNCTION estimate(query text) RETURNS text
    RETURN (SELECT substring(plan, 'rows=\d+') FROM ppl.explain(query, 'cost') WHERE plan ~ 'rows=' LIMIT 1);
SELECT estimate('source=events | stats count() by span(size, 1000000)') =
       estimate('source=events | stats count() by span(size, 100000)') AS same;

-- Columns and tables
SELECT * FROM ppl('source=events | stats count() by password');
SELECT * FROM ppl('source=events | xyseries k password id');
SELECT * FROM ppl('source=events hidden | stats count()');
SELECT * FROM ppl('source=keys | where name in [source=events | fields password]');
SELECT * FROM ppl('source=parted_0 | stats count()');
SELECT * FROM ppl('explain source=events_vault');
SELECT * FROM ppl.explain('source=events', 'simple');
SELECT ppl.to_sql('source=events');
SELECT ppl.to_sql('source=barrier | stats count()');
SELECT ppl.profile('source=events | stats max(password)');

-- Names
EXECUTE described;
SELECT * FROM ppl('describe events_vault');
SELECT * FROM ppl('describe keys, events_vault');
SELECT DISTINCT "TABLE_NAME" FROM ppl('describe event*');
SELECT * FROM ppl('source=events | fields pasword');
SELECT * FROM ppl('source=events | fields cod');
SELECT * FROM ppl('source=events_vaul');
SELECT * FROM ppl('source=EVENTS_VAULT');
SELECT * FROM ppl('source=events_vault'::text) AS t(a int, b int);
SELECT * FROM ppl('source=events | fields password, doc'::text) AS t(a text, b date);

-- Columns that another role's probe found are not passed on.
RESET ROLE;
CREATE OR REPLACE VIEW barrier WITH (security_barrier) AS
    SELECT id, k, code, at, doc, size FROM events WHERE mine OR current_user <> 'regress_ppl_tenant';
PREPARE pivoted AS SELECT * FROM ppl('source=barrier | where k = 0 | xyseries k code id');
EXECUTE pivoted;
SET ROLE regress_ppl_tenant;
EXECUTE pivoted;

-- A view's check on its columns names a new value only to a role that could read it.
RESET ROLE;
CREATE VIEW grid WITH (security_barrier) AS SELECT k, c0 FROM ppl('source=events | xyseries k code id');
GRANT SELECT ON grid TO regress_ppl_tenant;
INSERT INTO events (mine, k, code) VALUES (false, 1, 'HIDDEN TOO');
TABLE grid;
SET ROLE regress_ppl_tenant;
TABLE grid;

-- Functions and aggregates
RESET ROLE;
SAVEPOINT revoked;
REVOKE EXECUTE ON FUNCTION ppl.upper(text), sum(int), sum(bigint), int4lt(int, int), ppl.percentile(float8, anyelement),
    count("any"), row_number() FROM PUBLIC;
SET ROLE regress_ppl_tenant;
SELECT * FROM ppl('source=plain | eval u = upper(code) | stats count() by u');
SELECT * FROM ppl('source=plain | stats sum(size) by code');
SELECT * FROM ppl('source=plain | where size < 5 | stats count() by code');
SELECT * FROM ppl('source=plain | stats percentile(size, 50) by code');
SELECT * FROM ppl('source=plain | stats dc(size) by code');
SELECT * FROM ppl('source=plain | sort id | dedup code | fields id');
ROLLBACK TO revoked;

-- geoip reads its table as the caller.
CREATE TABLE networks AS SELECT cidr '10.0.0.0/8' AS network, 'Oslo' AS city;
SET LOCAL ppl.geoip_table = 'networks';
CREATE VIEW located AS SELECT * FROM ppl('makeresults | eval g = geoip("d", "10.0.0.1") | fields g');
CREATE FUNCTION locate() RETURNS SETOF json LANGUAGE sql SECURITY DEFINER SET search_path = t_security, pg_temp
    AS $$ SELECT ppl.json('makeresults | eval g = geoip("d", "10.0.0.1") | fields g') $$;
CREATE FUNCTION as_owner(query text) RETURNS text LANGUAGE sql SECURITY DEFINER SET search_path = t_security, pg_temp
    AS $$ SELECT answer(query) $$;
SELECT locate();
SET ROLE regress_ppl_tenant;
SELECT * FROM ppl('makeresults | eval g = geoip("d", "10.0.0.1")');

-- A security definer function reads nothing that its caller chose or planted.
SELECT locate();
SELECT as_owner('source=located');
CREATE TEMP TABLE keys_planted AS SELECT 100 AS k;
CREATE TEMP TABLE "t_security.keys" AS SELECT 100 AS k;
CREATE TABLE "t_security.keys_too" AS SELECT 100 AS k;
SELECT source, as_owner(format('source=%s | stats max(k)', source)), answer(format('source=%s | stats max(k)', source))
FROM unnest('{keys*,t_security.keys,t_security.keys*}'::text[]) source;

RESET ROLE;
DEALLOCATE ALL;
ROLLBACK;
