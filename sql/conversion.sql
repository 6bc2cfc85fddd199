-- cast, tostring, tonumber and typeof.
CREATE SCHEMA t_conversion;
SET search_path = t_conversion, public;
\pset null '∅'
CREATE TABLE one AS SELECT;
CREATE TABLE s (id serial, s text);
INSERT INTO s (s) VALUES ('12'), (' -7 '), ('1.5'), ('1e3'), ('2.5d'), ('3000000000'), ('9223372036854775808'), ('1e999'), ('NaN'),
	('1'), ('FALSE'), ('yes'), ('1 2'), (''), (NULL);
CREATE TABLE d (id serial, d float8);
INSERT INTO d (d) VALUES (0), (100), (-2.9), (0.001), (0.00015), (9999999), (1e7), (3e9), (1.5e300), ('NaN'), (NULL);

-- What does not convert is null.
SELECT * FROM ppl($$source=s | eval i = cast(s as int), l = cast(s as long), d = cast(s as double), b = cast(s as boolean), n = tonumber(s), h = tonumber(s, 16) | sort id$$);
SELECT * FROM ppl($$source=d | eval s = cast(d as string), i = cast(d as integer), l = cast(d as long), b = cast(d as boolean) | sort id$$);
SELECT * FROM ppl($$source=one | eval a = cast(2.9 as int), b = cast(3000000000 as int), c = cast(99999999999999999999.5 as long), d = cast(6.2f as string), e = cast(0.50 as string), f = cast('6.2' as float), g = cast(true as string), h = cast(true as double), i = tostring(null)$$);
SELECT * FROM ppl($$source=one | eval a = cast(1 as varchar)$$);
SELECT * FROM ppl($$source=one | eval a = cast(1 as ip)$$);
SELECT * FROM ppl($$source=one | eval a = tonumber('1', 1)$$);

SELECT * FROM ppl($$source=one | eval a = tostring(-5.9, 'binary'), b = tostring(255, 'hex'), c = tostring(-1e20, 'hex'), d = tostring('255', 'hex'), e = tostring('x', 'hex'), f = tostring(1.50, 'other'), g = tostring(1 = 1, 'hex')$$);
SELECT * FROM ppl($$source=one | eval a = tostring(1234567, 'commas'), b = tostring(-999.999, 'commas'), c = tostring(0.125, 'commas'), d = tostring(0.135d, 'commas'), e = tostring('1234.5', 'commas')$$);
SELECT * FROM ppl($$source=one | eval a = tostring(6500.9, 'duration'), b = tostring(90000, 'duration'), c = tostring(6500, 'duration_millis')$$);

SELECT * FROM ppl($$source=one | eval a = typeof(1), b = typeof(1 + 1), c = typeof(1.5), d = typeof(1.5f), e = typeof('a'), f = typeof(true), g = typeof(null), h = typeof(cast('::1' as ip))$$);

SET client_min_messages = warning;
DROP SCHEMA t_conversion CASCADE;
