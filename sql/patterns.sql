-- patterns.
CREATE SCHEMA t_patterns;
SET search_path = t_patterns, public;
\pset null '∅'
CREATE TABLE events (id int, app text, message text);
INSERT INTO events VALUES
	(1, 'web', 'login ok for ann from 10.0.0.1:80'),
	(2, 'web', 'login ok for bob from 10.0.0.2:80'),
	(3, 'db', 'slow query, 12345 ms'),
	(4, 'web', 'login ok for cyd from 10.0.0.3:80'),
	(5, 'db', NULL),
	(6, 'db', 'slow query, 67890 ms'),
	(7, NULL, ''),
	(8, 'db', 'job_1234=é "x" at 2025-03-01T09:05:00Z');

-- simple_pattern
SELECT * FROM ppl($$source=events | patterns message | sort id | fields id, patterns_field$$);
SELECT * FROM ppl($$source=events | patterns message new_field='shape' pattern='\d+|"."' show_numbered_token=true
	| where id > 4 | sort id | fields shape, tokens$$);
SELECT * FROM ppl($$source=events | sort - id | patterns message mode=aggregation max_sample_count=2$$);
SELECT * FROM ppl($$source=events | where id < 5 | sort id
	| patterns message by app mode=aggregation max_sample_count=1 pattern='(?<=for )\w+|[\d.:]+' show_numbered_token=true$$);

-- brain: three names are too few to be a variable, unless the threshold says so.
SELECT * FROM ppl($$source=events | sort id | patterns message method=brain | fields id, patterns_field$$);
SELECT * FROM ppl($$source=events | sort - id | patterns message by app method=brain variable_count_threshold=3
	show_numbered_token=true | fields id, patterns_field, tokens$$);
SELECT * FROM ppl($$source=events | sort id
	| patterns message method=brain mode=aggregation variable_count_threshold=3 max_sample_count=2$$);
SELECT * FROM ppl($$source=events | where id < 7 | sort id | patterns message by app method=BRAIN mode=aggregation
	variable_count_threshold=2 max_sample_count=2 show_numbered_token=true new_field='shape' | fields - sample_logs$$);

-- It learns from one buffer at a time.
SELECT * FROM ppl($$source=events | where app = 'web' | sort id
	| patterns message method=brain variable_count_threshold=2 buffer_limit=2 | fields id, patterns_field$$);

-- Words too rare to count cannot make a message a group of its own.
CREATE TABLE jobs AS SELECT format('done %1$s %1$s', chr(96 + i)) AS message FROM generate_series(1, 5) i;
SELECT * FROM ppl($$source=jobs | patterns message method=brain mode=aggregation | fields - sample_logs$$);
SELECT * FROM ppl($$source=jobs | patterns message method=brain mode=aggregation frequency_threshold_percentage=0.1
	| stats count()$$);

-- Many rows, most with a pattern of their own, through a window that spills.
CREATE TABLE many AS SELECT i, translate(format('%1$s %1$s %1$s end', i), '0123456789', 'abcdefghij') AS message
FROM generate_series(1, 5000) i;
SET work_mem = '64kB';
SELECT * FROM ppl($$source=many | patterns message method=brain frequency_threshold_percentage=0 buffer_limit=3000
	| where patterns_field = message | stats count()$$);
RESET work_mem;

SELECT * FROM ppl($$source=events | where false | patterns message method=brain$$);
SELECT * FROM ppl($$source=events | where false | patterns message method=brain mode=aggregation$$);
SELECT * FROM ppl($$source=events | where false | patterns message mode=aggregation show_numbered_token=true$$);

SELECT * FROM ppl($$source=events | patterns message method=drain$$);
SELECT * FROM ppl($$source=events | patterns message pattern='('$$);
SELECT * FROM ppl($$source=events | patterns message method=brain pattern='a'$$);
SELECT * FROM ppl($$source=events | patterns message variable_count_threshold=2$$);
SELECT * FROM ppl($$source=events | patterns message method=brain frequency_threshold_percentage=30$$);
SELECT * FROM ppl($$source=events | patterns message by nothing$$);
SELECT ppl.brain('a', NULL, 5, 0.3, 'own') OVER ();
SELECT ppl.brain('a', 1, 5, 0.3, 'other') OVER ();

DROP TABLE events, jobs, many;
DROP SCHEMA t_patterns;
