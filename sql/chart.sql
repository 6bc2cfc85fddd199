CREATE SCHEMA t_chart;
SET search_path = t_chart, public;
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

SELECT * FROM ppl('source=hits | timechart span=1h count()');
SELECT * FROM ppl('source=hits | timechart span=2h count() by host');
SELECT * FROM ppl('source=hits | timechart span=1d limit=0 count() by host');
SELECT * FROM ppl('source=hits | timechart span=1d limit=0 nullstr="none" count() by host');
SELECT * FROM ppl('source=hits | timechart span=1d limit=1 useother=f count() by host');
SELECT * FROM ppl('source=hits | timechart span=1d limit=1 useother=f usenull=t nullstr="none" count() by host');
SELECT * FROM ppl('source=hits | eval at = @timestamp | head 2 | timechart timefield=at max(ms)');

-- Rates allow for the length of the month.
SELECT * FROM ppl('source=hits | timechart span=1h per_minute(bytes) per_hour(bytes) as hourly');
SELECT * FROM ppl('source=hits | timechart span=1M per_day(bytes)');

-- cont=true fills the gaps of each series.
SELECT * FROM ppl('source=hits | timechart span=1h cont=true count(), avg(bytes)');
SELECT * FROM ppl('source=hits | where host = "a" or host = "c" | timechart span=1h cont=true dc(url) by host');
SELECT * FROM ppl('source=hits | where status = 0 | timechart cont=true count() by host');

SELECT * FROM ppl('source=hits | chart count()');
SELECT * FROM ppl('source=hits | chart avg(bytes) by host');
SELECT * FROM ppl('source=hits | chart count() over status by host');
SELECT * FROM ppl('source=hits | chart usenull=false limit=bottom1 otherstr="rest" sum(bytes) by url, host');
SELECT * FROM ppl('source=hits | chart limit=top1 max(url) by host status');

SELECT * FROM ppl('source=hits | chart count() by `host` | where host = "a"');
SELECT * FROM ppl('source=hits | chart count() by bytes span=50, @timestamp span=2h');

-- OTHER is aggregated from its rows, whether or not partial results can be combined.
SELECT * FROM ppl('source=hits | eval all = 1 | chart limit=1 usenull=false count(), avg(bytes), min(ms) over all by host');
SELECT * FROM ppl('source=hits | eval all = 1 | sort - ms | chart limit=1 usenull=false count(), dc(url), p50(bytes), first(ms) over all by host');

-- Values taken from JSON
CREATE TABLE docs AS
SELECT unnest(ARRAY['{"k": "a", "n": 9}', '{"k": "b", "n": 10}', '{"k": "c"}', '{"k": "d", "n": 2}']::jsonb[]) AS doc;
SELECT * FROM ppl('source=docs | eval x = 1 | chart limit=1 max(doc.n), sum(doc.n) over x by doc.k');
SELECT * FROM ppl('source=docs | eval x = 1 | chart limit=2 useother=false count(doc.n), avg(doc.n) over x by doc.k');

-- The ranking and the result see the same rows.
CREATE SEQUENCE draws;
CREATE VIEW drawn AS SELECT 1 AS x, nextval('draws') AS n FROM generate_series(1, 4);
SELECT * FROM ppl('source=drawn | chart limit=2 median(n) as m over x by n');

SELECT * FROM ppl('source=hits | timechart span=0m count()');
SELECT * FROM ppl('source=hits | timechart span=5 count()');
SELECT * FROM ppl('source=hits | timechart useother=maybe count() by host');
SELECT * FROM ppl('source=hits | fields host | timechart count()');
SELECT * FROM ppl('source=hits | chart per_second(bytes) by host');
SELECT * FROM ppl('source=hits | chart limit=topmost count() by host, url');
SELECT * FROM ppl('source=hits | chart count() over host by url, status');

SET client_min_messages = warning;
DROP SCHEMA t_chart CASCADE;
