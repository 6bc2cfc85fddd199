-- Date and time functions.
CREATE SCHEMA t_datetime;
SET search_path = t_datetime, public;
SET TimeZone = 'UTC';
SET DateStyle = 'ISO, DMY';
\pset null '∅'
CREATE TABLE t (tz timestamptz, ts timestamp, d date, tm time, s varchar, n int, never timestamptz, forever timestamptz);
INSERT INTO t VALUES ('2024-02-29 21:05:09.012345Z', '2024-02-29 21:05:09.012345', '2024-02-29', '21:05:09.5',
	'2024-02-29T22:05:09+01:00', 3, NULL, 'infinity');

-- The value and type of each line over the row of t, or its error.
CREATE FUNCTION evaluate(lines text) RETURNS TABLE (expression text, value text, type text) LANGUAGE plpgsql AS $$
BEGIN
	FOREACH expression IN ARRAY string_to_array(btrim(lines, E'\n'), E'\n') LOOP
		BEGIN
			EXECUTE format('SELECT v::text, pg_typeof(v) FROM ppl(%L)', 'source=t | eval v = ' || expression) INTO value, type;
			type := replace(replace(type, ' without time zone', ''), ' with time zone', 'tz');
		EXCEPTION WHEN OTHERS THEN
			value := SQLERRM;
			type := SQLSTATE;
		END;
		RETURN NEXT;
	END LOOP;
END $$;

-- Reading and writing text.
SELECT * FROM evaluate($$
timestamp('2025-03-04')
timestamp(' 2025-03-04 05:06 ')
timestamp('2025-03-04t05:06:07,1234567z')
timestamp('2025-03-04T05:06:07+0530')
timestamp('2025-03-04 05:06:07 -08')
timestamp('2025-03-04 05:06:07 UTC')
timestamp('2025-03-04T05:06:07+01:00[Europe/Paris]')
timestamp(s)
timestamp(ts)
timestamp(d, tm)
date('2025-03-04T23:30:00-01:00')
time('05:06:07+01:00')
time(d)
cast(tz as string)
cast(d as string)
cast(tm as string)
cast(interval 14 month as string)
cast(forever as string)
timestamp(never)
timestamp('now')
timestamp('04/03/2025')
timestamp('2025-02-29')
timestamp('2025-03-04 24:00:00')
timestamp('2025-03-04 05:06:07+19:00')
timestamp('05:06:07')
time('2025-03-04')
date('')
date(n)
$$);

-- Parts.
SELECT * FROM evaluate($$
array(year(tz), quarter(ts), month(d), day(s), dayofyear(d), dayofweek(d), weekday(d))
array(hour(tz), minute(s), second(tm), microsecond(ts), minute_of_day('01:02'), hour(d))
dayname(d) + ' ' + monthname(s)
last_day('2100-02-10')
extract(day_microsecond from tz)
extract(year_month from s)
extract(hour_minute from '09:05')
extract(millisecond from tm)
extract(week from '2021-01-03')
second('1969-12-31 23:59:58.5')
year(tm) = year(now())
year(never)
year(forever)
hour('2025-03-04')
extract(era from d)
array(week('2021-01-01'), week('2021-01-01', 1), week('2021-01-01', 2), week('2021-01-01', 3))
array(week('2020-01-01', 4), week('2020-01-01', 5), week('2020-01-01', 6), week('2020-01-01', 7))
array(yearweek('2021-01-01'), yearweek('2021-01-01', 5), yearweek('2019-12-31', 3))
week(d, 8)
$$);

-- Numbers to times and back.
SELECT * FROM evaluate($$
makedate(2023, 425.4)
makedate(0, 1)
makedate(2023, 0)
maketime(8.6, 5, 1.25)
maketime(-1, 0, 0)
maketime(25, 0, 0)
from_days(to_days(d) + 1)
to_days('0000-01-01')
to_seconds(tz) - to_seconds(240229)
to_seconds(20240230)
unix_timestamp(tz)
unix_timestamp(700102) + unix_timestamp(19700101000001.5)
unix_timestamp('1969-12-31')
unix_timestamp(5)
from_unixtime(86400.25)
from_unixtime(n, '%T')
from_unixtime(-1)
sec_to_time(-0.5)
time_to_sec(tm)
array(period_add(9912, 1), period_add(202401, -13), period_diff(1, 199912), period_add(202413, 1))
$$);

-- Arithmetic.
SELECT * FROM evaluate($$
date_add(tz, interval 1 year)
date_add(ts, interval n quarter)
date_sub(d, interval 1.5 hour)
date_add(s, interval -250 millisecond)
adddate(d, n)
subdate(ts, 29)
date_add(forever, interval 1 month)
date_add(d, interval 1 day_hour)
date_add(d, interval 9999999999 day)
date_add(tz, interval 999999 year)
addtime(tm, '03:00')
subtime('00:10:00', tm)
addtime(d, ts)
timediff('01:00', '02:30')
datediff(s, '2023-02-28 23:59')
timestampadd(week, -n, d)
array(timestampdiff(month, '2024-01-31', d), timestampdiff(month, '2024-01-29', d), timestampdiff(year, tz, '2023-02-28'))
array(timestampdiff(day, tz, '2024-02-28'), timestampdiff(minute, d, ts), timestampdiff(microsecond, s, tz))
timestampdiff(second, never, tz)
timestampdiff(day, tz)
$$);

-- Named zones.
SELECT * FROM evaluate($$
convert_tz(ts, 'UTC', 'Asia/Kathmandu')
convert_tz('2025-07-01 12:00:00', 'Europe/Paris', 'UTC-3')
convert_tz('2025-10-26 02:30:00', 'Europe/Paris', 'Z')
convert_tz('2025-03-30 02:30:00', 'Europe/Paris', 'Z')
convert_tz(ts, '+00:00', '+14:01')
convert_tz(ts, 'Nowhere', 'UTC')
convert_tz('2025-02-30 00:00:00', 'UTC', 'UTC')
datetime(s)
datetime(s, '-10:00')
datetime(tz, 'Asia/Tokyo')
datetime('2025-03-04')
$$);

-- Formats.
SELECT * FROM evaluate($$
date_format(tz, '%a %W %w, %D %d %e %j, %b %M %c %m, %Y %y')
date_format(tz, '%H %k %h %I %l %i %S %s %f %p, %r, %T')
date_format('2021-01-01', '%U %u %V %X %v %x')
date_format(d, 'día %d is 100%% %q')
date_format(tz, "EEE d MMM yyyy 'at' h:mm:ss.SSS a")
date_format(never, '%Y')
time_format(s, '%Y-%m-%d %T')
time_format(tm, '%W')
date_format(d, get_format(date, 'EUR')) + ' ' + get_format(datetime, 'internal')
get_format(time, s)
strftime(tz, '%c | %+ | %x %X | %F %T')
strftime(tz, '%A %B %C %y %G %g %V %U %w %j %e %k %I%p')
strftime(tz, '%f %N %2N %Q %6Q %s %z %::z %Ez %%Y %q')
strftime(-1.5, '%F %T.%3N')
strftime(1700000000123, '%F %T.%Q')
strftime('86400', '%F') + strftime(s, ' %T') + strftime(cast(n as string), ' %T')
strftime(5e10, '%F')
str_to_date('march 3rd, 2025 1:02 pm, they say', '%M %D, %Y %l:%i %p')
str_to_date('250304050607', '%y%m%d%H%i%s')
str_to_date('2024 366', '%Y %j')
str_to_date('04/03/2025', 'dd/MM/yyyy')
str_to_date('09:05:00', '%T') = timestamp(time('09:05:00'))
str_to_date('2025-03', '%Y-%m')
str_to_date('soon', '%Y-%m-%d')
str_to_date('2025-02-30', '%Y-%m-%d')
$$);
SELECT s, ppl.strptime(s, f, 'Europe/Paris') FROM (VALUES
	('04/Mar/2025:05:06:07 -0100', '%d/%b/%Y:%T %z'), ('2025-03-04 12:06:07.25 AM', '%F %I:%M:%S.%3N %p'),
	('2025-03-04 and more', '%F'), ('2025-02-30', '%F'), ('05:06:07', '%T')) AS v(s, f);

-- Relative times, from a Wednesday.
SELECT steps, ppl.relative_time(steps, '2025-05-14 10:20:30.5Z', 'UTC')
FROM unnest('{now,-15m,+h,@s,-1d@d,@w,@w3,@w4,@w7,-1MON@month,@q,+1q,@y-1s,+1d@mon-10h,03/04/2025:05:06:07,
	2025-03-04T05:06+01:00,86400.5}'::text[]) AS steps;
SELECT * FROM evaluate($$
array(earliest('-1m', now()), latest('-1d@d', now()), latest('now', now()), earliest('2024-02-29 21:00', s))
earliest(s, d)
earliest('-1d', never)
earliest('yesterday', tz)
latest('-1fortnight', tz)
latest('@2d', tz)
$$);

-- The clock is read at execution.
SELECT * FROM evaluate($$
array(microsecond(now()) = 0, now() = utc_timestamp(), curdate() = utc_date(), curtime() = utc_time())
array(unix_timestamp() = unix_timestamp(now()), sysdate(6) >= now(), microsecond(sysdate(3)) % 1000 = 0)
sysdate(7)
$$);
CREATE VIEW clock AS SELECT * FROM ppl('source=t | eval v = now() | fields v');
SELECT pg_sleep(1);
SELECT v = date_trunc('second', statement_timestamp()) AS follows FROM clock;
DROP VIEW clock;

-- The session's settings change no result.
SET TimeZone = 'Pacific/Kiritimati';
SET DateStyle = 'German';
SET IntervalStyle = 'sql_standard';
SELECT * FROM evaluate($$
cast(date_sub(tz, interval 1 day) as string) + ' ' + cast(date('2025-03-04') as string)
array(day(tz), hour(tz), datediff(tz, ts), unix_timestamp(d))
cast(interval -3 day as string)
$$);

SELECT * FROM ppl($$source=t | where tz > '2025-13-01'$$);

DROP FUNCTION evaluate;
DROP TABLE t;
DROP SCHEMA t_datetime;
