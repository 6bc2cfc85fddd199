-- The timewrap command, and the probe that finds its columns.
CREATE SCHEMA t_timewrap;
SET search_path = t_timewrap, public;
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
\pset null '∅'
CREATE TABLE t ("@timestamp" timestamptz, host text, n int);
INSERT INTO t VALUES
	('2025-03-01 01:00Z', 'a', 1), ('2025-03-01 13:00Z', 'b', 2),
	('2025-03-03 02:00Z', 'a', 4),
	('2025-03-04 03:00Z', 'a', 8), ('2025-03-04 14:00Z', 'a', 16), (NULL, 'a', 32);

-- Periods are counted back from the filter's upper bound; one with no data has no column.
SELECT * FROM ppl($$source=t | where @timestamp < '2025-03-05' | timechart span=12h sum(n) as n | timewrap day$$);
SELECT * FROM ppl($$source=t | where n > 0 and '2025-03-10' >= @timestamp | timechart span=1d sum(n) as n | timewrap 2d$$);
SELECT * FROM ppl($$source=t | where @timestamp between '2025-03-03' and '2025-03-05'
	| timechart span=12h cont=true count() as c, sum(n) as n | timewrap 1d series=short$$);
SELECT * FROM ppl($$source=t | timechart span=12h sum(n) as n by host | timewrap 1d time_format='%b%d'
	| where host = 'b' or n_Mar04 > 10$$);
SELECT * FROM ppl($$source=t | where @timestamp < '2025-05-20' | timechart span=1w sum(n) as n | timewrap 1month$$);
SELECT * FROM ppl($$source=t | eval @timestamp = date_add(now(), interval n day) | where n < 3
	| timechart span=1s count() | timewrap 1d align=now | fields - @timestamp$$);
SELECT * FROM ppl($$source=t | where n < 0 | timechart count() | timewrap 1d$$);

-- A value with no column is an error, even if no column of cells is asked for; the next try probes again.
CREATE VIEW days AS SELECT * FROM ppl($$source=t | timechart span=1d count() as n | timewrap 1d time_format='%d'$$);
PREPARE total AS SELECT count(*) FROM ppl($$source=t | timechart span=1d count() | timewrap 1d time_format='%d'$$);
SELECT * FROM days;
EXECUTE total;
INSERT INTO t VALUES ('2025-03-02Z', 'a', 64);
EXECUTE total;
EXECUTE total;
SELECT count(*) FROM days;
DROP VIEW days;
DEALLOCATE total;

-- The probe has the caller's privileges.
CREATE ROLE regress_ppl_timewrap;
GRANT USAGE ON SCHEMA t_timewrap TO regress_ppl_timewrap;
SET ROLE regress_ppl_timewrap;
PREPARE hidden AS SELECT * FROM ppl('source=t | timechart count() | timewrap 1d');
RESET ROLE;
GRANT SELECT ON t TO regress_ppl_timewrap;
ALTER TABLE t ENABLE ROW LEVEL SECURITY;
CREATE POLICY only_b ON t USING (host = 'b');
SET ROLE regress_ppl_timewrap;
SELECT * FROM ppl($$source=t | timechart count() as n | timewrap 1d time_format='%d'$$);
RESET ROLE;
DROP OWNED BY regress_ppl_timewrap;
DROP ROLE regress_ppl_timewrap;

WITH t AS (SELECT * FROM t) SELECT * FROM ppl('source=t | timechart count() | timewrap 1d');
SELECT * FROM ppl('source=t | where n = $1 | timechart count() | timewrap 1d', 1);
SELECT * FROM ppl('source=t as o | where exists [source=t | where n = o.n | timechart count() | timewrap 1d]');
SELECT * FROM ppl('source=t | timechart span=1m cont=true count() | timewrap 1m');
SELECT * FROM ppl('source=t | stats count() | timewrap 1d');
SELECT * FROM ppl('source=t | timechart count() | timewrap 5');
SELECT * FROM ppl('source=t | timechart count() | timewrap 5ms');
SELECT * FROM ppl($$source=t | timechart count() | timewrap 1d series=short time_format='%d'$$);

DROP TABLE t;
DROP SCHEMA t_timewrap;
