-- The compiler's stages as functions, ppl.size_limit, and what holds for every command and function.
CREATE SCHEMA t_api;
SET search_path = t_api, public;
\set ECHO none
\i docs/sample.sql
\set ECHO all
\pset format unaligned

-- parse needs no table.  Positions count characters, as those of errors do.
SELECT node->>'kind' AS kind, node->>'role' AS role, node->>'text' AS text, node->'position' AS position
FROM jsonb_path_query(ppl.parse('source=`é` | where a > 1'), 'strict $.** ? (exists (@.kind))') AS node;
SELECT ppl.parse('source=t | wher a');
SELECT ppl.parse(NULL) IS NULL AS strict;

-- explain, as a function and as a prefix
SELECT * FROM ppl.explain('source=logs | where status >= 500 | eval kb = bytes / 1024, unused = 1 | sort - kb | head 2 | fields host, kb');
SELECT * FROM ppl('explain simple source=logs | dedup host | join on host hosts | where cores in [source=hosts | stats max(cores)] | stats count() by datacenter');
SELECT * FROM ppl('explain source=logs | where status = $1 | fields url');
SELECT mode, bool_or(plan ~ 'cost=') AS costs, bool_or(plan ~ 'Output: url$') AS outputs, bool_or(plan ~ 'Seq Scan') AS physical
FROM unnest('{simple,standard,cost,extended}'::text[]) AS mode, ppl.explain('source=logs | fields url', mode)
GROUP BY mode ORDER BY mode;
SELECT * FROM ppl.explain('source=logs', 'fast');
SELECT * FROM ppl.explain('source=logs | fields hots');
SELECT * FROM ppl('explain source=logs | fields');

-- profile
SELECT jsonb_path_query_array(p, '$.phases.keyvalue().key') AS phases,
	   jsonb_path_query_array(p, 'strict $.plan.**.node') AS nodes, jsonb_path_query_array(p, 'strict $.plan.**.rows') AS rows,
	   abs((p #>> '{summary,total_time_ms}')::float8 -
		   (SELECT sum(t::float8) FROM jsonb_path_query(p, '$.phases.*.time_ms') AS t)) < 0.01 AS adds_up,
	   (p #>> '{plan,time_ms}')::float8 <= (p #>> '{summary,total_time_ms}')::float8 AS plan_within_total
FROM ppl.profile('source=logs | where status = 200 | head 2') AS p;
SELECT ppl.profile('source=logs | where status = $1');

-- They show nothing of what the caller may not read.
CREATE ROLE regress_api;
GRANT USAGE ON SCHEMA t_api TO regress_api;
GRANT SELECT (host) ON hosts TO regress_api;
SET ROLE regress_api;
SELECT * FROM ppl.explain('source=logs', 'simple');
SELECT * FROM ppl('explain source=hosts');
SELECT ppl.profile('source=logs');
SELECT * FROM ppl.explain('source=hosts | fields host');
RESET ROLE;

-- ppl.size_limit keeps the order, warns only if it cuts, and reaches prepared statements.
PREPARE largest AS SELECT * FROM ppl('source=hosts | sort - cores | fields host');
EXECUTE largest;
SET ppl.size_limit = 2;
EXECUTE largest;
SELECT * FROM ppl.json('source=hosts | fields host');
SELECT * FROM ppl('source=hosts | sort cores') WHERE cores = 8;
SELECT * FROM ppl('source=logs | where host in [source=hosts | sort cores | reverse | fields host] | stats count() by host');
RESET ppl.size_limit;

-- Every command can be parsed, explained, profiled, prepared once for several runs, and fetched in pages.
CREATE FUNCTION same_every_way(query text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
	statement text := format('SELECT t::text FROM ppl(%L) AS t', query);
	whole text[];
	again text[];
	paged text[] := '{}';
	pages refcursor;
	line text;
BEGIN
	PERFORM ppl.parse(query), ppl.profile(query), (SELECT count(*) FROM ppl.explain(query));
	EXECUTE format('PREPARE once AS SELECT ARRAY(%s)', statement);
	EXECUTE 'EXECUTE once' INTO whole;
	EXECUTE 'EXECUTE once' INTO again;
	DEALLOCATE once;
	OPEN pages FOR EXECUTE statement;
	LOOP
		FETCH pages INTO line;
		EXIT WHEN NOT FOUND;
		paged := paged || line;
	END LOOP;
	CLOSE pages;
	RETURN whole <> '{}' AND whole = again AND whole = paged;
END $$;
SELECT count(*) > 40 AS many, array_agg(name) FILTER (WHERE NOT same_every_way(example)) AS differ FROM ppl.commands;

-- A scalar function on the values of an SQL query
SELECT host, r FROM hosts, ppl('makeresults | eval r = conv($1, 10, 2) | fields r', cores) ORDER BY cores;

SET client_min_messages = warning;
DROP SCHEMA t_api CASCADE;
DROP ROLE regress_api;
