-- The tables that generated pipelines read.  In each, id is unique.

CREATE TYPE mood AS ENUM ('sad', 'ok', 'Happy');
CREATE TYPE place AS (city text, zip int, tags text[]);
CREATE DOMAIN port AS int CHECK (VALUE >= 0);

-- The values of a list in turn, and then null.
CREATE FUNCTION nth(i int, VARIADIC choices text[]) RETURNS text LANGUAGE sql
	RETURN choices[1 + i % (cardinality(choices) + 1)];

-- Every type, at its extremes.
CREATE TABLE edges AS SELECT
	id,
	nth(id, 't', 'f')::bool AS flag,
	nth(id, '0', '-1', '32767', '-32768')::int2 AS small,
	nth(id, '0', '1', '-7', '2147483647', '-2147483648', '200')::int AS n,
	nth(id, '0', '-1', '9223372036854775807', '-9223372036854775808', '9007199254740993', '1740819900', '3')::int8 AS big,
	nth(id, '0', '1.50', '-0.000000000000000000001', '1e40', 'NaN', 'Infinity', '-Infinity', '200')::numeric AS exact,
	nth(id, '0', '-1.5', '3.4e38', '1e-45', 'NaN', '-Infinity')::float4 AS single,
	nth(id, '-0', '0.1', '1.7976931348623157e308', '-1e308', '5e-324', 'NaN', 'Infinity', '-Infinity', '1e19', '2')::float8 AS x,
	nth(id, '', ' ', 'a', 'A', '200', '-1.5e3', 'ÉßİΣ', '😀 e' || U&'\0301', E'it''s "\\%_*\n$ppl$', '2025-03-01 09:05:00',
		'10.0.0.1', 'true', repeat('long ', 700), '1,234.5k', '01:02:03') AS s,
	nth(id, 'GET /a?b=1 took 12ms from 10.0.0.1', '{"a": [1, {"b": null}], "n": 1e999}', '[1, "2", [3]]', '{"a":', 'a,b,,c',
		'{"n": 5, "a": {"b": "\u0000\ud800"}}', '%Y-%m-%d', '(a|b)*', '-1d@d') AS line,
	nth(id, 'a', 'b ', '')::char(3) AS padded,
	nth(id, 'a', 'B', '', 'é')::varchar(9) COLLATE "POSIX" AS word,
	nth(id, 'a', 'pg')::name AS named,
	nth(id, 'a', '')::"char" AS letter,
	nth(id, 'sad', 'ok', 'Happy')::mood AS mood,
	nth(id, '0', '443')::port AS port,
	nth(id, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '00000000-0000-0000-0000-000000000000')::uuid AS uuid,
	nth(id, '2024-02-29', '0001-01-01', '4713-01-01 BC', '5874897-12-31', 'infinity', '-infinity')::date AS day,
	nth(id, '00:00', '23:59:59.999999', '24:00', '09:05')::time AS clock,
	nth(id, '00:00+15:59', '09:05-08')::timetz AS zoned_clock,
	nth(id, '2025-03-30 02:30', '4713-01-01 BC', '294276-12-31 23:59:59.999999', 'infinity', '-infinity')::timestamp AS local,
	nth(id, '2025-03-01 09:05Z', '2025-10-26 00:30Z', '1969-12-31 23:59:59.5Z', '4713-01-01 00:00Z BC',
		'294276-12-31 23:59:59Z', 'infinity', '-infinity')::timestamptz AS "@timestamp",
	nth(id, '0', '1 mon -1 day', '178000000 years', '-2562047788 hours')::interval AS gap,
	nth(id, '10.0.0.1', '::', '::ffff:10.0.0.1', '255.255.255.255', '10.0.0.0/8')::inet AS ip,
	nth(id, '0.0.0.0/0', '2001:db8::/32')::cidr AS net,
	nth(id, '', '\x00ff')::bytea AS bytes,
	nth(id, '{}', '{NULL}', '{a,B,a,NULL,""}', '{{a,b},{c,d}}', '[-2:-1]={1,2}')::text[] AS tags,
	nth(id, '{}', '{1,NULL,-2147483648,2147483647}', '{{1},{2}}')::int[] AS ns,
	nth(id, '{NaN,1e308,1e308}', '{0.5}')::float8[] AS xs,
	nth(id, '{infinity,2025-03-01}', '{}')::timestamptz[] AS times,
	nth(id, '{}', 'null', '5', '"a"', '[{"n": 1}, {"n": [2, "x"]}]', '{"n": 1e400, "a": {"b": []}, "s": ""}',
		'{"n": "500", "a.b": true, "s": null}', '{"n": -1.5, "a": [1, [2], {"b": 3}], "s": "2025-03-01"}')::jsonb AS doc,
	nth(id, '{"n": 1, "n": 2}', ' [ ] ', '{"a": {"b": "x"}}')::json AS raw,
	nth(id, '(,,)', '(ams,1011,"{a,b}")')::place AS place,
	ARRAY[nth(id, '(,,)', '(fra,6,{})')::place] AS places,
	nth(id, '(1,2)', '(0,0)')::point AS point,
	nth(id, '[1,5)', 'empty')::int4range AS stretch,
	nth(id, '1.50', '-92233720368547758.08')::money AS price
FROM generate_series(1, 18) AS id;

-- Everyday values, enough of them to spill at the least work_mem.
CREATE TABLE events AS SELECT
	id,
	CASE WHEN id % 53 > 0 THEN timestamptz '2025-03-29 20:00Z' + id * id % 1009 * interval '97 s' END AS "@timestamp",
	nth(id, 't', 'f')::bool AS flag,
	nth(id, '200', '200', '404', '500', '0', '-1')::int AS n,
	nullif(id::int8 * id % 2003, 4) AS big,
	nullif(id * 7 % 101, 3) / 4::float8 AS x,
	(id % 13 / 4.0)::numeric(6, 2) AS exact,
	nth(id / 3, 'a', 'A', 'web-1', 'é', '', '200') AS s,
	'GET /item/' || id * id % 997 || ' took ' || id % 17 || 'ms from 10.0.0.' || id % 5 AS line,
	date '2024-12-25' + id % 11 AS day,
	('10.0.' || id % 3 || '.' || id % 7)::inet AS ip,
	nth(id, '{a}', '{a,b}', '{}', '{b,NULL,c}')::text[] AS tags,
	jsonb_build_object('n', nth(id, '1', '2.5', '"3"', '[4, 5]')::jsonb, 'a', jsonb_build_object('b', id % 4)) AS doc
FROM generate_series(1, 1500) AS id;

CREATE TABLE few AS SELECT * FROM events WHERE id % 61 < 2 AND id < 700;
CREATE TABLE nothing AS SELECT * FROM events WHERE false;
CREATE TABLE hosts AS SELECT id, s, n, id % 5 AS peer, 'dc' || id % 2 AS dc FROM events WHERE id <= 8;
CREATE TABLE networks (network cidr, city_name text);
INSERT INTO networks VALUES ('10.0.0.0/24', 'Amsterdam'), ('::/0', NULL);

-- Partitions whose layouts differ, with a dropped column and one that old rows lack.
CREATE TABLE parts (LIKE events) PARTITION BY RANGE ("@timestamp");
CREATE TABLE early PARTITION OF parts FOR VALUES FROM (MINVALUE) TO ('2025-03-30 08:00Z');
CREATE TABLE late (gone text, LIKE events);
ALTER TABLE late DROP gone;
ALTER TABLE parts ATTACH PARTITION late DEFAULT;
INSERT INTO parts SELECT * FROM events WHERE id <= 200;
ALTER TABLE parts ADD added int DEFAULT 7;

CREATE INDEX ON events ("@timestamp");
CREATE INDEX ON events (s, n);
CREATE INDEX ON parts ("@timestamp");
ANALYZE;
