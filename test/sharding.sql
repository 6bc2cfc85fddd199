-- For test/sharding: the same rows in a local table and on shards split in two ways, and what to ask of them.

CREATE SCHEMA unsharded;
CREATE TABLE unsharded.logs AS
SELECT "@timestamp", host, url, response, bytes, message, attrs
FROM weblogs WHERE "@timestamp" >= '2025-03-14 13:00Z' AND "@timestamp" < '2025-03-14 16:00Z';

CREATE SCHEMA by_time;
CREATE TABLE by_time.logs (LIKE logs) PARTITION BY RANGE ("@timestamp");
CREATE FOREIGN TABLE by_time.logs_1 PARTITION OF by_time.logs FOR VALUES FROM (MINVALUE) TO ('2025-03-14 14:30Z')
    SERVER shard1 OPTIONS (schema_name 'public', table_name 'period');
CREATE FOREIGN TABLE by_time.logs_2 PARTITION OF by_time.logs FOR VALUES FROM ('2025-03-14 14:30Z') TO (MAXVALUE)
    SERVER shard2 OPTIONS (schema_name 'public', table_name 'period');

INSERT INTO logs TABLE unsharded.logs;
INSERT INTO by_time.logs TABLE unsharded.logs;

CREATE FOREIGN TABLE fetched_1 (n numeric) SERVER shard1 OPTIONS (table_name 'fetched');
CREATE FOREIGN TABLE fetched_2 (n numeric) SERVER shard2 OPTIONS (table_name 'fetched');
CREATE VIEW fetched AS SELECT (TABLE fetched_1) + (TABLE fetched_2) AS n;

-- Runs the query on the table "logs" of that schema.
CREATE FUNCTION run(schema text, query text, OUT answer text[], OUT sent numeric) LANGUAGE plpgsql
SET search_path = public AS $$
BEGIN
    sent := -(SELECT n FROM public.fetched);
    PERFORM set_config('search_path', schema || ', public', true);
    EXECUTE format('SELECT array_agg(r::text ORDER BY r::text) FROM (%s) r', query) INTO answer;
    sent := sent + (SELECT n - 2 FROM public.fetched); -- less the two rows that the first reading took
END $$;

CREATE TABLE cases (n serial, pipeline text, sql text);
INSERT INTO cases (pipeline, sql) VALUES
('where response = 500', $$SELECT * FROM logs WHERE response = 500$$),
('where response in (401, 500) and not host = "web-01" and bytes / 2 < 100',
 $$SELECT * FROM logs WHERE response IN (401, 500) AND host <> 'web-01' AND bytes / 2 < 100$$),
('where like(message, "error%")', $$SELECT * FROM logs WHERE message ILIKE 'error%'$$),
('where locate("pool", message) > 0', $$SELECT * FROM logs WHERE strpos(message, 'pool') > 0$$),
('where upper(host) = "WEB-03"', $$SELECT * FROM logs WHERE upper(host) = 'WEB-03'$$),
('regex message="pool=\w+"', $$SELECT * FROM logs WHERE message ~ 'pool=\w+'$$),
('search pool earliest="2025-03-14 15:00:00"',
 $$SELECT * FROM logs WHERE message ~* '\mpool\M' AND "@timestamp" >= '2025-03-14 15:00Z'$$),
('where attrs.version = "2.4.1"', $$SELECT * FROM logs WHERE attrs->>'version' = '2.4.1'$$),
('where @timestamp >= "2025-03-14 15:55:00"', $$SELECT * FROM logs WHERE "@timestamp" >= '2025-03-14 15:55Z'$$),
('where @timestamp > date_sub(now(), interval 1 hour)',
 $$SELECT * FROM logs WHERE "@timestamp" > now() - interval '1 hour'$$),
('where response = 500 or @timestamp > now()', $$SELECT * FROM logs WHERE response = 500 OR "@timestamp" > now()$$),
('where hour(@timestamp) = 14', $$SELECT * FROM logs WHERE extract(hour FROM "@timestamp" AT TIME ZONE 'UTC') = 14$$),
('sort - @timestamp | head 10', $$SELECT * FROM logs ORDER BY "@timestamp" DESC NULLS LAST LIMIT 10$$),
('stats count() by url', $$SELECT count(*), url FROM logs GROUP BY url$$),
('stats sum(bytes), count(eval(response >= 500)), dc(host), max(@timestamp) by url',
 $$SELECT sum(bytes), count(*) FILTER (WHERE response >= 500), count(DISTINCT host), max("@timestamp"), url
   FROM logs GROUP BY url$$),
('stats avg(bytes), p95(bytes) by url',
 $$SELECT avg(bytes), percentile_disc(0.95) WITHIN GROUP (ORDER BY bytes), url FROM logs GROUP BY url$$),
('stats count() as n by url | where n > 3000', $$SELECT count(*), url FROM logs GROUP BY url HAVING count(*) > 3000$$),
('stats count() as n by url, response | xyseries url response in ("200", "404", "500") n',
 $$SELECT url, max(n) FILTER (WHERE response = 200), max(n) FILTER (WHERE response = 404),
          max(n) FILTER (WHERE response = 500)
   FROM (SELECT url, response, count(*) AS n FROM logs GROUP BY 1, 2) g GROUP BY url ORDER BY url$$),
('xyseries url host in ("web-01", "web-02") bytes',
 $$SELECT url, max(bytes) FILTER (WHERE host = 'web-01'), max(bytes) FILTER (WHERE host = 'web-02')
   FROM logs GROUP BY url ORDER BY url$$),
('timechart span=1h count() by url',
 $$SELECT date_bin('1h', "@timestamp", '1970-01-01Z'), url, count(*) FROM logs GROUP BY 1, 2 ORDER BY 1, 2$$),
('where url = "/login" | stats count() by span(@timestamp, 1h), url',
 $$SELECT count(*), date_bin('1h', "@timestamp", '1970-01-01Z'), url FROM logs WHERE url = '/login' GROUP BY 2, 3$$),
('top 3 host by url', $$SELECT url, host, count(*) FROM logs GROUP BY 1, 2$$),
('stats count() by host', $$SELECT count(*), host FROM logs GROUP BY host$$);

CREATE VIEW measured AS
SELECT n, pipeline, by_hand.sent AS by_hand, by_url.sent AS by_url, by_time.sent AS by_time,
       by_url.answer IS NOT DISTINCT FROM here.answer AND by_time.answer IS NOT DISTINCT FROM here.answer AS agrees
FROM cases, format('SELECT * FROM ppl(%L)', 'source=logs | ' || pipeline) AS query,
     run('public', sql) AS by_hand, run('unsharded', query) AS here,
     run('public', query) AS by_url, run('by_time', query) AS by_time;
