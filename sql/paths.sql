-- Paths into JSON and composites, and JSON values.
CREATE SCHEMA t_paths;
SET search_path = t_paths, public;
\pset null '∅'
CREATE TABLE spans (id int, attrs jsonb);
INSERT INTO spans VALUES
	(1, '{"http": {"status": 500}, "user": "ann", "ok": false, "at": "2025-03-01T09:00:00Z", "ip": "10.0.0.1"}'),
	(2, '{"http.status": "500", "user": "Bob", "ok": "true", "at": 1740823200000, "ip": "none"}'),
	(3, '{"http": {"status": 9}, "user": null, "tags": ["a", "b"], "at": "soon"}'),
	(4, '{"http": {"status": "n/a"}, "items": [{"n": 5}, {"n": 7}, {"m": 1}], "tags": []}'),
	(5, NULL);

-- Keys may hold dots.  Values reach the client as text, and JSON's null is null.
SELECT * FROM ppl('source=spans | fields id, attrs.http.status, spans.attrs.user, `attrs.tags`, ATTRS.items.n');
SELECT * FROM ppl('source=spans | stats count(attrs.user) as users, count(eval(isnull(attrs.user))) as others');

-- They compare as what they are; one that cannot be converted gives null.
SELECT * FROM ppl('source=spans | eval is = attrs.http.status = 500, other = attrs.http.status != 500,
	big = 10 < attrs.http.status, text = attrs.http.status != "n/a", among = attrs.http.status in ("9", "n/a"),
	ok = attrs.ok = true, next = attrs.http.status + 1 | fields - attrs');
SELECT * FROM ppl('source=spans | eval late = attrs.at > "2025-03-01 09:30:00", hour = hour(attrs.at),
	ip = cast(attrs.ip as ip), name = upper(attrs.user), shown = coalesce(attrs.http.status, "-") | fields - attrs');
SELECT * FROM ppl('source=spans | where attrs.http.status = $1 | fields id', 500);

-- Numbers sort as numbers, and before strings, which sort by code point.
SELECT * FROM ppl('source=spans | sort attrs.http.status | fields id');
SELECT * FROM ppl('source=spans | stats count() by attrs.user');
SELECT * FROM ppl('source=spans | rename attrs.http.status as s | stats sum(s), avg(s), min(s), max(s)');

-- Comparisons and simple aggregates see every element.
SELECT * FROM ppl('source=spans | where id in (3, 4) | eval has = attrs.tags = "b", lacks = attrs.tags != "b",
	alike = like(attrs.tags, "B%"), seven = attrs.items.n = 7, over = attrs.items.n > 7 | fields - attrs');
SELECT * FROM ppl('source=spans | stats count(attrs.items.n) as c, sum(attrs.items.n) as s, avg(attrs.items.n) as a,
	max(attrs.items.n) as m');

-- Members can be matched, removed, renamed and replaced.
SELECT * FROM ppl('source=spans | head 2 | fields id, attrs.h*');
SELECT * FROM ppl('source=spans | head 2 | fields - attrs.http, attrs.*t, attrs.ip');
SELECT * FROM ppl('source=spans | head 2 | rename attrs.http.* as * | fields id, status');
SELECT * FROM ppl('source=spans | where id = 3 | eval attrs.http.status = attrs.http.status * 2');

-- json and composite columns.
CREATE TYPE place AS (city text, "geo.lat" float8, "cost$1" int);
CREATE TYPE person AS (name text, home place, extra json);
CREATE TABLE people (id int, p person, visits place[]);
INSERT INTO people VALUES
	(1, ROW('ann', ('Oslo', 59.9, 3), '{"a": {"b": 1}}'), ARRAY[('Rome', 41.9, 1), ('Bern', 46.9, 2)]::place[]),
	(2, NULL, NULL);
SELECT *, pg_typeof("p.home.geo.lat") FROM ppl('source=people | fields p.name, p.home.geo.lat, `p.home.cost$1`, p.extra.a.b');
SELECT * FROM ppl('source=people | where visits.city = "Bern" | stats min(visits.city), sum(`visits.cost$1`) by visits.city');
SELECT * FROM ppl('source=people | head 1 | fields p.home.c*');
SELECT * FROM ppl('source=people | head 1 | fields - visits | eval p.home.city = "Bergen"');
SELECT * FROM ppl('source=people | fields p.home.cty');

SELECT * FROM ppl('source=people | flatten p.home as (town, cost, lat) | fields - p, visits');
SELECT * FROM ppl('source=people | flatten p.home as town');
SELECT * FROM ppl('source=people | flatten id');
SELECT * FROM ppl('source=spans | where id >= 3 | flatten attrs | fields - attrs');

-- A key that the probe did not see fails the statement, whichever columns it uses; the next try probes again.
PREPARE flat AS SELECT count(*) FROM ppl('source=spans | flatten attrs');
INSERT INTO spans VALUES (6, '{"new": 1}');
EXECUTE flat;
EXECUTE flat;
DEALLOCATE flat;
WITH w AS (TABLE spans) SELECT * FROM ppl('source=w | flatten attrs');

-- The documented index serves equality, and changes no answer.
CREATE TABLE many AS
SELECT i AS id, (ARRAY['{"a": {"b": %s}}', '{"a.b": "%s.0"}', '{"a": [{"b": "x"}, {"b": [%s.00, true]}]}', '{"a.b": "v%s"}',
					   '{"a.b": "TRUE"}', '{"a.b": []}', '{"a": %s}'])[i % 7 + 1] AS form, NULL::jsonb AS doc
FROM generate_series(1, 2800) i;
UPDATE many SET doc = format(form, id % 100)::jsonb;
CREATE FUNCTION answers() RETURNS TABLE (condition text, n bigint) LANGUAGE sql AS $$
	SELECT c, n FROM unnest(ARRAY['= 7', '= "7"', '= "7.0"', '= "v7"', '= true', 'in ("1", "v2")', '!= 7']) c,
		ppl(format('source=many | where doc.a.b %s | stats count()', c)) AS t(n bigint) $$;
CREATE TABLE unindexed AS SELECT * FROM answers();
CREATE INDEX ON many USING gin (ppl.path_values(doc, 'a.b') ppl.value_ops);
SET enable_seqscan = off;
EXPLAIN (COSTS OFF) SELECT * FROM ppl('source=many | where doc.a.b = 7 | fields id');
SELECT condition, a.n, a.n = u.n AS same FROM answers() a JOIN unindexed u USING (condition) ORDER BY condition COLLATE "C";
RESET enable_seqscan;

-- A join on a path can be hashed.
SET enable_nestloop = off;
SET enable_mergejoin = off;
EXPLAIN (COSTS OFF) SELECT * FROM ppl('source=spans | join on attrs.http.status = many.id many | fields form');
SELECT * FROM ppl('source=spans | join on attrs.http.status = many.id many | sort id | fields id, many.id');

SELECT ppl.variant_is('1', 'like', '1');

SET client_min_messages = warning;
DROP SCHEMA t_paths CASCADE;
