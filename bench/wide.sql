-- The data for bench/wide: 28 days of a firewall's events, which have little in common with data.sql.

SET client_min_messages = warning;
SET maintenance_work_mem = '512MB';
DROP TABLE IF EXISTS events, parted, fresh, rules CASCADE;
SELECT setseed(0.25) \gset

CREATE TABLE rules AS
SELECT n AS rule, 'team-' || n % 12 AS owner, n % 5 AS severity, nullif(n / 4, n) AS parent
FROM generate_series(0, 499) AS n;
ALTER TABLE rules ADD PRIMARY KEY (rule);

CREATE TABLE events AS
SELECT timestamptz '2025-06-01 00:00:00+00' + n * (interval '28 days' / :rows) AS "@timestamp", n AS id, rule, port,
       CASE WHEN random() < 0.97 THEN (random() * 90000)::bigint END AS size, round(random() * 50000) / 64 AS took,
       inet '10.0.0.0' + (random() ^ 3 * 30000)::int AS src,
       (ARRAY['allow', 'allow', 'allow', 'deny', 'drop', 'reset'])[1 + floor(random() * 6)] AS action,
       device, concat(device, ' conn=', n, ' port=', port, ' ', verb, ' after ', rule * 7 % 90, 's') AS line,
       ARRAY['t' || rule % 9, 'u' || n % 4] AS tags, doc::jsonb AS meta, doc
FROM (SELECT *, format('{"zone": "z%s", "hop": {"ttl": %s}}', rule % 14, n * 37::bigint % 255) AS doc
      FROM (SELECT n, floor(random() ^ 2 * 500)::int AS rule, 'fw' || floor(random() * 60) AS device,
                   (ARRAY[22, 53, 80, 443, 443, 443, 5432, 8080])[1 + floor(random() * 8)] AS port,
                   (ARRAY['closed', 'closed', 'timed out', 'refused'])[1 + floor(random() * 4)] AS verb
            FROM (SELECT generate_series(0, :rows - 1) AS n) AS numbers) AS draws) AS documents;
CREATE INDEX ON events ("@timestamp");
CREATE INDEX ON events (took);

-- Some of the columns again: in a table that is never vacuumed, and in a partitioned one.
CREATE TABLE fresh WITH (autovacuum_enabled = off) AS
SELECT "@timestamp", rule, port, size, src, action FROM events;
CREATE TABLE parted (LIKE fresh) PARTITION BY RANGE ("@timestamp");
SELECT format('CREATE TABLE parted_%s PARTITION OF parted FOR VALUES FROM (%L) TO (%L)', n,
              timestamp '2025-06-01' + n * interval '2 days' || '+00',
              timestamp '2025-06-03' + n * interval '2 days' || '+00')
FROM generate_series(0, 14) AS n \gexec

INSERT INTO parted SELECT * FROM fresh;
DELETE FROM fresh WHERE size % 50 = 0;

VACUUM (FREEZE, ANALYZE) events, parted, rules;
ANALYZE fresh;
SELECT format('COMMENT ON TABLE rules IS %L', format('ppl bench rows=%s seed=1', :rows)) \gexec
