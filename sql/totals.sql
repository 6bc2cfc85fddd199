CREATE SCHEMA t_totals;
SET search_path = t_totals, public;
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
\pset null '∅'
CREATE TABLE hits ("@timestamp" timestamptz, host text, url text, status int, bytes bigint, ms float8);
INSERT INTO hits VALUES
    ('2025-03-01 09:05Z', 'a', '/x', 200, 10, 1.5),
    ('2025-03-01 09:20Z', 'b', '/x', 200, 40, 3),
    ('2025-03-01 09:50Z', 'a', '/Y', 404, NULL, 2),
    ('2025-03-01 10:10Z', 'c', '/x', 500, 30, NULL),
    ('2025-03-01 10:40Z', NULL, '/z', 200, 20, 8),
    ('2025-03-01 12:30Z', 'a', NULL, 200, 10, 4),
    ('2025-03-01 12:45Z', 'b', '/Y', 404, 70, 0.5);

-- A null makes a row's total null, but is passed over in a column's.
SELECT * FROM ppl('source=hits | fields host, status, bytes, ms | head 4 | addtotals');
SELECT * FROM ppl('source=hits | stats count() as n, sum(bytes) as sent by status | addtotals n, sent fieldname="both" col=true labelfield="kind"');
SELECT * FROM ppl('source=hits | stats count() as n by host | sort - n | addtotals row=false col=true labelfield="host" label="all"');
SELECT * FROM ppl('source=hits | fields host, bytes, ms | head 2 | addcoltotals b* host | addcoltotals labelfield="ms"');
SELECT * FROM ppl('source=hits | where status = 0 | fields host, bytes | addcoltotals labelfield="host"');
SELECT * FROM ppl('source=hits | fields host | head 1 | addtotals | addcoltotals');

CREATE TABLE docs AS SELECT '{"k": "a", "n": 1}'::jsonb AS doc UNION ALL SELECT '{"k": "b", "n": "2.5"}';
SELECT * FROM ppl('source=docs | fields doc.k, doc.n | addcoltotals doc.n labelfield="doc.k"');

-- The totals are of the rows shown.
CREATE SEQUENCE draws;
CREATE VIEW drawn AS SELECT nextval('draws') AS n FROM generate_series(1, 3);
SELECT * FROM ppl('source=drawn | addcoltotals');

SELECT * FROM ppl('source=hits | sort - ms | transpose 2');
SELECT * FROM ppl('source=hits | fields host, bytes | head 3 | transpose column_name="field"');
SELECT * FROM ppl('source=hits | where status = 0 | transpose 1');
-- A field gets a row if it has a value anywhere.
SELECT * FROM ppl('source=hits | sort ms | eval nothing = null | fields host, ms, nothing | transpose 1');

SELECT * FROM ppl('source=hits | addtotals nothing');
SELECT * FROM ppl('source=hits | addcoltotals row=true');
SELECT * FROM ppl('source=hits | transpose 0');
SELECT * FROM ppl('source=hits | transpose 5000');

SET client_min_messages = warning;
DROP SCHEMA t_totals CASCADE;
