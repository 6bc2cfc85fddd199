-- Sources, and the names of their fields.
CREATE SCHEMA t_source;
CREATE SCHEMA t_source_other;
SET search_path = t_source, public;
SET DateStyle = ISO;
SET TimeZone = UTC;
\pset null '∅'
CREATE TABLE "logs-2025.01" (id int PRIMARY KEY, size bigint, code int, tag text, doc jsonb);
CREATE TABLE "logs-2025.02" (size float8, id int, code text, tag text[], "doc.k" int);
CREATE TABLE t_source_other."logs-2025.03" (id int);
CREATE TABLE "Mixed" ("Host" text);
INSERT INTO "logs-2025.01" VALUES (1, 9007199254740993, 200, 'a', '{"k": 7}');
INSERT INTO "logs-2025.02" VALUES (0.1, 2, 'n/a', '{b,c}', 8);
INSERT INTO t_source_other."logs-2025.03" VALUES (3);
INSERT INTO "Mixed" VALUES ('h');

-- Columns match by name, and widen without loss.
SELECT * FROM ppl('source=logs-* | fields _index, _id, *');
SELECT * FROM ppl('source=logs-2025.02, t_source_other.logs-2025.03, logs-*2 | fields id');
SELECT * FROM ppl('source=`t_source*.logs-*,-logs-2025.02` | fields id');
SELECT * FROM ppl('source=*:logs-*1 | fields id');
SELECT * FROM ppl('source=mixed | fields host');
SELECT * FROM ppl('source=MIX* as m | fields m.host');
WITH w AS (SELECT 9 AS id) SELECT * FROM ppl('source=w, logs-2025.01 | fields id');
SELECT * FROM ppl('describe logs-* | fields TABLE_NAME, COLUMN_NAME, TYPE_NAME, ORDINAL_POSITION');

SELECT * FROM ppl('source=logs-2025.1');
SELECT * FROM ppl('source=logs-2025.03');
SELECT * FROM ppl('source=`logs-2025.01_pkey`');
SELECT * FROM ppl('source=elsewhere:logs-*');
SELECT * FROM ppl('source=, | head');

-- System tables match only if their schema is spelt out.
SELECT * FROM ppl('source=pg_a*');
SELECT * FROM ppl('source=pg_catalog.pg_a*m | where amname = "btree" | fields amname');

-- No partition is read twice.  The partition key is the time, for want of another.
CREATE TABLE ev (seen timestamptz, at timestamptz) PARTITION BY RANGE (at);
CREATE TABLE ev_1 PARTITION OF ev FOR VALUES FROM ('2025-01-01') TO ('2025-02-01');
CREATE TABLE ev_2 PARTITION OF ev FOR VALUES FROM ('2025-02-01') TO ('2025-03-01');
INSERT INTO ev VALUES ('2020-01-01', '2025-01-05 10:00'), ('2020-01-01', '2025-02-05 10:00');
SELECT * FROM ppl('source=ev* | stats count() by span(1d)');
SELECT * FROM ppl('source=ev_1 | stats count() by span(1d)');

-- Comments mark the time and the record, under any later name.
CREATE TABLE "ship-a" (made timestamptz, time timestamptz, data jsonb);
CREATE TABLE "ship-b" (ts timestamptz, level text);
COMMENT ON COLUMN "ship-a".time IS E'When it happened.\n@PPL  timestamp';
COMMENT ON COLUMN "ship-a".data IS '@ppl fields';
COMMENT ON COLUMN "ship-b".ts IS '@ppl timestamp';
INSERT INTO "ship-a" VALUES ('2020-01-01', '2025-01-01 10:00', '{"level": "warn", "k8s.pod": "p", "null": 1}');
INSERT INTO "ship-b" VALUES ('2025-01-02 10:00', 'info');
SELECT * FROM ppl('source=ship-a | rename time as t, data as d | fields t, d | eval n = null | fields @timestamp, level, k8s.*, n');
SELECT * FROM ppl('source=ship-a | fields - level, @timestamp, made');
SELECT * FROM ppl('source=ship-* | stats count() by span(1d), level');

-- Long names are cut only at the output.
CREATE TABLE long (a_name_that_goes_on_and_on_until_it_is_longer_than_sixty_three_bytes int);
INSERT INTO long VALUES (1);
SELECT * FROM ppl('source=long | eval a_name_that_goes_on_and_on_until_it_is_longer_than_sixty_three_bytes_too =
	a_name_that_goes_on_and_on_until_it_is_longer_than_sixty_three_bytes + 1') \gx

-- A prepared wildcard follows tables, grants and the role.  A view does not.
CREATE ROLE regress_ppl_reader;
GRANT USAGE ON SCHEMA t_source TO regress_ppl_reader;
GRANT SELECT (id) ON "logs-2025.01" TO regress_ppl_reader;
CREATE VIEW fixed AS SELECT * FROM ppl('source=logs-* | stats sum(id)');
PREPARE total AS SELECT * FROM ppl('source=logs-* | stats sum(id)');
EXECUTE total;
CREATE TABLE "logs-new" AS SELECT 10 AS id;
EXECUTE total;
TABLE fixed;
SET ROLE regress_ppl_reader;
EXECUTE total;
SELECT * FROM ppl('source=logs-* | fields size');
SELECT * FROM ppl('source=logs-nex');
RESET ROLE;
GRANT SELECT ON "logs-new" TO regress_ppl_reader;
SET ROLE regress_ppl_reader;
EXECUTE total;
RESET ROLE;
DEALLOCATE total;

CREATE FOREIGN DATA WRAPPER t_source_fdw;
CREATE SERVER t_source_remote FOREIGN DATA WRAPPER t_source_fdw;
CREATE FOREIGN TABLE t_source_other.far (x int) SERVER t_source_remote;
SELECT "DATASOURCE_NAME" = current_database() AS here, "CONNECTOR_TYPE" FROM ppl('show datasources');
SELECT * FROM ppl('describe t_source_remote:far | fields TABLE_SCHEM, COLUMN_NAME');

DO $$ BEGIN FOR i IN 1..1000 LOOP EXECUTE format('CREATE TABLE day_%s AS SELECT %1$s AS n', i); END LOOP; END $$;
SELECT * FROM ppl('source=day_* | where n > 0 | stats count(), sum(n)');

SET client_min_messages = warning;
DROP FOREIGN DATA WRAPPER t_source_fdw CASCADE;
DROP SCHEMA t_source, t_source_other CASCADE;
DROP ROLE regress_ppl_reader;
