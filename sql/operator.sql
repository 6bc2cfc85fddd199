-- Arithmetic, comparison and logic.
CREATE SCHEMA t_operator;
SET search_path = t_operator, public;
\pset null '∅'
CREATE TABLE one AS SELECT;
CREATE TABLE n (s smallint, i int, b bigint, m numeric, f real, d float8);
INSERT INTO n VALUES (32767, 2147483647, 9223372036854775807, 2.50, 6.2, 1.7e308);
CREATE TABLE flags (id int, flag boolean);
INSERT INTO flags VALUES (1, true), (2, false), (3, NULL);

-- Integers widen, so only bigint overflows; a floating overflow is null.
SELECT * FROM ppl($$source=n | eval ss = s * s, ii = i + i, dd = d * 2, ff = f * cast(1e38 as float), tiny = 1 / d / d | fields ss, ii, dd, ff, tiny$$);
SELECT * FROM ppl($$source=n | eval a = typeof(s + s), b = typeof(i - 1), c = typeof(i / 2), e = typeof(f * 2), g = typeof(f * m) | fields a, b, c, e, g$$);
SELECT * FROM ppl($$source=n | eval x = b + 1$$);

-- Decimal literals are exact, and a zero divisor gives null.
SELECT * FROM ppl($$source=one | eval a = 0.1 + 0.2, b = 0.1d + 0.2d, c = -7 / 2, d = 1 / 2.0, e = 1 / 0, f = 1.5 / 0, g = 1.5d / 0, h = 1 + null$$);
SELECT * FROM ppl($$source=one | eval a = -7 % 2, b = 3.1 % 2, c = -3.1d % 2, d = 6.2f % 2, e = 0.3d % 0.1d, f = 1e22 % 7, g = 1 % 0, h = 1.5d % 0$$);
SELECT * FROM ppl($$source=one | eval a = add(1, 2), b = subtract(1, 2), c = multiply(2, 3), d = divide(7, 2), e = mod(7, 4), f = modulus(7, 4), g = -(2 - 5)$$);

-- A string beside a number is a double, or null.
SELECT * FROM ppl($$source=one | eval a = '5' + 10, b = '5' + '5', c = '5' / 10, d = 'x' * 2, e = '1000' = 1000, f = 'x' = 1000, g = '10' < '9'$$);
SELECT * FROM ppl($$source=one | eval a = 2 in (1, 2.0), b = 3 not in (1, 2), c = 3 in (1, null), d = 2 between 2 and 2.5, e = 'b' not between 'a' and 'c'$$);
SELECT * FROM ppl($$source=one | eval a = 2 in (1, '2')$$);
SELECT * FROM ppl($$source=one | eval a = 2 between '1' and 3$$);
SELECT * FROM ppl($$source=one | eval a = true + 1$$);

-- JSON values are added or joined according to what they are.
CREATE TABLE docs AS SELECT '{"n": 2, "d": 0.5, "s": "7"}'::jsonb AS j;
SELECT * FROM ppl($$source=docs | eval a = j.n + j.d, b = j.s + j.s, c = j.s + j.n, d = j.s + 1, e = j.n + j.x, f = j.x != true, g = typeof(j.n), h = typeof(j.s) | fields - j$$);

-- An interval moves a time.
SELECT * FROM ppl($$source=one | eval a = tostring(date('2024-01-31') + interval 1 month), b = tostring(timestamp('2024-01-01 00:30:00') - interval 1 hour)$$);

-- A null boolean field differs from true and from false.
SELECT * FROM ppl($$source=flags | eval a = flag != true, b = false != flag, c = not flag = true, d = not flag, e = flag xor true, f = not id = 1 | sort id$$);

SET client_min_messages = warning;
DROP SCHEMA t_operator CASCADE;
