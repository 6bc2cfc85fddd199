-- Every function of the extension gives a value or a clean error, whatever an ordinary role passes to it.
-- PPL_CALLS in the environment sets the number of calls of each.
\set calls 60
\getenv calls PPL_CALLS
SET client_min_messages = error;
SET statement_timeout = '30min';
CREATE ROLE regress_ppl_caller;
CREATE SCHEMA t_direct_calls AUTHORIZATION regress_ppl_caller;
SET ROLE regress_ppl_caller;
SET search_path = t_direct_calls, public;

-- The first value of each type is an ordinary one.  Long values are stored compressed, or out of line.
CREATE TABLE samples (type regtype, vals text[]);
CREATE TYPE pair AS (n int, s text);
CREATE VIEW noise AS SELECT string_agg(md5(i::text), ' ') AS noise FROM generate_series(1, 300) i;
INSERT INTO samples SELECT type::regtype, vals || NULL::text FROM noise, LATERAL (VALUES
    ('boolean', '{t,f}'::text[]),
    ('int', '{2,0,1,-1,10,36,256,100000,2147483647,-2147483648}'),
    ('bigint', '{2,0,1,-1,3,2147483648,9223372036854775807,-9223372036854775808}'),
    ('real', '{1.5,0,-0,1e-45,3.4e38,NaN,Infinity,-Infinity}'),
    ('float8', '{0.5,0,-0,1,-1,50,100,20240229,5e-324,1e19,-1e19,1.7e308,-1.7e308,NaN,Infinity,-Infinity}'),
    ('numeric', '{1.5,0,-1,1e-4000,1e4000,-1e19,NaN,Infinity,-Infinity}'),
    ('date', '{2024-02-29,0001-01-01,4714-11-24 BC,5874897-12-31,infinity,-infinity}'),
    ('timestamp', '{2024-02-29 12:30:45.5,0001-01-01,4714-11-24 BC,294276-12-31 23:59:59.999999,infinity,-infinity}'),
    ('timestamptz', '{2024-03-10 07:00Z,0001-01-01 0:00Z,4714-11-24 0:00Z BC,294276-12-31 23:59:59Z,infinity,-infinity}'),
    ('interval', '{1 hour,0,1 us,-1 day,1 month,1 month -30 days,178000000 years,-178000000 years,2147483647 days,
                   2562047788 hours,-2562047788 hours}'),
    ('inet', '{10.0.0.1,0.0.0.0/0,::,::ffff:10.0.0.1,::ffff:0:0/95,ffff::/1}'),
    ('pair', ARRAY['(1,a)', '(,)', format('(1,%s)', noise)]),
    ('text', ARRAY['a 12 b', '', ' ', '-', '.', '%', '\', '$', '$9', '(', '(a*)*\1', '<*>', '<*> <token1>', '*', '{', '{}',
        '[]', '"', '{"a":[1,{"b":null}]}', 'a{}.b', 'a{99999999999}', '1e999', '-9223372036854775808', '99:99:99',
        '2024-02-29 12:30:45+14:00', '0000-00-00', '+999999999999y@w9', '%Y%j%U%f%s%99N%', '-23:59', U&'\0130\FB03\+01F600',
        repeat('9', 3000), repeat('[', 3000), repeat('a.', 3000), noise]),
    ('varchar', ARRAY['makeresults', '', '|', noise]),
    ('jsonb', ARRAY['{"a":[1,{"b":"x"}]}', 'null', 'true', '1', '1e4000', '"a"', '""', '"2024-02-29"', '[]', '{}', '[[]]',
        '[null,1,"a",[2],{}]', '{"":{"":1},"a.b":2}', '["and"]', '{"and":[]}', repeat('[', 500) || repeat(']', 500),
        to_json(repeat('a ', 3000))::text, json_build_object('a', noise)::text]),
    ('text[]', ARRAY['{a,b}', '{}', '{NULL}', '{a,NULL,""}', '{{a,b},{c,NULL}}', '[-2147483648:-2147483647]={a,b}',
        '[2147483645:2147483646]={a,b}', string_to_array(noise, ' ')::text, array_fill('a'::text, '{3000}')::text]),
    ('float8[]', ARRAY['{1,2,3}', '{}', '{1}', '{NULL,1,2}', '{NaN,Infinity,-Infinity}', '{1e308,-1e308,1e308}',
        '{{1,2},{3,4}}', '{{1},{2},{3}}', '[5:7]={1,2,3}', array_fill(1, '{400}')::text]),
    ('regclass[]', '{"{pg_class}","{}","{NULL}","{0}","{4294967295}","{{pg_class},{pg_authid}}"}'),
    ('json', '{1,"{}"}'),
    ('json[]', '{"{1,2}","{}","{NULL}"}')) AS v(type, vals);
INSERT INTO samples SELECT 'ppl.variant', vals FROM samples WHERE type = 'jsonb'::regtype;

-- Text that a parameter of this name accepts, so that the other arguments are reached.
CREATE TABLE accepted (name text, vals text[]);
INSERT INTO accepted VALUES
    ('zone$', '{UTC,America/New_York,+05:30}'), ('^(unit|part)$', '{year,month,week,day,second,microsecond}'),
    ('^format$', '{%Y-%m-%d %H:%i:%s,%a %b %j %U %x %v %p %Z %s,hex,binary,commas,duration}'), ('^op$', '{=,<,>=}'),
    ('^pattern$', '{(a)|(\\d+),a%,a*,<*> 12 <*>}'), ('^path$', '{a,a.b,"a{0}"}'), ('^steps$', '{-1d@w1,+1mon@q}'),
    ('^query$', '{makeresults,makeresults | eval a = $1}'), ('^choice$', '{own,nearest,numbered}'), ('^mode$', '{simple,extended}'),
    ('^dialect$', '{postgresql,spark,mysql}'), ('^value$', '{2024-02-29 12:30:45,12:30,1.5k,10.0.0.1}');

CREATE FUNCTION any_of(vals text[]) RETURNS text RETURN vals[1 + floor(random() * cardinality(vals))];

-- An argument, which is a hard one about half of the time.
CREATE FUNCTION argument(wanted regtype, parameter text) RETURNS text BEGIN ATOMIC
    SELECT CASE WHEN random() < 0.55 THEN any_of(s.vals) WHEN a.vals IS NULL THEN s.vals[1] ELSE any_of(a.vals) END
    FROM samples s LEFT JOIN accepted a ON wanted = 'text'::regtype AND parameter ~ a.name WHERE s.type = wanted;
END;

-- A row for each function that SQL can call, and for each way of filling its polymorphic parameters.
CREATE TABLE signatures AS
SELECT DISTINCT p.oid::regprocedure AS function, format('%s.%I', pronamespace::regnamespace, proname) AS name,
       prokind, proretset, provolatile, proargnames, aggnumdirectargs,
       ARRAY(SELECT CASE WHEN t = ANY ('{anyarray,anycompatiblearray}'::regtype[]) THEN list
                         WHEN t = ANY ('{anyelement,anycompatible,"\"any\""}'::regtype[]) THEN element ELSE t END
             FROM unnest(proargtypes::regtype[] || CASE WHEN provariadic <> 0 THEN more END) t) AS types
FROM pg_proc p JOIN pg_depend d ON (classid, objid, deptype) = ('pg_proc'::regclass, p.oid, 'e')
    JOIN pg_extension e ON e.oid = refobjid AND extname = 'ppl' LEFT JOIN pg_aggregate ON aggfnoid = p.oid,
    (VALUES ('text'::regtype, 'text[]'::regtype, '{jsonb}'::regtype[]), ('float8', 'float8[]', '{}'),
            ('json', 'json[]', '{text[],text,pair}'), ('pair', 'text[]', '{timestamptz}')) AS v(element, list, more)
WHERE NOT proargtypes::regtype[] && '{internal,cstring,ppl.query}';

-- A parameter of a new type needs samples.
SELECT DISTINCT t AS unsampled FROM signatures, unnest(types) t WHERE t NOT IN (SELECT type FROM samples);

CREATE TABLE outcomes (function regprocedure, arguments text, state text, message text);

CREATE PROCEDURE try(s signatures, calls int) LANGUAGE plpgsql AS $$
DECLARE
    columns text[] := ARRAY(SELECT 'a' || i FROM generate_subscripts(s.types, 1) i);
    direct int := coalesce(s.aggnumdirectargs, 0);
    call text := format('%s(%s)', s.name, array_to_string(columns, ', '));
    answer text;
    answers text[] := '{}';
    passed int[] := '{}';
    together text[];
BEGIN
    EXECUTE format('CREATE TABLE arguments AS SELECT n %s FROM generate_series(1, %s) n',
        (SELECT string_agg(format(', argument(%L, %L)::%s AS a%s', t, s.proargnames[i], t, i), '')
         FROM unnest(s.types) WITH ORDINALITY AS u(t, i)), calls);
    IF direct > 0 THEN
        call := format('%s(%s) WITHIN GROUP (ORDER BY %s)', s.name, array_to_string(columns[:direct], ', '),
                       array_to_string(columns[direct + 1:], ', '));
    END IF;
    FOR i IN 1..calls LOOP
        BEGIN
            -- A window or a group has several rows: one row over and over, or different ones.
            EXECUTE format('SELECT array_agg(r::text)::text FROM (SELECT %s %s AS r FROM arguments %s %s) calls', call,
                CASE WHEN s.prokind = 'w' OR s.prokind = 'a' AND direct = 0 AND i % 3 = 0 THEN 'OVER ()' END,
                CASE WHEN s.prokind = 'f' THEN 'WHERE n = $1'
                     WHEN i % 2 = 0 THEN ', generate_series(1, 5) WHERE n = $1'
                     ELSE 'WHERE n = $1 OR n = ANY ($2[cardinality($2) - 3:])' END,
                CASE WHEN direct > 0 THEN 'GROUP BY ' || array_to_string(columns[:direct], ', ') END)
                INTO answer USING i, passed;
            passed := passed || i;
            answers := answers || answer;
        EXCEPTION WHEN OTHERS THEN
            IF SQLSTATE ~ '^(XX|53|42601|42883|42809)' AND SQLERRM !~ 'have no order|^could not identify'
               AND NOT coalesce('query' = ANY (s.proargnames) AND SQLSTATE ~ '^42', false) THEN
                EXECUTE format('SELECT ROW(%s)::text FROM arguments WHERE n = $1',
                    (SELECT string_agg(format('left(%s::text, 40)', c), ', ') FROM unnest(columns) c)) INTO answer USING i;
                INSERT INTO outcomes VALUES (s.function, answer, SQLSTATE, SQLERRM);
            END IF;
        END;
    END LOOP;
    IF passed <> '{}' THEN
        INSERT INTO outcomes VALUES (s.function, NULL, '00000');
    END IF;

    -- What a function remembers from one row must not change its answer for the next.
    IF s.prokind = 'f' AND s.provolatile <> 'v' AND NOT s.proretset THEN
        EXECUTE format('SELECT ARRAY(SELECT ARRAY[%s::text]::text FROM arguments WHERE n = ANY ($1))', call)
            INTO together USING passed;
        IF together <> answers THEN
            INSERT INTO outcomes VALUES (s.function, NULL, 'other', 'answers depend on earlier rows');
        END IF;
    END IF;
    DROP TABLE arguments;
END $$;

SELECT set_config('t_direct_calls.calls', :'calls', false), setseed(0.5) \gset
DO $$
DECLARE
    s signatures;
BEGIN
    FOR s IN SELECT * FROM signatures ORDER BY function::text COLLATE "C", types::text COLLATE "C" LOOP
        CALL try(s, current_setting('t_direct_calls.calls')::int);
        COMMIT;
    END LOOP;
END $$;

SELECT DISTINCT ON (function, message) * FROM outcomes WHERE state <> '00000';

-- Nearly every function also gave a value, so the calls were real ones.
SELECT count(DISTINCT function) > 200 AS many FROM outcomes WHERE state = '00000';
SELECT function::text COLLATE "C" AS never_answered FROM signatures EXCEPT SELECT function::text FROM outcomes ORDER BY 1;

-- The functions that take "internal" are reached through an index, which must find what a scan finds.
CREATE TABLE indexed AS SELECT s, j::jsonb
FROM samples t, unnest(t.vals) s, samples u, unnest(u.vals) j
WHERE t.type = 'text'::regtype AND u.type = 'jsonb'::regtype AND random() < 0.2;
CREATE INDEX ON indexed USING gin (s ppl.word_ops);
CREATE INDEX ON indexed USING gin (j ppl.value_ops);
CREATE INDEX ON indexed (left(s, 100) COLLATE "C");
CREATE FUNCTION word_query() RETURNS jsonb RETURN (
    SELECT jsonb_object_agg(key, any_of(vals::text[])) FROM (VALUES
        ('query', '{a,a 12,12 b a,"",*,a*?\\,(,"[a","\"",a a a a,İ}'),
        ('type', '{words,bool_prefix,phrase,phrase_prefix,fuzzy,wildcard,regexp,range,""}'), ('whole', '{true,NULL}'),
        ('fuzziness', '{1,2,99,AUTO,"AUTO:0,0"}'), ('prefix_length', '{1,5,2147483647}'), ('slop', '{1,2147483647}'),
        ('minimum_should_match', '{2,-1,0,50%,-900%,1<-1,2147483647}'), ('zero_terms_query', '{all}'),
        ('analyzer', '{keyword,whitespace,english}'), ('gt', '{"",a}'), ('lte', '{"",b}')) AS options(key, vals)
    WHERE key IN ('query', 'type') OR random() < 0.25);
CREATE FUNCTION matches(condition text, by_index boolean) RETURNS text LANGUAGE plpgsql SET jit = off AS $$
DECLARE
    found text;
BEGIN
    PERFORM set_config('enable_seqscan', (NOT by_index)::text, true), set_config('enable_bitmapscan', by_index::text, true),
            set_config('enable_indexscan', 'off', true);
    EXECUTE 'SELECT count(*) FROM indexed WHERE ' || condition INTO found;
    RETURN found;
EXCEPTION WHEN data_exception OR feature_not_supported OR program_limit_exceeded THEN
    RETURN 'refused';
END $$;
CREATE TABLE conditions AS
SELECT unnest(ARRAY[format('s OPERATOR(ppl.@@) %L', word_query()), format('j OPERATOR(ppl.==) %L', argument('jsonb', '')),
                    format('ppl.ilike(left(s, 100) COLLATE "C", %L)', argument('text', 'pattern'))]) AS condition
FROM generate_series(1, :calls);
SELECT count(*) FILTER (WHERE scanned NOT IN ('0', 'refused')) > :calls / 2 AS many_match,
       array_agg(left(condition, 200)) FILTER (WHERE matches(condition, true) <> scanned AND scanned <> 'refused') AS differ
FROM conditions, matches(condition, false) AS scanned;

-- Out of context, or with the wrong columns
\set VERBOSITY sqlstate
SELECT ppl.query_in('makeresults');
SELECT * FROM ppl.query_in('makeresults');
SELECT * FROM ppl(ppl.query_in('makeresults'));
SELECT * FROM ppl(NULL::ppl.query);
SELECT * FROM unnest('{makeresults,makeresults}'::ppl.query[]) q, ppl(q);
SELECT * FROM ppl('makeresults'), json_populate_record(NULL::ppl.result, '{}');
SELECT ppl('makeresults'::text);
SELECT * FROM ppl('makeresults'::text) AS t(a int, b int);
SELECT * FROM ppl('makeresults'::text) AS t(a pair);
SELECT * FROM ppl('makeresults'::text) AS t(a record);
SELECT * FROM ppl.json('makeresults | eval a = $1', VARIADIC 1);
SELECT ppl.json_array(VARIADIC NULL::text[]), ppl.json_object(VARIADIC '{{a,1},{b,NULL}}'::text[]);
-- PostgreSQL refuses an argument of type internal, with a code that depends on its minor version.
DO $$ BEGIN PERFORM ppl.first_add(NULL, 1); ASSERT false; EXCEPTION WHEN undefined_function OR feature_not_supported THEN END $$;
DO $$ BEGIN PERFORM ppl.mark_support(NULL); ASSERT false; EXCEPTION WHEN undefined_function OR feature_not_supported THEN END $$;
SELECT ppl.moving_sum(1, 1, 1, true);
CREATE AGGREGATE borrowed(int) (SFUNC = ppl.last_add, STYPE = internal);

RESET ROLE;
DROP SCHEMA t_direct_calls CASCADE;
DROP ROLE regress_ppl_caller;
