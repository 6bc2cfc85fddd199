-- Values as arguments: ppl('... $1 ...', value).
CREATE SCHEMA t_arguments;
SET search_path = t_arguments, public;
SET client_min_messages = warning;
SET DateStyle = ISO;
SET TimeZone = UTC;

CREATE TABLE w (id int PRIMARY KEY, url text, price numeric, ip inet, at timestamptz, wall timestamp, day date);
INSERT INTO w VALUES
    (1, 'a', 1.5, '10.0.0.1', '2025-02-01 00:00+00', '2025-02-01 00:00', '2025-02-01'),
    (2, 'it''s "$2"', 2.5, '10.0.0.2', '2025-02-01 05:00+00', '2025-02-01 05:00', '2025-02-02'),
    (3, 'a', NULL, '10.0.0.3', '2025-02-01 15:00+00', '2025-02-01 15:00', '2025-02-03');

-- A $n takes its type from each use, and a value stays a value.
SELECT * FROM ppl('source=w | where id > $1 and url = $2 | fields id', 1, 'a');
SELECT * FROM ppl('source=w | where url = $1 | fields id', 'it''s "$2"');
SELECT * FROM ppl('source=w | where id in ($2, $1) and ip != $3 | sort id | fields id', '1'::text, 3.0, '10.0.0.1');
SELECT *, pg_typeof(label) FROM ppl('source=w | where id = $1 | eval more = price + $1, label = $1 | fields more, label', 2);
SELECT * FROM ppl('source=w | eval step = id + $1 | stats count() as n by step | sort step | head 1', 10);
SELECT * FROM ppl('source=w | where id = $1 | fields id', NULL);
SELECT * FROM ppl('source=w | where id = $2 | fields id', 'unused', 1);

-- A constant is converted beforehand, and reaches the index.
SET enable_seqscan = off;
EXPLAIN (COSTS OFF) SELECT * FROM ppl('source=w | where id = $1', 2.0);
RESET enable_seqscan;

-- Parameters of the statement, typed or not; $n in the text is never one of them.
PREPARE swapped AS SELECT * FROM ppl('source=w | where id = $1 and url = $2 | fields id', $2, $1);
PREPARE twice AS SELECT * FROM ppl('source=w | where id = $1 or price < $1 | fields id', $1) ORDER BY 1;
PREPARE since AS SELECT * FROM ppl('source=w | where at >= $1 | stats count() as n', $1);
PREPARE typed(float8) AS SELECT * FROM ppl('source=w | where id = $1 | fields id', $1);
SELECT name, parameter_types FROM pg_prepared_statements ORDER BY 1;
EXECUTE swapped('a', 3);
EXECUTE twice(2);
EXECUTE typed(2);
EXECUTE typed(2.5);
PREPARE not_passed(int) AS SELECT * FROM ppl('source=w | where id = $1');

-- Variables, outer columns, subqueries and other calls
DO $$
DECLARE url text := 'a';
BEGIN
    FOR least_id IN 1..8 LOOP
        ASSERT (SELECT n FROM ppl('source=w | where url = $1 and id >= $2 | stats count() as n', url, least_id))
               = (SELECT count(*) FROM unnest('{1,3}'::int[]) id WHERE id >= least_id);
    END LOOP;
END $$;
SELECT w.id, p.* FROM w, ppl('source=w | where id < $1 | stats count() as before', w.id) p ORDER BY 1;
SELECT url, (SELECT * FROM ppl('source=w | where id = $1 | fields price', min(w.id))) FROM w GROUP BY url ORDER BY 2;
SELECT * FROM ppl('source=w | sort id | head 2 | where id = $1 | fields id', (SELECT min(id) FROM w));
WITH limits AS (SELECT 2 AS most)
SELECT * FROM ppl('source=w | sort - id | head 3 | where id = $1 | fields id', (SELECT * FROM ppl('source=limits')));
SELECT * FROM ppl('source=w | where url = $1 | stats count() as n', 'a' COLLATE "POSIX");
SELECT (SELECT * FROM ppl('source=w | where id = $1 | fields url', w.id)) FROM w GROUP BY url;

-- A volatile function would run for each row, so it is called apart.
SELECT * FROM ppl('source=w | where price > $1', random());
SELECT n FROM random() AS r, ppl('source=w | where price > $1 | stats count() as n', r);

-- Times do not depend on the session: without an offset they are in ppl.timezone.
SET TimeZone = 'Asia/Tokyo';
SET DateStyle = 'German, DMY';
CREATE FUNCTION matches(field text, value anyelement) RETURNS int[] LANGUAGE plpgsql AS $$
DECLARE ids int[];
BEGIN
    EXECUTE format('SELECT array_agg(id) FROM ppl(''source=w | where %s = $1'', $1)', field) INTO ids USING value;
    RETURN ids;
END $$;
CREATE VIEW times AS
SELECT field, matches(field, text '2025-02-01') AS text, matches(field, text '2025-02-01T09:00:00+09:00') AS offset,
       matches(field, date '2025-02-01') AS date, matches(field, timestamp '2025-02-01') AS timestamp,
       matches(field, timestamptz '2025-02-01 05:00+00') AS timestamptz
FROM unnest('{at,wall}'::text[]) field;
TABLE times;
EXECUTE since('2025-02-01 05:00');
SET ppl.timezone = 'America/New_York';
TABLE times;
EXECUTE since('2025-02-01 05:00');
SET ppl.timezone = session;
EXECUTE since('2025-02-02');
SET TimeZone = UTC;
EXECUTE since('2025-02-02');
RESET ppl.timezone;
SELECT matches('day', text '2025-02-03'), matches('day', timestamptz '2025-02-02 00:00+00');
SELECT * FROM ppl('source=w | head 1 | eval s = $1 | fields s', date '2025-02-01');
SET DateStyle = ISO;

-- A conversion never changes the value.
SELECT * FROM ppl('source=w | where id = $1', 1.5);
SELECT * FROM ppl('source=w | where id = $1', 5000000000);
SELECT * FROM ppl('source=w | where id = $1', 'one');
SELECT * FROM ppl('source=w | where day = $1', '2025-02-01 12:00');
SELECT * FROM ppl('source=w | where at > $1', '01/02/2025');
SELECT * FROM ppl('source=w | where at > $1', 'yesterday');
SELECT * FROM ppl('source=w | where at > $1', 5);
SELECT * FROM ppl('source=w | where id = $1', true);
SELECT * FROM ppl('source=w | where id = $1 or id = $2', 1);

-- The conversions called directly
SELECT ppl.value_as_text(1, 'Nowhere/Land');
SELECT ppl.whole_number('NaN'::float8);
SELECT ppl.whole_number('Infinity'::float8);
SELECT ppl.whole_day('infinity'), ppl.value_as_text(NULL::int, 'UTC'), ppl.value_as_json(1, NULL);

DROP SCHEMA t_arguments CASCADE;
