-- The JSON functions and spath.
CREATE SCHEMA t_json;
SET search_path = t_json, public;
\pset null '∅'
CREATE TABLE docs (id int, doc text);
INSERT INTO docs VALUES
	(1, '{"z": "caf\u00e9 \"\ud83d\ude00\"", "a": [{"b": 1.50}, {"b": null}, {"c": 1e3}], "x.y": true}'),
	(2, E'\uFEFF {"a": [], "z": 1, "\\u007a": {"k": [12345678901234567890]}}\r\n'),
	(3, '[1, [2, 3]]'),
	(4, '"\u0000\ud800"'),
	(5, '{"z": "early", "a": [1,'),
	(6, '{"z": 5} and more'),
	(7, ''),
	(8, NULL);

-- Reading
SELECT * FROM ppl('source=docs | eval valid = json_valid(doc), same = json(doc) = doc, n = json_array_length(doc), keys = json_keys(doc) | fields - doc');
SELECT * FROM ppl($$source=docs | eval z = json_extract(doc, 'z'), b = json_extract(doc, 'a{}.b'), last = json_extract(doc, '$.a[-1]'),
	dotted = json_extract(doc, "['x.y']"), nested = json_extract(doc, '{1}{0}'), both = json_extract(doc, 'z.k', 'a{0}.b') | fields - doc$$);
SELECT * FROM ppl('source=docs | where id in (2, 4) | eval whole = json_extract(doc, ""), values = json_extract(doc, "*") | fields whole, values');
SELECT path, ppl.json_extract('{"a": {"b": [7, 8]}}'::text, path) FROM unnest('{a.b,a.b[1],a.b[2],a.b[-3],a.b.c,a[0],a.b[1]}'::text[]) path;

-- json, jsonb and composite values give what their text gives.
CREATE TYPE pair AS (k text, v int[]);
CREATE TABLE typed (j json, b jsonb, p pair);
INSERT INTO typed VALUES ('{"v": [1, 2], "k": "a"}', '{"v": [1, {"w": 2.50}], "k": "a", "text": "{\"in\": 9}"}', '(a,"{1,2}")'), (NULL, 'null', NULL);
SELECT * FROM ppl('source=typed | eval a = json_keys(j), c = json_keys(b), d = json_extract(j, "v{1}"), e = json_extract(b, "v{-1}"), f = json_extract(b, "k"),
	g = json_extract(b, "v{}.w"), h = json_extract(b.text, "in"), i = json_extract(p, "v"), k = json_array_length(b.v), l = json_delete(j, "v") | fields - j, b, p');

-- The reader agrees with PostgreSQL about every text that is one change away from a document.
CREATE FUNCTION is_json(s text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
	RETURN s::json IS NOT NULL;
EXCEPTION WHEN invalid_text_representation THEN
	RETURN false;
END $$;
SELECT count(*) FILTER (WHERE is_json(s)) AS valid, count(*) FILTER (WHERE ppl.json_valid(s) <> is_json(s)) AS disputed,
	count(*) FILTER (WHERE (ppl.json_keys(s) IS NOT NULL) <> is_json(s)) AS disputed_as_tree
FROM (VALUES ('{"a longer key é": [0, -1.5e+3, true, null, {}], "b\n\u00e9": {"c": [[], false]}}')) v(doc),
	generate_series(1, length(doc)) at, generate_series(0, 1) replaced,
	unnest(string_to_array(E'{}[]":,\\-+.0e9u x\t\x01é', NULL) || ''::text) c, overlay(doc PLACING c FROM at FOR replaced) s;
SELECT depth, ppl.json_valid(repeat('[', depth) || 1 || repeat(']', depth)) FROM unnest('{1000,1001,1000000}'::int[]) depth;

-- Writing
SELECT * FROM ppl($$source=docs | head 1 | eval a = json_array(), b = json_object(),
	c = json_array(id, 1.50, 2.0d, 0.1f, true, null, 'a"b', date('2025-01-02'), array(1, 2)),
	d = json_object('z', 1, 'a"', json_object('k', null), 'z', 2) | fields a, b, c, d$$);
SELECT * FROM ppl($$source=docs | where id in (1, 3, 8) | eval s = json_set(doc, 'a{}.b', id, 'z', 'new', 'no.parent', 1, 'key', array(1), '{5}', true) | fields s$$);
SELECT * FROM ppl($$source=docs | where id in (1, 3, 8) | eval d = json_delete(doc, 'a{}.b', 'a{0}', 'z', 'missing', '{1}{}') | fields d$$);
SELECT * FROM ppl($$source=docs | head 1 | eval doc = '{"a": [0], "o": {}}', a = json_append(doc, 'a', '[1]', 'o', 1, 'a', array(2)),
	e = json_extend(doc, 'a', '[1, "x"]', 'a', array(2, 3), 'a', 'text', 'o', 1), n = json_set(doc, 'a', null) | fields a, e, n$$);

-- spath
SELECT * FROM ppl('source=docs | head 3 | spath input=doc a{0}.b | spath path=a{} output=all input=doc | spath input=doc "[''x.y'']" output=dotted | fields - doc');
SELECT * FROM ppl('source=docs | spath input=doc');
SELECT * FROM ppl('source=docs | spath input=doc output=m | where isnotnull(m.z) | fields id, m.z, m.`a{}.b`');
SELECT * FROM ppl('source=typed | spath input=b | spath input=p v{0} | fields b, `v{0}`');
SELECT * FROM ppl('source=docs | where id > 9 | spath input=doc z');

-- Errors
SELECT * FROM ppl('source=docs | eval a = json_valid(id)');
SELECT * FROM ppl('source=docs | eval a = json_extract(doc)');
SELECT * FROM ppl('source=docs | eval a = json_extract(doc, "a{1")');
SELECT * FROM ppl('source=docs | eval a = json_delete(doc, "a..b")');
SELECT * FROM ppl('source=docs | eval a = json_object("k")');
SELECT * FROM ppl('source=docs | eval a = json_object(1, 2)');
SELECT * FROM ppl('source=docs | eval a = json_object(doc, 1)');
SELECT * FROM ppl('source=docs | eval a = json_set(doc, "a", 1, "b")');
SELECT * FROM ppl('source=docs | eval a = json_set(doc, "a", 1)');
SELECT * FROM ppl('source=docs | spath output=a');
SELECT * FROM ppl('source=docs | spath input=doc a b');
SELECT ppl.json_array(point(0, 0));
SELECT ppl.json_set('{}', 1, 2);
SELECT ppl.json_append('{}', 'a');
SELECT ppl.json_flatten('{"' || repeat('k', 1000000) || '": [' || repeat('{"a": 1}, {"b": 1}, ', 200) || '1]}');

SET client_min_messages = warning;
DROP SCHEMA t_json CASCADE;
