CREATE SCHEMA t_stats;
SET search_path = t_stats, public;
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

-- Aggregates come first, and groups in order with null first.
SELECT * FROM ppl('source=hits | stats count, sum(bytes) as sent by host');
SELECT * FROM ppl('source=hits | stats bucket_nullable=false count() by host, url');
SELECT * FROM ppl('source=hits | stats count() by status, span(@timestamp, 2h)');
SELECT * FROM ppl('source=hits | stats count() by span(bytes, 25) as size');
SELECT * FROM ppl('source=hits | where status = 0 | stats count() by host');

-- Commas are optional, and sort takes an aggregate's name as it was written.
SELECT * FROM ppl('source=hits | stats count() avg(bytes) as mean p90(ms) by host status | sort - count(), p90(ms)');
SELECT * FROM ppl('source=hits | stats perc99.5(ms) by host | sort perc99.5(ms) desc');

-- A repeated name gets a number.
SELECT * FROM ppl('source=hits | stats count() as host, count() as host by host | head 1');

-- These options are accepted unless they would change the result.
SELECT * FROM ppl('source=hits | stats partitions=4 allnum=true delim="," avg(bytes), max(url) by status dedup_splitvalues=true');
SELECT * FROM ppl('source=hits | stats allnum=true avg(url)');
SELECT * FROM ppl('source=hits | stats delim="," values(url)');
SELECT * FROM ppl('source=hits | stats values(url) as urls by host | stats count() by urls dedup_splitvalues=true');

SELECT * FROM ppl('source=hits | stats');
SELECT * FROM ppl('source=hits | stats bytes');
SELECT * FROM ppl('source=hits | stats limit=1 count()');
SELECT * FROM ppl('source=hits | stats count() by nothing');
SELECT * FROM ppl('source=hits | stats count() | sort - avg(ms)');

SET client_min_messages = warning;
DROP SCHEMA t_stats CASCADE;
