-- The bin command.
CREATE SCHEMA t_bin;
SET search_path = t_bin, public;
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
\pset null '∅'
CREATE TABLE t (id int, n int, x float8, s text, at timestamptz, ts timestamp, d date, flag boolean);
INSERT INTO t VALUES
	(1, -7, 0.001, '12', '2025-03-01 09:05:10.26Z', '1969-12-31 23:59', '2025-03-01'),
	(2, 30, 0.25, 'many', '2025-03-01 09:50Z', '1970-01-01 00:01', '2025-03-09'),
	(3, 1000, 0.5, '47.5', '2025-03-02 01:10Z', '1970-01-01 00:02', '2025-11-30'),
	(4, NULL, NULL, NULL, NULL, NULL, NULL);

-- The field moves to the end, unless the result has another name.
SELECT * FROM ppl('source=t | sort - id | fields n, id | bin span=25 n');
SELECT * FROM ppl('source=t | sort id | bin n span=7.5 as a | bin x span=0.2 as b | bin x span=0.0001 as c | bin s span=10 as d
	| fields a, b, c, d');
SELECT * FROM ppl('source=t | sort id | bin n span=log10 as a | bin n span=3LOG2 as b | bin x span=log10 as c | fields a, b, c');

-- Widths that suit the range.
SELECT * FROM ppl('source=t | sort id | bin n as plain | bin x as small | bin n bins=20 as bins | bin n minspan=2000 as minspan
	| bin x start=-100 as start | bin x end=10 as end | bin n bins=2 span=500 as first
	| fields plain, small, bins, minspan, start, end, first');
SELECT * FROM ppl('source=t | where id = 2 | bin n bins=5 | fields n');
SELECT * FROM ppl('source=t | where id = 0 | bin n bins=5 | bin at bins=5 | fields n, at');

-- Times.
SELECT * FROM ppl('source=t | sort id | bin at as a | bin at span=1ds as b | bin ts span=2 as c | bin d span=7d as e
	| bin d span=3mon as f | fields a, b, c, e, f');
SELECT * FROM ppl($$source=t | sort id | bin at span=2h aligntime='@d+1h' as a | bin at span=5h aligntime=@d as b
	| bin at span=1h aligntime=earliest as c | bin ts span=7m aligntime=latest as e | bin at span=1h aligntime=600 as f
	| fields a, b, c, e, f$$);
SELECT * FROM ppl('source=t | sort id | bin at bins=6 as a | bin at bins=2 as b | bin ts bins=4 as c | bin d bins=4 as e
	| fields a, b, c, e');

SELECT * FROM ppl('source=t | bin n span=0');
SELECT * FROM ppl('source=t | bin n span=1h');
SELECT * FROM ppl('source=t | bin n span=log1');
SELECT * FROM ppl('source=t | bin n bins=1');
SELECT * FROM ppl('source=t | bin n span=1 span=2');
SELECT * FROM ppl('source=t | bin n width=1');
SELECT * FROM ppl('source=t | bin n aligntime=latest');
SELECT * FROM ppl('source=t | bin flag');
SELECT * FROM ppl('source=t | bin at span=log2');
SELECT * FROM ppl('source=t | bin at span=300ms');
SELECT * FROM ppl('source=t | bin at minspan=5');
SELECT * FROM ppl('source=t | bin at start=5');
SELECT * FROM ppl('source=t | bin at span=1h aligntime=noon');

DROP TABLE t;
DROP SCHEMA t_bin;
