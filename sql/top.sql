CREATE SCHEMA t_top;
SET search_path = t_top, public;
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

-- In order of count, then of value.
SELECT * FROM ppl('source=hits | top url');
SELECT * FROM ppl('source=hits | rare 2 url');
SELECT * FROM ppl('source=hits | top limit=1 countfield="n" usenull=false url by status');
SELECT * FROM ppl('source=hits | rare 1 showcount=false host status');
SELECT * FROM ppl('source=hits | top 2 showperc=true host by status');
SELECT * FROM ppl('source=hits | top 1 percentfield=share showcount=false status');
SELECT * FROM ppl('source=hits | top 0 url');
SELECT * FROM ppl('source=hits | where status = 0 | top url by host');

SELECT * FROM ppl('source=hits | top');
SELECT * FROM ppl('source=hits | top nothing');
SELECT * FROM ppl('source=hits | top -1 url');
SELECT * FROM ppl('source=hits | top countfield="url" url');
SELECT * FROM ppl('source=hits | rare useother=true url');

SET client_min_messages = warning;
DROP SCHEMA t_top CASCADE;
