-- Statements whose plans are cached across the DDL: bound values, a view, a wildcard and the run-time form.
\set least random(0, 5000)
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT pg_advisory_xact_lock_shared(1);
SELECT count(*) AS n, count(*) FILTER (WHERE bytes > :least) AS above FROM "logs-a" \gset
SELECT require(n = :above, 'bound value') FROM ppl('source=logs-a | where bytes > $1 | stats count() as n', cast(:least AS int));
SELECT require(sum(n) = :n, 'view') FROM by_host;
SELECT require(n = :n, 'wildcard') FROM ppl('source=logs-* | where _index = "logs-a" | stats count() as n');
SELECT require(n = :n, 'run-time text') FROM ppl(text 'source=logs-a | stats count()') AS t(n bigint);
SELECT nextval('agreed');
COMMIT;
