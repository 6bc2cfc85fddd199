CREATE SCHEMA t_aggregate;
SET search_path = t_aggregate, public;
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
\pset null '∅'
CREATE TABLE hits ("@timestamp" timestamptz, host text, url text, status int, bytes bigint, ms float8);
INSERT INTO hits VALUES
    ('2025-03-01 09:05Z', 'a', '/x', 200, 10, 1.5),
    ('2025-03-01 09:20Z', 'b', '/x', 200, 40, 3),
    ('2025-03-01 09:50Z', 'a', '/Y', 404, NULL, 2),
    ('2025-03-01 10:10Z', 'c', '/x', 500, 30, NULL),
    ('2025-03-01 10:40Z', NULL, '/z', 200, 20, 8),
    ('2025-03-01 12:30Z', 'a', NULL, 200, 10, 4),
    ('2025-03-01 12:45Z', 'b', '/Y', 404, 70, 0.5);

-- Nulls are passed over.
SELECT * FROM ppl('source=hits | stats count(), c(bytes), count(eval(bytes > 10)), count(bytes > 10), dc(url), distinct_count_approx(bytes)');
SELECT * FROM ppl('source=hits | stats sum(bytes), sum(ms), avg(bytes), min(url), max(url), range(bytes), range(@timestamp), mode(url), mode(bytes)');
SELECT * FROM ppl('source=hits | stats var_pop(bytes), var_samp(bytes), stddev_pop(bytes), stddev_samp(bytes), stdev(bytes)');
SELECT * FROM ppl('source=hits | stats first(bytes), last(url), earliest(ms), latest(url), latest(url, bytes) by host');
SELECT * FROM ppl('source=hits | stats take(bytes, 3), take(bytes, 0), list(url), values(url), values(bytes > 10), values(ms)');
SELECT * FROM ppl('source=hits | stats sum(eval(bytes * 2)) as doubled, dc(eval(status > 400)) as outcomes');

-- first, last, take and list follow a sort.
SELECT * FROM ppl('source=hits | sort - ms | stats first(ms), last(ms), take(ms, 2), list(status) by host');

-- No rows, and no values.
\x on
SELECT * FROM ppl('source=hits | where status = 0 | stats count(), dc(url), sum(bytes), avg(ms), range(ms), var_pop(ms), median(ms), mode(ms), first(ms), latest(ms), take(ms), list(ms), values(ms)');
SELECT * FROM ppl('source=hits | where host = "c" | stats count(ms), dc(ms), sum(ms), var_samp(bytes), median(ms), mode(ms), last(ms), earliest(ms), take(ms), values(ms)');
\x off

-- A percentile is one of the values, in their type.
SELECT * FROM ppl('source=hits | stats p0(bytes), P25(bytes), median(bytes), percentile(ms, 50), perc99.5(bytes), percentile_approx(bytes, 100, 20)');
SELECT * FROM ppl('source=hits | stats median(status) as a, median(ms) as b, sum(status) as c, take(status) as d') \gdesc
SELECT * FROM ppl('source=hits | stats percentile(bytes, $1) as p', 75);
CREATE TABLE numbers AS SELECT (n * 7919) % 20000 AS n, n % 150 AS small FROM generate_series(0, 19999) AS n;
SET work_mem = '64kB';
SELECT * FROM ppl('source=numbers | stats p4.35(n), p29(n), p50(n), p99.9(n), p100(n), dc(n)');
RESET work_mem;
SELECT cardinality(l) AS listed, cardinality(v) AS distinct_values, cardinality(t) AS taken
FROM ppl('source=numbers | stats list(small) as l, values(small) as v, take(small) as t');

-- Refusals
SELECT * FROM ppl('source=hits | stats avg(@timestamp)');
SELECT * FROM ppl('source=hits | stats stdv(ms)');
SELECT * FROM ppl('source=hits | stats count(eval(bytes))');
SELECT * FROM ppl('source=hits | stats p101(ms)');
SELECT * FROM ppl('source=hits | stats percentile(ms, bytes)');
SELECT * FROM ppl('source=hits | stats percentile(ms, 50, 0)');
SELECT * FROM ppl('source=hits | stats take(ms, status)');
SELECT * FROM ppl('source=hits | fields ms | stats latest(ms)');
SELECT * FROM ppl('source=hits | stats per_second(bytes)');
SELECT * FROM ppl('source=hits | stats row_number()');
SELECT * FROM ppl('source=hits | stats percentile(bytes, $1) as p', -1);

-- Called directly
SELECT ppl.percentile(NULL) WITHIN GROUP (ORDER BY ms), ppl.take(ms, NULL), ppl.arg_min(ms, NULL::int),
       ppl.distinct_values(host), ppl.percentile_position(50, -1)
FROM hits;
SELECT ppl.moving_percentile(-bytes, ms, NULL, -1, NULL) OVER (), ppl.moving_sum(NULL, ms, 0, false) OVER () FROM hits LIMIT 2;
SELECT ppl.percentile('NaN') WITHIN GROUP (ORDER BY ms) FROM hits;
SELECT ppl.arg_max(ms, point(1, 2)) FROM hits;
SELECT ppl.moving_mode(NULL, point(1, 2), 2, true) OVER () FROM hits;

SET client_min_messages = warning;
DROP SCHEMA t_aggregate CASCADE;
