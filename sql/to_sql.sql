-- The text that ppl.to_sql() prints.  test/dialects runs such text and checks its rows.
CREATE SCHEMA t_to_sql;
SET search_path = t_to_sql, public;
\pset format unaligned
\pset tuples_only on
CREATE TABLE "web-logs" (at timestamptz, host text COLLATE "C", status int, bytes bigint, attrs jsonb, "Order" text COLLATE "C");
INSERT INTO "web-logs" VALUES ('2025-03-01 09:05:00Z', 'a', 200, 512, '{}', 'x');
CREATE FUNCTION each_dialect(query text) RETURNS SETOF text LANGUAGE sql AS $$
	SELECT format(E'-- %s\n%s', d, ppl.to_sql(query, d)) FROM unnest('{postgresql,spark,mysql}'::text[]) AS d $$;

-- Several commands make one SELECT, and a pivot is filtered aggregates.
SELECT each_dialect('source=web-logs | where status >= 500 | eval kb = bytes / 1024 | stats max(kb) as most by host | where most > 1 | sort - most | head 3');
SELECT each_dialect('source=web-logs | xyseries host status in ("200", "500") bytes');
SELECT each_dialect('source=web-logs | sort at | dedup host | fields host, status');

-- Names and strings stay what they are.
SELECT each_dialect($$source=web-logs | where Order = 'it\'s \\ ${x}' | rename host as `a``b"c` | fields `a``b"c`$$);

-- Constants read the same under any settings, and a table off the search path has its schema.
SET DateStyle = 'SQL, DMY';
SET TimeZone = 'Asia/Tokyo';
SET search_path = public;
SELECT t_to_sql.each_dialect($$source=t_to_sql.web-logs | where at > date_add('2025-03-01', interval 2 hour) | fields status$$);
SHOW TimeZone;
SET search_path = t_to_sql, public;

-- PostgreSQL may call the extension, and takes parameters.
SELECT ppl.to_sql('source=web-logs | where status = $1 | eval c = crc32(host) | fields c');
SELECT ppl.to_sql('source=web-logs | stats sum(bytes) as n | streamstats last(n) as n');

-- An array from a subquery stays an array, and a constant keeps its type for a function that takes any.
SELECT ppl.to_sql('source=web-logs | where host = [source=web-logs | stats values(host)] | fields status') \gexec
SELECT ppl.to_sql('source=web-logs | eval v = "x" | stats first(v)') \gexec

-- What a dialect cannot express is refused.
SELECT ppl.to_sql('source=web-logs | where status = $1', 'spark');
SELECT ppl.to_sql('source=web-logs | join type=full on host web-logs | fields status', 'mysql');
SELECT ppl.to_sql('source=web-logs | eval r = conv(host, 16, 2) | fields r', 'spark');
SELECT ppl.to_sql('source=web-logs | eval `${x}` = 1', 'spark');
SELECT ppl.to_sql('source=web-logs | eval ` x` = 1', 'mysql');
SELECT ppl.to_sql('source=web-logs', 'oracle');
SELECT ppl.to_sql('source=web-logs | fields hots');

-- It needs the privileges that ppl() needs, those behind a view included.
CREATE ROLE regress_to_sql;
GRANT USAGE ON SCHEMA t_to_sql TO regress_to_sql;
CREATE VIEW own WITH (security_invoker) AS SELECT host FROM "web-logs";
GRANT SELECT ON own TO regress_to_sql;
SET ROLE regress_to_sql;
SELECT ppl.to_sql('source=web-logs', 'spark');
SELECT ppl.to_sql('source=own');
RESET ROLE;

SET client_min_messages = warning;
DROP SCHEMA t_to_sql CASCADE;
DROP ROLE regress_to_sql;
