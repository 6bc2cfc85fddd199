-- Mathematical functions.
CREATE SCHEMA t_math;
SET search_path = t_math, public;
\pset null '∅'
CREATE TABLE one AS SELECT;
CREATE TABLE x (x float8);
INSERT INTO x VALUES (-2.5), (0), (1.005), (2.5), (1e300), (NULL);

SELECT * FROM ppl($$source=x | eval a = round(x), b = round(x, 2), c = round(x, -1), d = truncate(x, 2), e = rint(x), f = ceil(x), g = floor(x), h = sign(x), i = abs(x) | sort x$$);
SELECT * FROM ppl($$source=one | eval a = round(1250, -2), b = truncate(1299, -2), c = round(12.345, 2), d = round(1.005f, 2), e = truncate(0.29d, 2), f = floor(9007199254740993), g = round('1.55', 1)$$);
SELECT * FROM ppl($$source=one | eval a = typeof(round(1, -1)), b = typeof(ceil(1.5f)), c = typeof(sign(3000000000)), d = typeof(pow(2, 2))$$);

-- What is no finite number is null.
SELECT * FROM ppl($$source=one | eval a = sqrt(-1), b = asin(2), c = acos(-2), d = pow(-3, 0.5), e = pow(0, -1), f = exp(1000), g = cosh(1000), h = sinh(1000), i = cot(0), j = log2(0), k = log(1, 2)$$);
SELECT * FROM ppl($$source=one | eval a = sqrt(16), b = cbrt(-8), c = power(2, -2), d = exp(-1000), e = expm1(1e-20), f = ln(e()), g = log(1), h = log(2, 8), i = log2(8), j = log10(1000)$$);
SELECT * FROM ppl($$source=one | eval a = sin(0), b = cos(0), c = tan(0), d = round(cot(pi() / 4), 9), e = degrees(asin(1)), f = degrees(acos(0)), g = degrees(atan(1)), h = atan(0, -1) = radians(180), i = degrees(atan2(-1, 0)), j = sinh(0), k = cosh(0)$$);
SELECT * FROM ppl($$source=x | where x = 0 | eval y = ln(x)$$);
SELECT * FROM ppl($$source=one | eval a = log(-2, 8)$$);
SELECT * FROM ppl($$source=one | eval a = sqrt(1, 2)$$);

SELECT * FROM ppl($$source=one | eval a = conv('FF', 16, 2), b = conv(-35, 10, 36), c = conv('-9223372036854775808', 10, 16)$$);
SELECT * FROM ppl($$source=one | eval a = conv('12', 2, 10)$$);
SELECT * FROM ppl($$source=one | eval a = conv('12', 10, 37)$$);

-- A seed gives a sequence; rand() is drawn once for each row.
SELECT * FROM ppl($$source=x | head 2 | eval r = rand(3) | fields r$$);
SELECT * FROM ppl($$source=x | eval r = rand() | where r >= 0 and r < 1 and r = r | stats dc(r)$$);

-- Statistics over arguments.
SELECT * FROM ppl($$source=one | eval a = sum(1, 2, 3.5), b = avg(1, 2), c = sum(1, null), d = max(1, 2.5, null), e = min('b', 'B', 'a'), f = max(99, 'a'), g = min(99, 'a')$$);
SELECT * FROM ppl($$source=x | where isnull(x) or x = 0 | eval low = min(x, 'a'), high = max(x, nullif('a', 'a')) | sort x$$);
SELECT * FROM ppl($$source=one | eval a = max(1, true)$$);

SET client_min_messages = warning;
DROP SCHEMA t_math CASCADE;
