-- The arguments for bench/functions: a column of each type, with values that differ from row to row.

SET client_min_messages = warning;
DROP TABLE IF EXISTS samples, networks;
SELECT setseed(0.25) \gset

CREATE TABLE samples AS
SELECT 1 + n % 997 AS i, 1 + n % 7 AS j, n * 7919::bigint AS big, random() AS x, 1 + 1000 * random() AS y,
       n % 2 = 0 AS b, n % 3 = 0 AS c, at AS ts, at + random() * interval '400 days' AS later, at::date AS d,
       at::time AS t, 1.7e9::float8 + n * 31 AS seconds, (2000 + n % 30) * 100 + 1 + n % 12 AS period,
       (n * 13)::text AS digits, 'user' || n % 5003 AS word,
       concat('  GET /api/orders/', n, ' took ', n % 900, 'ms for ', (ARRAY['alice', 'bob', 'carol'])[1 + n % 3]) AS s,
       to_char(at, 'YYYY-MM-DD HH24:MI:SS') AS stamp, inet '10.0.0.0' + n * 7 % 16000000 AS ip,
       ARRAY[n % 5, n % 7, n % 11, n % 13] AS nums, ARRAY['a' || n % 3, 'b' || n % 50, 'a' || n % 2] AS words,
       doc, doc::jsonb AS attrs, format('[%s, 2, [3]]', n) AS items
FROM generate_series(1, :rows) AS n,
     LATERAL (SELECT timestamptz '2024-01-01 00:00:00+00' + n * interval '31 seconds' AS at,
                     format('{"id": %s, "user": {"name": "u%s"}, "tags": [1, 2]}', n * 31::bigint % 100003, n % 5003) AS doc) AS v;

CREATE TABLE networks AS
SELECT set_masklen(inet '10.0.0.0' + n * 65536, 16)::cidr AS network, 'city' || n AS city_name
FROM generate_series(0, 255) AS n;
CREATE INDEX ON networks USING gist (network inet_ops);

VACUUM (FREEZE, ANALYZE) samples, networks;
SELECT format('COMMENT ON TABLE samples IS %L', format('ppl bench rows=%s seed=1', :rows)) \gexec
