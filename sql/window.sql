CREATE SCHEMA t_window;
SET search_path = t_window, public;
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

SELECT * FROM ppl('source=hits | eventstats count() as n, avg(bytes) as mean, dc(url) as urls, median(ms) as mid by host | fields host, url, bytes, ms, n, mean, urls, mid');
SELECT * FROM ppl('source=hits | sort - bytes | eventstats bucket_nullable=false first(bytes) as most, row_number() as n by host | fields host, bytes, most, n');
SELECT * FROM ppl('source=hits | eventstats max(ms) as slowest by span(@timestamp, 1h) | where ms = slowest | fields @timestamp, ms');
SELECT * FROM ppl('source=hits | where status = 0 | eventstats count() | streamstats dc(url) | fields url');

SELECT * FROM ppl('source=hits | streamstats sum(bytes) as sent, dc(url) as urls | fields url, bytes, sent, urls');
SELECT * FROM ppl('source=hits | streamstats current=false window=2 list(status) as before | fields status, before');
SELECT * FROM ppl('source=hits | streamstats window=3 count() as a by host | streamstats window=3 global=false count() as b by host | fields host, a, b');
SELECT * FROM ppl('source=hits | streamstats reset_before=status = 404 reset_after=bytes = 20 count() as n | fields status, bytes, n');
SELECT * FROM ppl('source=hits | streamstats bucket_nullable=false count() as n by host | reverse | fields host, n');

SELECT * FROM ppl('source=hits | trendline sma(2, bytes) wma(3, bytes) as weighted | fields bytes, bytes_trendline, weighted');
SELECT * FROM ppl('source=hits | trendline sort - ms sma(2, status) as status | fields ms, status');
SELECT * FROM ppl('source=hits | sort - bytes | filldown host m* | fields bytes, host, url, ms');
SELECT * FROM ppl('source=hits | filldown | tail 2');
SELECT * FROM ppl('source=hits | accum bytes as sent | accum ms | fields bytes, sent, ms');
SELECT * FROM ppl('source=hits | delta bytes | delta @timestamp as gap p=2 | fields bytes, `delta(bytes)`, gap');
SELECT * FROM ppl('source=hits | sort status | tail 3 | fields status, ms');

SELECT * FROM ppl('source=hits | streamstats window=-1 count()');
SELECT * FROM ppl('source=hits | streamstats reset_before=bytes count()');
SELECT * FROM ppl('source=hits | eventstats current=false count()');
SELECT * FROM ppl('source=hits | eventstats per_second(bytes)');
SELECT * FROM ppl('source=hits | trendline sma(0, ms)');
SELECT * FROM ppl('source=hits | trendline ema(2, ms)');
SELECT * FROM ppl('source=hits | trendline sma(2, @timestamp)');
SELECT * FROM ppl('source=hits | accum nothing');
SELECT * FROM ppl('source=hits | delta @timestamp p=x');

-- Every aggregate over every kind of window, against plain SQL over the rows that the window should hold.
CREATE TABLE walk AS
SELECT i, nullif(hashint4(i) & 3, 3) AS g, nullif(hashint4(i + 1000) & 7, 0)::float8 AS x, hashint4(i + 2000) & 15 AS t,
       i % 23 = 0 AS opens, i % 31 = 0 AS closes
FROM generate_series(1, 120) AS i;
CREATE FUNCTION mismatches(command text, by text, frame text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    result bigint;
BEGIN
    EXECUTE format($q$
        WITH w AS (SELECT *, row_number() OVER (PARTITION BY g ORDER BY i) AS k,
                          i / 23 + (i - 1) / 31 AS segment FROM walk)
        SELECT 120 - count(*)
        FROM ppl(%L) AS p JOIN w AS r USING (i),
        LATERAL (SELECT count(x) AS n, count(DISTINCT x) AS d, sum(x) AS s, avg(x) AS a, var_samp(x) AS v,
                        stddev_pop(x) AS sd, min(x) AS lo, max(x) AS hi, mode() WITHIN GROUP (ORDER BY x) AS mo,
                        array_agg(x ORDER BY x) AS sorted, array_agg(x ORDER BY i) AS xs,
                        array_agg(x ORDER BY t, i) AS oldest, array_agg(x ORDER BY t DESC, i) AS newest,
                        array_agg(DISTINCT x || '.0' COLLATE "C") AS vs
                 FROM w WHERE x IS NOT NULL AND %s AND %s) AS e
        WHERE (p.n, p.d, p.s, p.lo, p.hi, p.ra, p.mo, p.pc, p.fi, p.la, p.ea, p.lt, p.tk, p.vs) IS NOT DISTINCT FROM
              (e.n, e.d, e.s, e.lo, e.hi, e.hi - e.lo, e.mo, sorted[e.n * 3 / 4 + 1], xs[1], xs[e.n], oldest[1], newest[1],
               xs[1:3], e.vs)
          AND abs(coalesce(p.a, -1) - coalesce(e.a, -1)) + abs(coalesce(p.v, -1) - coalesce(e.v, -1)) +
              abs(coalesce(p.sd, -1) - coalesce(e.sd, -1)) < 1e-9$q$,
        'source=walk | sort i | ' || command || ' count(x) as n, dc(x) as d, sum(x) as s, avg(x) as a, var_samp(x) as v,
         stddev_pop(x) as sd, min(x) as lo, max(x) as hi, range(x) as ra, mode(x) as mo, p75(x) as pc, first(x) as fi,
         last(x) as la, earliest(x, t) as ea, latest(x, t) as lt, take(x, 3) as tk, values(x) as vs ' || by,
        CASE WHEN by = '' THEN 'true' ELSE 'w.g IS NOT DISTINCT FROM r.g' END, frame) INTO result;
    RETURN result;
END $$;
SELECT command, by, mismatches(command, by, frame) FROM (VALUES
    ('streamstats', '', 'w.i <= r.i'),
    ('streamstats current=false', 'by g', 'w.i < r.i'),
    ('streamstats window=1', '', 'w.i = r.i'),
    ('streamstats window=7', '', 'w.i BETWEEN r.i - 6 AND r.i'),
    ('streamstats window=7 current=false', '', 'w.i BETWEEN r.i - 7 AND r.i - 1'),
    ('streamstats window=12', 'by g', 'w.i BETWEEN r.i - 11 AND r.i'),
    ('streamstats window=5 current=false', 'by g', 'w.i BETWEEN r.i - 5 AND r.i - 1'),
    ('streamstats window=5 global=false', 'by g', 'w.k BETWEEN r.k - 4 AND r.k'),
    ('streamstats reset_before=opens reset_after=closes', 'by g', 'w.i <= r.i AND w.segment = r.segment'),
    ('streamstats reset_before=opens reset_after=closes window=9', 'by g',
     'w.i BETWEEN r.i - 8 AND r.i AND w.segment = r.segment')) AS c(command, by, frame);

-- eventstats gives each row what stats gives its group.
SELECT count(*) AS agreeing
FROM ppl('source=walk | sort - i | eventstats dc(x) as a, p30(x) as b, mode(x) as c, values(x) as d, first(x) as e,
          last(x) as f, take(x, 4) as h, latest(x, i) as j, range(x) as k by g') AS e
JOIN ppl('source=walk | sort - i | stats dc(x) as a, p30(x) as b, mode(x) as c, values(x) as d, first(x) as e,
          last(x) as f, take(x, 4) as h, latest(x, i) as j, range(x) as k by g') AS s
ON (e.g, e.a, e.b, e.c, e.d, e.e, e.f, e.h, e.j, e.k) IS NOT DISTINCT FROM (s.g, s.a, s.b, s.c, s.d, s.e, s.f, s.h, s.j, s.k);

-- A huge or infinite value leaves no trace once it has left the window.
CREATE TABLE spikes AS
SELECT unnest('{0.25,1e100,0.5,0.75,Infinity,-Infinity,1,NaN,0.1,0.1,0.1}'::float8[]) AS x;
SELECT * FROM ppl('source=spikes | streamstats window=2 sum(x), var_pop(x) | trendline wma(2, x)');

CREATE TABLE amounts AS
SELECT unnest('{0.10,NaN,0.20,0.30,NULL,NULL}'::numeric[]) AS exact,
       unnest('{9000000000000000001,1,9000000000000000001,2,NULL,NULL}'::bigint[]) AS large,
       unnest('{b,a,C,d,NULL,NULL}'::text[]) AS word;
SELECT * FROM ppl('source=amounts | streamstats window=2 sum(exact), sum(large), min(word), latest(word, large)');

-- Values taken from JSON
CREATE TABLE docs AS
SELECT unnest(ARRAY['{"k": "a", "n": 9}', '{"k": "b", "n": 10}', '{"k": "c"}', '{"k": "d", "n": 2}']::jsonb[]) AS doc;
SELECT * FROM ppl('source=docs | streamstats window=2 count(doc.n), sum(doc.n), avg(doc.n), max(doc.n)
                   | eventstats min(doc.n) | fields - doc');

-- A window may be longer than work_mem holds.
CREATE TABLE falling AS SELECT -n AS n FROM generate_series(1, 20000) AS n;
SET work_mem = '64kB';
SELECT * FROM ppl('source=falling | streamstats window=5000 max(n) as hi, first(n) as oldest, dc(n) as d, avg(n) as mean
                   | stats count(eval(hi = n + d - 1 and oldest = hi and mean * 2 = hi + n)) as correct, max(d)');
SELECT * FROM ppl('source=falling | eventstats median(n) as m, mode(n) as o | stats min(m), min(o)');
SELECT * FROM ppl('source=falling | streamstats median(n) as m | stats min(m)');
RESET work_mem;

SET client_min_messages = warning;
DROP SCHEMA t_window CASCADE;
