-- append, appendpipe, appendcol, multisearch, union and makeresults.
CREATE SCHEMA t_append;
SET search_path = t_append, public;
SET DateStyle = ISO;
\pset null '∅'
CREATE TABLE a (id int, v text, "@timestamp" timestamp);
INSERT INTO a VALUES (1, 'x', '2025-01-01'), (2, 'y', '2025-01-03'), (3, 'x', '2025-01-02');
CREATE TABLE b (id numeric, v int, extra boolean);
INSERT INTO b VALUES (1.5, 7, true);

-- Each part keeps its order, fields match by name, and types widen.
SELECT * FROM ppl('source=a | sort - id | fields id, v | append [source=b] | append [source=a | head 1 | fields v]');
SELECT * FROM ppl('source=b | append [ ] | append [ | stats count() ]');
SELECT * FROM ppl('source=b | fields v | append [ | right join on v b ]');
SELECT * FROM ppl('source=a | stats count() as n by v | appendpipe [stats sum(n) as n] | appendpipe [sort - n | head 1]');

-- Both uses of the input see the same rows, and repeating the command does not double the plan.
SELECT * FROM ppl('source=a | eval r = rand() | appendpipe [eval r = 0 - r] | stats sum(r) as s | eval s = abs(s) < 0.000001');
SELECT format('SELECT * FROM ppl(%L)', 'source=b | fields v' || repeat(' | appendpipe [head 1]', 40) || ' | stats count()') AS q \gset
:q;

SELECT * FROM ppl('source=a | where id > 1 | sort - id | fields id | appendcol [sort id | fields v, id]');
SELECT * FROM ppl('source=a | sort id | fields id, v | appendcol override=true [stats max(id) as id, count() as n]');

SELECT * FROM ppl('multisearch [source=a | where v = "x"] [source=a | where id = 2] | fields id, @timestamp');
SELECT * FROM ppl('union b, [source=a | sort - id] | fields id');
SELECT * FROM ppl('source=b | union maxout=2 a | fields id');

SELECT * FROM ppl('makeresults count=3 | stats count(@timestamp)');
SELECT * FROM ppl('makeresults count=-1 | stats count()');
SELECT *, pg_typeof(n) FROM ppl(E'makeresults format=csv data=''name, n:long,name\r\n"a, ""b""",1\r\n\r\n c ,,d''');
SELECT *, pg_typeof(z) FROM ppl($$makeresults format=json data='[{"z": 1, "a": {"k": [1, 2]}}, {"z": 1.5, "ok": true}, {}]'
                                  | fields - @timestamp$$);

SELECT * FROM ppl('multisearch [source=a]');
SELECT * FROM ppl('union a');
SELECT * FROM ppl('source=a | appendpipe [source=b]');
SELECT * FROM ppl('makeresults count=5001');
SELECT * FROM ppl('makeresults format=csv');
SELECT * FROM ppl(E'makeresults format=csv data="n:int\nx"');
SELECT * FROM ppl(E'makeresults format=csv data="n\n1,2"');
\set VERBOSITY sqlstate
SELECT * FROM ppl('makeresults format=json data="[1]"');
SELECT * FROM ppl('makeresults format=json data="[{"');

DROP TABLE a, b;
DROP SCHEMA t_append;
