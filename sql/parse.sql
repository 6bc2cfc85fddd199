-- The scanner and parser: names, literals, comments, pasted text, and errors with their carets.
CREATE SCHEMA t_parse;
SET search_path = t_parse, public;
CREATE TABLE t (id int, "from" text, "first name" text, "user-agent" text, "@at" int, "5xx" int, "interval" int, größe int);
INSERT INTO t VALUES (1, 'a', 'Ada', 'curl', 2, 3, 4, 5);

-- No word is reserved, and names may hold what log fields hold.
SELECT * FROM ppl('source=t | eval sum = @at + 5xx * interval - größe | fields from, `first name`, user-agent, sum');
SELECT * FROM ppl('SEARCH Source = t | WHERE id IN (1) AND NOT id > 1 | Fields ID');

-- Literals
SELECT * FROM ppl($$source=t | eval a = 'it''s', b = "say ""hi""", c = 'a\'b\\c\d' | fields a, b, c$$);
SELECT pg_typeof(a) a, pg_typeof(b) b, pg_typeof(c) c, pg_typeof(d) d, pg_typeof(e) e, pg_typeof(f) f, pg_typeof(g) g
FROM ppl('source=t | eval a = -2147483648, b = 2147483648, c = 9223372036854775808, d = .5, e = 1.5f, f = 1.5d, g = 1e-3');

-- Precedence
SELECT * FROM ppl('source=t | eval a = 1 + 2 * 3, b = (1 + 2) * 3, c = 10 - 4 - 3, d = id*-2, e = - id,
                   f = true or true and false, g = not 1 = 2, h = true or true xor true | fields a, b, c, d, e, f, g, h');

-- Comments, and text as it is pasted
SELECT * FROM ppl('source=t // a line | fields nothing
                   /* a | block */ | fields id');
SELECT * FROM ppl(E'\uFEFF| source=t\r\n|\tfields\u00A0id\u200B |');
SELECT * FROM ppl('source=t | | fields id;');

-- Errors
SELECT * FROM ppl('source=t | feilds id');
SELECT * FROM ppl('source=t | fields form');
SELECT * FROM ppl('source=t | eval x = isnul(id)');
SELECT * FROM ppl('source=t | stats cuont()');
SELECT * FROM ppl('source=t | where count() > 1');
SELECT * FROM ppl('source=t | eval x = id-1');
SELECT * FROM ppl('source=t | where id =');
SELECT * FROM ppl('source=t | where id # 1');
SELECT * FROM ppl('source=t | where (id = 1');
SELECT * FROM ppl('source=t | where größe = "a');
SELECT * FROM ppl('source=t | where id = 1 /* a');
SELECT * FROM ppl('source=t | where from = “a”');
SELECT * FROM ppl('source=t | sort – id');
SELECT * FROM ppl('source=t | where id');
SELECT * FROM ppl('source=t | head -1');
SELECT * FROM ppl('source=t | dedup id keepemty=true');
SELECT * FROM ppl('source=t | dedup id keepempty=1');
SELECT * FROM ppl('source=t | dedup id keepempty=true keepempty=false');
SELECT * FROM ppl('source=t | makeresults');
SELECT * FROM ppl('source=t ]');

DROP TABLE t;
DROP SCHEMA t_parse;
