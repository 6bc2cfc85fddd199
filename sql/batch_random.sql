-- Random queries over random tables give the same rows with ppl.enable_batch on and off.
CREATE SCHEMA t_batch_random;
SET search_path = t_batch_random, public;
SELECT setseed(0.42);

CREATE FUNCTION pick(VARIADIC choices text[]) RETURNS text LANGUAGE sql
    RETURN choices[1 + floor(random() * cardinality(choices))];
CREATE FUNCTION upto(n int) RETURNS int LANGUAGE sql RETURN floor(random() * n);
CREATE FUNCTION often(value anyelement) RETURNS anyelement LANGUAGE sql
    AS 'SELECT CASE WHEN random() < 0.9 THEN value END';

-- Floats are multiples of 1/8, so their sums do not depend on the order of the rows.
CREATE TYPE level AS ENUM ('debug', 'info', 'warn');
CREATE TABLE plain (
    id int NOT NULL, flag boolean, gone text, small int2, word text, big int8, ts timestamptz, code int, ip inet,
    ratio float8, odd float8, path varchar(80), price numeric, day date, doc jsonb, token uuid, level level, blob text);
INSERT INTO plain
SELECT id, often(random() < 0.3), repeat('x', upto(5)), often(upto(7) - 3),
       often(pick('', 'a', 'GET', 'POST', 'seven77', 'eight888', 'née', 'a%b')),
       often((upto(2000) - 1000) * 4294967311),
       often(timestamptz '1969-12-30 00:00+00' + upto(400000) * interval '1 second'),
       often(pick('200', '200', '404', '500', '-1')::int),
       often(pick('10.0.0.' || upto(5), '10.0.0.1/8', '::1', '2001:db8::' || upto(3))::inet),
       often((upto(800) - 400) / 8.0),
       often(pick('0', '-0', 'NaN', '-NaN', 'Infinity', '-Infinity', '1.5')::float8),
       often('/api/' || repeat('v', upto(4) * 9) || upto(150)),
       often(pick('1', '1.0', '1.00', '2.5', '-7', '1e20')::numeric),
       often(date '2000-01-01' + upto(9) - 4),
       often(jsonb_build_object('zone', pick('eu', 'us', NULL), 'n', upto(4))),
       often(md5(upto(6)::text)::uuid), often(pick('debug', 'info', 'warn')::level),
       CASE upto(100) WHEN 0 THEN repeat('packed' || upto(2), 900)
                      WHEN 1 THEN (SELECT string_agg(md5((n * (1 + id % 2))::text), '') FROM generate_series(1, 120) n)
                      ELSE often('b' || upto(3)) END
FROM generate_series(1, 3000) id;
ALTER TABLE plain DROP gone, ADD late int DEFAULT 7, ADD later text DEFAULT 'old', ADD latest int;
UPDATE plain SET late = often(upto(3)), later = often('new'::text), latest = 1 WHERE id % 3 = 0;
DELETE FROM plain WHERE id % 17 = 0;
CREATE INDEX ON plain (ts);
CREATE INDEX ON plain (path, id);

-- One partition has its columns in another order, and one has an index.
CREATE TABLE parts (LIKE plain) PARTITION BY RANGE (id);
CREATE TABLE part1 PARTITION OF parts FOR VALUES FROM (0) TO (1000);
DO $$ BEGIN
    EXECUTE (SELECT format('CREATE TABLE part2 (%s, PRIMARY KEY (id))',
                           string_agg(format('%I %s', attname, format_type(atttypid, atttypmod)), ', ' ORDER BY attname))
             FROM pg_attribute WHERE attrelid = 'parts'::regclass AND attnum > 0);
END $$;
ALTER TABLE parts ATTACH PARTITION part2 FOR VALUES FROM (1000) TO (2000);
CREATE TABLE part3 PARTITION OF parts DEFAULT;
INSERT INTO parts SELECT * FROM plain;
CREATE INDEX ON part1 (code);
CREATE INDEX ON part3 USING brin (id) WITH (pages_per_range = 2);
CREATE INDEX ON parts (ts);

CREATE TABLE codes (code int8, meaning text, weight int);
INSERT INTO codes VALUES (200, 'fine', 1), (404, 'lost', NULL), (NULL, 'null', 3), (999, 'unused', 4);
CREATE TABLE words (word text, meaning text, weight int);
INSERT INTO words VALUES ('GET', 'read', 1), ('GET', 'again', 2), ('eight888', 'long', 3), ('', NULL, 4);
VACUUM part1;
ANALYZE plain, parts, codes, words;

CREATE FUNCTION condition(depth int) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    op text := pick('=', '!=', '<', '<=', '>', '>=');
BEGIN
    IF depth > 0 AND random() < 0.5 THEN
        RETURN format(pick('(%s and %s)', '(%s or %s)', '(not (%s) or %s)'), condition(depth - 1), condition(depth - 1));
    END IF;
    RETURN pick(
        format('%s %s %s', pick('small', 'code', 'big', 'late', 'ratio', 'odd', 'price'), op, pick('0', '1', '404', '1.5')),
        format('%s %s %s', pick('small', 'ratio'), op, pick('late', 'odd')),
        format('%s %s "%s"', pick('word', 'later', 'blob'), op, pick('', 'GET', 'eight888', 'old', 'b1')),
        format('ts %s "1970-01-0%s 03:00:00"', op, 1 + upto(3)),
        format('id %s %s', op, upto(3000)),
        format('%s(%s)', pick('isnull', 'isnotnull'), pick('word', 'latest', 'ts', 'doc.zone')),
        pick('code in (200, 500)', 'small not in (-1, 2, 3)', 'word in ("a", "née", "eight888")', 'big in (0, 4294967311)',
             'word not in ("GET", "")', 'odd in (0, 1.5)', 'flag', 'doc.n > 1', 'cidrmatch(ip, "10.0.0.0/30")',
             'code in [source=codes | fields code]', 'id % 7 = 0', '100 / small > 40'),
        format('like(%s, "%s"%s)', pick('path', 'word', 'blob'),
               pick('/api/v%', '%1', '%V%1%', '%', 'a%', '%é%', '_E%', 'get', 'packed1%1', 'E%88%8'),
               pick('', ', true', ', false')));
END $$;

CREATE FUNCTION key() RETURNS text LANGUAGE sql RETURN pick(
    'flag', 'small', 'word', 'big', 'code', 'ip', 'ratio', 'odd', 'path', 'price', 'day', 'doc.zone', 'token', 'level',
    'blob', 'late', 'later', 'latest', 'id', 'ts', 'length(path)', 'upper(word)', 'code / 100', 'coalesce(word, later)',
    'if(flag, small, code)', 'case(small > 1, "high", small < -1, word else path)', 'hour(ts)');

CREATE FUNCTION aggregate() RETURNS text LANGUAGE sql RETURN pick(
    'count()', format('count(%s)', pick('word', 'latest', 'blob')), format('count(eval(%s))', condition(0)),
    format('%s(%s)', pick('sum', 'avg'), pick('small', 'code', 'big', 'ratio', 'odd', 'price', 'late', 'small * 2')),
    format('%s(%s)', pick('min', 'max'), pick('small', 'code', 'big', 'ratio', 'odd', 'ts', 'day')),
    format('%s(%s)', pick('min', 'max'), pick('word', 'path', 'blob', 'price', 'ip', 'token')));

CREATE FUNCTION pipeline() RETURNS text LANGUAGE sql RETURN
    format('source=%s', pick('plain', 'parts'))
    || pick('', ' | where ' || condition(2), format(' | where ts > "1970-01-01 0%s:00:00" and %s', upto(9), condition(1)))
    || format(' | eval x = %s, y = %s', key(), key())
    || pick(
        format(' | stats %s as a, %s as b%s', aggregate(), aggregate(), pick('', ' by x', ' by x, y', ' by x, y, code')),
        format(' | stats %s as a by x, y%s', aggregate(),
               pick(' | head 9', ' | head 40 from 3', ' | sort - x, y | head 5', ' | where isnull(a)', ' | stats count() by y')),
        format(' | stats %s as a by %s%s', aggregate(),
               pick('span(ts, 5m)', 'span(ts, 1d)', 'span(ts, 1M)', 'span(ratio, 2.5)', 'span(id, 100)'), pick('', ', x')),
        format(' | stats %s as a, %s as b by x, code | xyseries x code in ("404", "200", "7") a, b%s', aggregate(), aggregate(),
               pick('', ' | head 6')),
        format(' | xyseries x word in ("GET", "", "eight888", "née") %s%s', pick('ratio', 'ts, blob', 'token'), pick('', ' | head 6')),
        format(' | lookup %s | stats %s as a, sum(weight) as b by %s', pick('codes code', 'words word'), aggregate(),
               pick('meaning', 'meaning, x')),
        format(' | %s 2 x by y', pick('top', 'rare')),
        format(' | sort %s %s, id | head %s | fields id, x', pick('+', '-'), pick('ts', 'ts', 'odd', 'word', 'blob', 'y'),
               pick('5', '400', '2700')),
        ' | where code = 500 and small > 1 | fields x, y, blob');

CREATE FUNCTION holistic() RETURNS text LANGUAGE sql RETURN pick(
    'dc(y)', 'dc(y)', format('dc(%s)', pick('id', 'big', 'ts', 'odd', 'blob', 'path', 'price')),
    format('percentile(%s, %s)', pick('ratio', 'ratio', 'odd', 'small', 'big', 'id', 'price', 'doc.n'), pick('0', '25', '50', '99.9', '100')));

-- Every sort ends in id, since PostgreSQL orders ties as it likes.  "place" makes the order part of the answer.
CREATE FUNCTION reduction() RETURNS text LANGUAGE sql RETURN
    format('source=%s', pick('plain', 'parts'))
    || pick('', ' | where ' || condition(1))
    || format(' | eval x = %s, y = %s', key(), key())
    || pick(
        format(' | stats %s as a, %s as b, %s as c%s', holistic(), holistic(), aggregate(),
               pick('', ' by x', ' by flag', ' by x, code', ' by x | head 4')),
        format(' | stats p10(ratio) as a, p90(ratio) as b, %s as c%s', holistic(), pick('', ' by x')),
        format(' | where isnotnull(small) | chart %s over small by code', holistic()),
        format(' | sort %s %s, id | dedup %s %s%s', pick('+', '-'), pick('ts', 'odd', 'word', 'blob', 'price', 'y'),
               pick('1', '1', '2', '40'), pick('x', 'x, y', 'x, code', 'x keepempty=true', 'x consecutive=true'),
               pick(' | fields id, x, y, blob', ' | head 7 | fields id', ' | streamstats count() as place | fields id, place',
                    ' | stats count() as n, sum(id) as ids by code')),
        format(' | %s %s x by y', pick('top', 'rare'), pick('1', '3')),
        format(' | eventstats %s as a, %s as b%s%s', aggregate(), aggregate(), pick('', ' by x', ' by x', ' by x, y', ' by id'),
               pick(' | stats count() as n, count(a) as m, sum(id) as ids by b', ' | where isnotnull(a) | stats sum(id) as ids by b, y',
                    ' | sort id | fields id, a, b, blob')),
        format(' | eventstats count() as n by x | where n %s 20 | stats sum(id) as ids by n', pick('<', '>', '=')),
        format(' | where id %% 100 = 1 and small in [source=parts | where code = 500 | %s | fields small] | fields id', 'dedup small'));

-- As jsonb, in which 1.0 is 1.00 and -0 is 0: either may stand for its group.
CREATE FUNCTION answer(query text, batch boolean) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    result jsonb;
BEGIN
    PERFORM set_config('ppl.enable_batch', batch::text, true);
    EXECUTE format('SELECT jsonb_agg(j ORDER BY j) FROM (SELECT to_jsonb(q) AS j FROM ppl(%L) q) rows', query) INTO result;
    RETURN result;
END $$;

-- Returns the queries whose answers differ, and complains if few plans have the feature under test.
CREATE FUNCTION differences(queries int, feature text, reducing boolean = false) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    query text;
    plan text;
    featured int := 0;
BEGIN
    FOR i IN 1 .. queries LOOP
        query := CASE WHEN reducing THEN reduction() ELSE pipeline() END;
        IF answer(query, false) IS DISTINCT FROM answer(query, true) THEN
            RETURN NEXT query;
        END IF;
        EXECUTE format('EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) SELECT * FROM ppl(%L)', query) INTO plan;
        featured := featured + (plan ~ feature)::int;
    END LOOP;
    IF featured < queries / 20 THEN
        RETURN NEXT format('only %s plans match %s', featured, feature);
    END IF;
END $$;

SELECT differences(300, 'BatchScan');

SET work_mem = '64kB';
SET hash_mem_multiplier = 1;
SET enable_sort = off;
SELECT differences(150, 'Disk Usage": [1-9]');
RESET enable_sort;

SET enable_seqscan = off;
SELECT differences(100, 'BatchScan.*Bitmap Heap Scan');
SET enable_bitmapscan = off;
SELECT differences(100, 'BatchScan.*"Index Scan');
RESET enable_bitmapscan;
RESET enable_seqscan;

SET enable_hashagg = off;
SELECT differences(60, 'Pivot Cells');
RESET enable_hashagg;

SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SET min_parallel_index_scan_size = 0;
SET max_parallel_workers_per_gather = 2;
SELECT differences(50, '"Final"');
RESET work_mem;
SET enable_seqscan = off;
SELECT differences(80, '"Final".*Index');

RESET enable_seqscan;
SELECT differences(80, 'Gather.*"Totaled"', true);
SET work_mem = '64kB';
SELECT differences(80, '"Ranked".*"Final"', true);
SET max_parallel_workers_per_gather = 0;
SELECT differences(120, 'Disk Usage": [1-9]', true);
RESET work_mem;
SELECT differences(120, '"Ranked"', true);

SET client_min_messages = warning;
DROP SCHEMA t_batch_random CASCADE;
