-- Arrays: their functions, lambdas, and the commands that go between arrays and rows.
CREATE SCHEMA t_array;
SET search_path = t_array, public;
\pset null '∅'
CREATE TYPE pair AS (k text, v int);
CREATE TABLE t (id int, n int[], s varchar(9)[] COLLATE "C", j jsonb, p pair[]);
INSERT INTO t VALUES
	(1, '{3,1,3}', '{b,a,B}', '[1, "two", {"k": 3}]', '{"(x,1)","(y,2)"}'),
	(2, '{NULL,5,NULL}', '{NULL,c}', '[null, [4, 5]]', '{"(z,)"}'),
	(3, '{}', '{}', '[]', '{}'),
	(4, NULL, NULL, NULL, NULL),
	(5, '[0:1][7:8]={{1,2},{3,4}}', '{é}', '6', NULL);

-- Making arrays
SELECT * FROM ppl('source=t | head 1 | eval a = array(), b = array(1, 2.5, null), c = array(1, "x"), d = array(n, array("a")) | fields a, b, c, d');
SELECT * FROM ppl('source=t | eval a = mvappend(n, id, null), b = mvappend(n), c = mvappend(s, 1.5), d = mvappend(j, true) | fields a, b, c, d');
SELECT * FROM ppl('source=t | head 1 | eval a = split("a::b::", "::"), b = split("añb", ""), c = split("", ","), d = split("a", null) | fields a, b, c, d');

-- Bounds and dimensions make no difference.
SELECT * FROM ppl('source=t | eval len = array_length(n), first = mvindex(n, 0), last = mvindex(n, -1), far = mvindex(n, 9999999999),
	mid = mvindex(n, 1, -1), past = mvindex(n, 1, 9), back = mvindex(n, 2, 1) | fields len, first, last, far, mid, past, back');
SELECT * FROM ppl('source=t | eval a = mvdedup(n), b = mvdedup(s), c = mvjoin(s, "+"), d = mvjoin(n, ""), e = mvzip(s, n), f = mvzip(s, s, "="),
	g = mvfind(s, "[A-Zc]"), h = mvfind(n, "^[45]") | fields a, b, c, d, e, f, g, h');
SELECT * FROM ppl('source=t | eval a = array_length(j), b = mvindex(j, 1), c = mvjoin(j, ";"), d = mvfind(j, "tw"), e = mvdedup(mvappend(j, j)) | fields a, b, c, d, e');

-- Lambdas
SELECT * FROM ppl('source=t | eval all = forall(n, x -> x > 0), any = exists(n, x -> x > id + 2), kept = filter(n, x -> x != 1),
	sums = transform(n, (x, i) -> x + i * id), mapped = mvmap(mvdedup(s), concat(s, "!")) | fields all, any, kept, sums, mapped');
SELECT * FROM ppl('source=t | where exists(s, x -> x = "c") | fields id');
SELECT * FROM ppl('source=t | eval a = transform(p, x -> x.k), b = filter(j, x -> x > 0), c = transform(n, x -> filter(n, y -> y > x)) | fields a, b, c');
SELECT * FROM ppl('source=t | eval a = reduce(n, 0, (sum, x) -> sum + x), b = reduce(n, id, (sum, x) -> sum + x / 2.0d, sum -> sum * 10),
	c = reduce(s, "", (all, x) -> concat(x, all)), d = reduce(s, array(), (all, x) -> mvappend(x, all)),
	e = reduce(n, 0, (sum, x) -> reduce(n, sum, (inner, y) -> inner + x * y)) | fields a, b, c, d, e');
SELECT * FROM ppl('source=t | stats sum(reduce(n, 0, (c, x) -> c + 1)) as members, list(id) as ids | eval ids = transform(ids, x -> x + "?")');

-- A plain comparison or sum takes a shorter way, to the same values as any other lambda.
CREATE TABLE edges AS SELECT n::int[], k FROM (VALUES ('{1,2}', 1), ('{2,NULL}', 2), ('{3}', NULL), ('{}', 1), (NULL, 1)) AS v(n, k);
SELECT * FROM ppl('source=edges | eval all = forall(n, x -> x >= k), all2 = forall(n, x -> not x < k),
	any = exists(n, x -> 2 < x), any2 = exists(n, x -> not x <= 2),
	sum = reduce(n, 5, (t, x) -> t + x * k), sum2 = reduce(n, 5, (t, x) -> x * k + t)');

-- Neither a long array nor a long chain takes quadratic or exponential time, which would never finish.
CREATE TABLE long AS SELECT array_agg(i::text) AS s FROM generate_series(1, 300000) i;
SELECT * FROM ppl('source=long | eval n = reduce(s, 0, (sum, x) -> sum + length(x)), d = array_length(mvdedup(s)) | fields n, d');
SELECT * FROM ppl('source=t | head 1' || repeat(' | eval n = filter(n, x -> array_length(n) > 0)', 40) || ' | fields n') AS t(n int[]);

-- expand and mvexpand
SELECT * FROM ppl('source=t | fields n, id | expand n as m');
SELECT * FROM ppl('source=t | sort - id | mvexpand n limit=2 | mvexpand s | fields id, n, s');
SELECT * FROM ppl('source=t | eval odd = id % 2 | where id in (1, 5) | sort odd | mvexpand n | reverse | head 5 | fields n');
SELECT * FROM ppl('source=t | mvexpand j | fields id, j, j.k');
SELECT * FROM ppl('source=t | mvexpand p | fields id, p.k, p.v');
SELECT * FROM ppl('source=t | mvexpand id | mvexpand n | stats count()');

-- mvcombine and nomv
SELECT * FROM ppl('source=t | sort - id | mvexpand n | fields n, id | mvcombine n');
SELECT * FROM ppl('source=t | eval odd = id % 2, v = mvindex(n, 0) | where id != 3 | fields odd, v | mvcombine delim="," v');
SELECT * FROM ppl('source=t | where id < 3 | fields n | mvcombine n');
SELECT * FROM ppl('source=t | where id > 9 | fields id, s | mvcombine id');
SELECT * FROM ppl('source=t | nomv s | fields s, id');

-- Errors
SELECT * FROM ppl('source=t | eval a = array(1, true)');
SELECT * FROM ppl('source=t | eval a = mvindex(id, 0)');
SELECT * FROM ppl('source=t | eval a = mvfind(s, "(")');
SELECT * FROM ppl('source=t | eval a = filter(id, x -> x > 0)');
SELECT * FROM ppl('source=t | eval a = filter(n, x -> x + 1)');
SELECT * FROM ppl('source=t | eval a = exists(n)');
SELECT * FROM ppl('source=t | eval a = transform(n, 1)');
SELECT * FROM ppl('source=t | eval a = transform(n, (x, x) -> x)');
SELECT * FROM ppl('source=t | eval a = reduce(n, 0, x -> x)');
SELECT * FROM ppl('source=t | eval a = mvmap(array(1), 2)');
SELECT * FROM ppl('source=t | eval a = mvmap(n, x -> x)');
SELECT * FROM ppl('source=t | expand id');
SELECT * FROM ppl('source=t | mvexpand n limit=0');
SELECT * FROM ppl('source=t | mvcombine missing');
SELECT * FROM ppl('source=t | nomv id');
SELECT ppl.mvdedup(ARRAY[point(0, 0)]);
\set VERBOSITY sqlstate
SELECT * FROM ppl('source=t | eval a = ' || repeat('reduce(n, 0, (a, x) -> ', 40) || 'a + x' || repeat(')', 40)) AS t(a int);

SET client_min_messages = warning;
DROP SCHEMA t_array CASCADE;
