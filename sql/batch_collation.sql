-- Batches respect a collation under which different bytes are equal.  The other expected file is for servers without ICU.
SELECT NOT EXISTS (SELECT FROM pg_collation WHERE collname = 'und-x-icu') AS without_icu \gset
\if :without_icu
\quit
\endif
CREATE SCHEMA t_batch_collation;
SET search_path = t_batch_collation, public;
SET client_min_messages = warning;
CREATE COLLATION caseless (provider = icu, locale = '@colStrength=secondary', deterministic = false);
CREATE TABLE logs AS
SELECT (ARRAY['get', 'GET', 'Get', 'post', 'a-long-method', 'A-LONG-METHOD'])[1 + n % 6] COLLATE caseless AS method, n
FROM generate_series(0, 5999) n;
ANALYZE logs;

EXPLAIN (COSTS OFF) SELECT count(*) FROM logs WHERE ppl.mark() GROUP BY method;
SELECT lower(method COLLATE "C"), count(*) FROM logs WHERE ppl.mark() GROUP BY method ORDER BY 1;
SELECT count(*) FILTER (WHERE method = 'gET') AS cell, count(*) FILTER (WHERE method = 'get') AS same_cell,
       count(*) FILTER (WHERE method <> 'POST') AS unequal, count(*) FILTER (WHERE method IN ('POST', 'A-long-method')) AS listed
FROM logs WHERE ppl.mark();

-- A limit in another collation would cut a group in two.
SELECT count(*) FROM logs WHERE ppl.mark() GROUP BY method ORDER BY method COLLATE "C" DESC LIMIT 2;

-- Distinct values and windows have three methods too, and an order may be linguistic.
EXPLAIN (COSTS OFF) SELECT count(DISTINCT method) FROM logs WHERE ppl.mark();
SELECT count(DISTINCT method) FROM logs WHERE ppl.mark();
SELECT DISTINCT total FROM (SELECT count(*) OVER (PARTITION BY method) AS total FROM logs WHERE ppl.mark()) t ORDER BY 1;
SELECT n, method FROM (SELECT *, row_number() OVER (PARTITION BY method ORDER BY n DESC) AS place FROM logs WHERE ppl.mark()) t
WHERE place <= 1 ORDER BY n;
SELECT n, method FROM (SELECT *, row_number() OVER (PARTITION BY n % 2 ORDER BY method DESC, n) AS place FROM logs WHERE ppl.mark()) t
WHERE place <= 2 ORDER BY n;

DROP SCHEMA t_batch_collation CASCADE;
