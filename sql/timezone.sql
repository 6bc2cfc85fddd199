-- ppl.timezone, spans of time, and time filters.
CREATE SCHEMA t_timezone;
SET search_path = t_timezone, public;
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
\pset null '∅'

-- Each kind of value, before 1970 too.
CREATE TABLE t (tz timestamptz, ts timestamp, d date, tm time, s text);
INSERT INTO t SELECT v AT TIME ZONE 'UTC', v, v, v, v::text
FROM unnest('{1969-11-30 23:59:59.5, 1969-12-31 23:00, 2025-05-14 10:20:30, NULL}'::timestamp[]) AS v;
SELECT * FROM ppl('source=t | stats count() by span(tz, 1h), span(ts, 250ms), span(tm, 45m), span(s, 1d)');
SELECT * FROM ppl('source=t | stats count() by span(tz, 1w), span(d, 2M), span(ts, 1q), span(s, 10y)');
SELECT * FROM ppl('source=t | stats count() by span(tm, 1d)');
SELECT * FROM ppl('source=t | stats count() by span(tz, 5)');
SELECT * FROM ppl('source=t | stats count() by span(tz, 5x)');
SELECT * FROM ppl('source=t | stats count() by span(tz, 1.5h)');
SELECT * FROM ppl('source=t | stats count() by span(tz, 0h)');
SELECT * FROM ppl('source=t | stats count() by span(tz, 99999y)');

-- Berlin's clocks go forward on 30 March and back on 26 October.
CREATE TABLE ticks AS SELECT generate_series(timestamptz '2025-01-01Z', '2025-12-31Z', '30 min') AS at;
SET ppl.timezone = 'Europe/Berlin';
SELECT * FROM ppl('source=ticks | stats count() as n by span(at, 1d) as day | where n != 48 and month(day) in (3, 10)');
SELECT * FROM ppl($$source=ticks | where at >= '2025-10-26 01:00' and at < '2025-10-26 04:00'
	| stats count() by span(at, 1h) as hour | eval shown = strftime(hour, '%T %Z %:z')$$);
SELECT * FROM ppl($$source=ticks | where at >= '2025-03-30 00:00' and at < '2025-03-30 06:00'
	| stats count() by span(at, 2h)$$);
SELECT * FROM ppl($$source=ticks | where at in ('2025-10-26T02:30+02:00', '2025-10-26T02:30+01:00') | sort at
	| eval text = cast(at as string), first = at = '2025-10-26 02:30'$$);
SELECT * FROM ppl($$source=ticks | where at = '2025-10-25 12:00'
	| eval day = date_add(at, interval 1 day), hours = date_add(at, interval 24 hour),
		elapsed = timestampdiff(hour, at, day), days = timestampdiff(day, at, hours)$$);
SELECT ppl.relative_time(steps, '2025-10-26 02:30+01', 'Europe/Berlin') FROM unnest('{@h,@d,-1h,-1d}'::text[]) AS steps;

-- A timestamp with no zone is on that clock.
SELECT * FROM ppl($$source=t | where ts = '2025-05-14T08:20:30Z' | eval behind = timestampdiff(hour, ts, tz), h = hour(tz)
	| fields ts, behind, h$$);

-- PostgreSQL agrees, in zones that change by half an hour, at midnight, or by a whole day.
CREATE TABLE sample AS
SELECT generate_series(timestamptz '1945-01-01Z', '2040-01-01Z', '149 hours 17 min') AS at
UNION ALL SELECT at - interval '14 years' FROM ticks;
CREATE FUNCTION disagreements(zone text) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
	PERFORM set_config('ppl.timezone', zone, true);
	RETURN (
		SELECT count(*) FROM ppl('source=sample | eval text = cast(at as string), week = extract(week from at)
			| bin at span=1d as day | bin at span=1h as hour | bin at span=1mon as month')
		WHERE text <> to_char(at AT TIME ZONE zone, 'YYYY-MM-DD HH24:MI:SS')
			OR week <> extract(week FROM at AT TIME ZONE zone)
			OR month <> to_char(at AT TIME ZONE zone, 'YYYY-MM')
			OR (day AT TIME ZONE zone)::date <> (at AT TIME ZONE zone)::date
			OR ((day - interval '1 s') AT TIME ZONE zone)::date >= (at AT TIME ZONE zone)::date
			OR hour > at OR hour <= at - interval '90 min');
END $$;
SELECT zone, disagreements(zone)
FROM unnest('{UTC,America/New_York,Australia/Lord_Howe,America/Sao_Paulo,America/Havana,Pacific/Apia}'::text[]) AS zone;

-- An offset counts east.  A prepared statement follows the setting, and "session" follows TimeZone.
PREPARE hour AS SELECT * FROM ppl('source=t | where year(d) = 2025 | stats max(hour(tz)) by span(tz, 1d)');
SET ppl.timezone = '+05:30';
EXECUTE hour;
SET ppl.timezone = 'session';
EXECUTE hour;
SET TimeZone = 'America/Anchorage';
EXECUTE hour;
SET TimeZone = 'UTC';
DEALLOCATE hour;
SET ppl.timezone = 'Mars/Olympus';

-- Filters leave the column alone, so they prune partitions and use indexes.
SET ppl.timezone = 'Europe/Berlin';
CREATE TABLE parts (at timestamptz, ts timestamp, d date) PARTITION BY RANGE (at);
CREATE TABLE past PARTITION OF parts FOR VALUES FROM (MINVALUE) TO ('2020-01-01Z');
CREATE TABLE recent PARTITION OF parts FOR VALUES FROM ('2020-01-01Z') TO (MAXVALUE);
CREATE INDEX ON recent (at);
CREATE INDEX ON recent (ts);
CREATE INDEX ON recent (d);
SET enable_seqscan = off;
SET enable_bitmapscan = off;
EXPLAIN (COSTS OFF) SELECT * FROM ppl($$source=parts | where at > date_sub('2021-01-01', interval 1 day)$$);
EXPLAIN (COSTS OFF) SELECT * FROM ppl($$source=parts | where earliest('-1d@d', at)$$);
EXPLAIN (COSTS OFF) SELECT * FROM ppl($$source=recent | where ts >= '2021-01-01T00:00Z'$$);
EXPLAIN (COSTS OFF) SELECT * FROM ppl($$source=recent | where earliest('-1h', ts)$$);
EXPLAIN (COSTS OFF) SELECT * FROM ppl($$source=recent | where d < timestamp('2021-01-01 12:00')$$);
RESET ppl.timezone;

DROP FUNCTION disagreements;
DROP TABLE t, ticks, sample, parts;
DROP SCHEMA t_timezone;
