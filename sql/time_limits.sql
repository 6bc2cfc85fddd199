-- Called directly with extreme arguments, the time functions answer or raise a data error.
CREATE SCHEMA t_time_limits;
SET search_path = t_time_limits, public;
CREATE TABLE extremes (type regtype, value text);
INSERT INTO extremes
SELECT type, unnest(choices) FROM (VALUES
	('timestamp'::regtype, '{infinity,-infinity,4714-11-24 00:00 BC,294276-12-31 23:59:59.999999,2025-03-30 02:30}'::text[]),
	('timestamptz', '{infinity,-infinity,4714-11-24 00:00Z BC,294276-12-31 23:59:59.999999Z}'),
	('date', '{infinity,-infinity,5874897-12-31,4714-11-24 BC}'),
	('interval', '{0,-1 us,1 mon 1 day,2147483647 mon,-2147483647 day,2000000000 hour}'),
	('float8', '{NaN,Infinity,-1e308,0,5e-324,1e308}'),
	('int', '{-2147483648,0,3,2147483647}'),
	('boolean', '{true}'),
	('text', ARRAY['', 'Europe/Berlin', 'AAA-167', 'year', 'week', '0000-01-01 00:00+14', '+999999999y@w3', '-999999999w',
		'%j%v%X%V%G%U%s%Z%:::z%9N%y%D%'])) AS t(type, choices);

CREATE FUNCTION try_all(name name, types oidvector, OUT answers int, OUT surprises text[]) LANGUAGE plpgsql AS $$
DECLARE
	lists text[] := '{NULL}';
	list text;
	wanted oid;
BEGIN
	FOREACH wanted IN ARRAY types::oid[] LOOP
		lists := ARRAY(SELECT concat_ws(', ', so_far, format('%L::%s', value, type))
			FROM unnest(lists) AS so_far, extremes WHERE type = wanted);
	END LOOP;
	answers := 0;
	FOREACH list IN ARRAY lists LOOP
		BEGIN
			EXECUTE format('SELECT ppl.%I(%s)::text', name, list);
			answers := answers + 1;
		EXCEPTION
			WHEN data_exception THEN NULL;
			WHEN OTHERS THEN surprises := surprises || format('%s: %s', list, SQLERRM);
		END;
	END LOOP;
END $$;

SELECT count(*) > 25 AS found, bool_and(answers > 0) AS all_answer, array_agg(surprises::text) FILTER (WHERE surprises IS NOT NULL)
FROM pg_proc, try_all(proname, proargtypes)
WHERE pronamespace = 'ppl'::regnamespace AND pronargs > 0 AND proname ~
	'^(bin_.*|convert_tz|date_add|date_format|datetime|instant|make(date|time)|relative_time|span|str_to_date|str[fp]time|time_.*|timestampdiff|to_(date|instant|time|wall_clock)|unix_timestamp|unpack_time|wall_clock|week|yearweek)$'
	AND NOT proargtypes::oid[] && '{numeric,bigint}'::regtype[]::oid[];

DROP FUNCTION try_all;
DROP TABLE extremes;
DROP SCHEMA t_time_limits;
