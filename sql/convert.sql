-- convert and fieldformat.
CREATE SCHEMA t_convert;
SET search_path = t_convert, public;
\pset null '∅'
CREATE TABLE s (id serial, s text);
INSERT INTO s (s) VALUES ('42'), ('1,234.5'), (' 12 ms '), ('1.5G'), ('-2k'), ('1e3'), ('1,234 km'), ('1.2.3'), ('km'), ('01:23:45'),
	('2+00:00:01'), ('24:00:00'), ('03:45.5'), ('1:60'), (''), (NULL);
CREATE TABLE t (n int, at text);
INSERT INTO t VALUES (1066507633, '10/18/2003 20:07:13'), (NULL, 'never');

SELECT * FROM ppl($$source=s | eval auto = s, num = s, rmcomma = s, rmunit = s, memk = s, dur2sec = s, mstime = s | convert auto(auto), num(num), rmcomma(rmcomma) rmunit(rmunit) memk(memk) dur2sec(dur2sec) mstime(mstime) | sort id$$);
SELECT * FROM ppl($$source=t | convert ctime(n) as written, mktime(at) | sort n$$);
SELECT * FROM ppl($$source=t | convert timeformat='%Y-%m-%d %H:%M:%S' ctime(n) | convert timeformat='%Y-%m-%d %H:%M:%S' mktime(n) as back, none(at) as copy | sort n$$);
SELECT * FROM ppl($$source=t | convert timeformat=' ' ctime(n), none(n), mktime(at)$$);
SELECT * FROM ppl($$source=t | convert num(n), auto(n)$$);
SELECT * FROM ppl($$source=t | convert num(n) as at$$);
SELECT * FROM ppl($$source=t | convert round(n)$$);
SELECT * FROM ppl($$source=t | convert num(nope)$$);

SELECT * FROM ppl($$source=t | fieldformat a = 'n: '.n, b = n / 1000 .' ks', c = '<'.upper(at).'>', d = n + 1, e = 'plain' | sort n$$);

SET client_min_messages = warning;
DROP SCHEMA t_convert CASCADE;
