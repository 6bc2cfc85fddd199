-- Where ppl() must work, and where it must be refused.
CREATE SCHEMA t_positions;
SET search_path = t_positions, public;

-- The statement returns these rows, in any order.
CREATE PROCEDURE gives(expected text, statement text) LANGUAGE plpgsql AS $$
DECLARE r record; seen text[] := '{}'; actual text;
BEGIN
    FOR r IN EXECUTE statement LOOP seen := seen || r::text; END LOOP;
    actual := array_to_string(ARRAY(SELECT unnest(seen) ORDER BY 1), ' ');
    ASSERT actual = expected, format('%s gave %s', statement, actual);
END $$;

-- The statement fails with this SQLSTATE, and leaves nothing behind that upsets DDL.
CREATE PROCEDURE fails(expected text, statement text) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE statement;
    ASSERT false, format('%s succeeded', statement);
EXCEPTION WHEN OTHERS THEN
    ASSERT SQLSTATE SIMILAR TO expected, format('%s failed with %s: %s', statement, SQLSTATE, SQLERRM);
    CREATE TEMP TABLE scratch (); DROP TABLE scratch;
END $$;

CREATE TABLE w (id int PRIMARY KEY, url text);
INSERT INTO w VALUES (1, 'a'), (2, 'b'), (3, 'a');
CREATE TABLE t (id int PRIMARY KEY, url text);
CREATE TABLE one AS SELECT 1 AS n;
CREATE TABLE two AS SELECT 2 AS n;

-- As a connection's first statement
\connect
SELECT * FROM ppl('source=t_positions.w | stats count() as hits by url | sort url');
SET search_path = t_positions, public;
SET client_min_messages = warning;

-- The call leaves no trace in the plan, so an outer condition reaches the index.
SET enable_seqscan = off;
EXPLAIN (COSTS OFF) SELECT * FROM ppl('source=w | eval next = id + 1') WHERE id = 5;
RESET enable_seqscan;

-- Queries.  A call followed only by * is settled late, one followed by a column name early.
CALL gives('(b)', $$ SELECT u FROM ppl('source=w') p(i, u) WHERE i = 2 $$);
CALL gives('(1,a,1)', $$ SELECT * FROM ppl('source=w') a JOIN ppl('source=one | eval id = n') b USING (id) $$);
CALL gives('(1) (2)', $$ SELECT * FROM ppl('source=one') UNION SELECT * FROM ppl('source=two') $$);
CALL gives('(1,1)', $$ SELECT * FROM (VALUES (1)) v(n), LATERAL (SELECT id FROM ppl('source=w') WHERE id = n) l $$);
CALL gives('(t,2)', $$ SELECT EXISTS (SELECT * FROM ppl('source=w')), (SELECT * FROM ppl('source=two')) $$);
CALL gives('(f) (t) (t)', $$ SELECT (SELECT * FROM ppl('source=two')) IN (id, id + 1) FROM w $$);
CALL gives('(f) (t) (t)', $$ SELECT (SELECT * FROM ppl('source=two')) BETWEEN id AND 5 FROM w $$);
CALL gives('(2,3)', $$ SELECT (SELECT * FROM ppl('source=two')), count(*) FROM w GROUP BY 1 $$);
CALL gives('(2)', $$ SELECT DISTINCT (SELECT * FROM ppl('source=two')) FROM w ORDER BY (SELECT * FROM ppl('source=two')) $$);
CALL gives('(2)', $$ SELECT DISTINCT (SELECT n FROM ppl('source=two')) FROM w ORDER BY (SELECT n FROM ppl('source=two')) $$);
CALL gives('(1,a)', $$ SELECT * FROM w JOIN ppl('source=one | rename n as id') p USING (id) FOR UPDATE OF w $$);

-- WITH items, which hide tables and each other
CALL gives('(8)', $$ WITH a AS (SELECT 7 k), b AS (SELECT * FROM ppl('source=a | eval k = k + 1')) TABLE b $$);
CALL gives('(1,5)', $$ SELECT * FROM ppl('source=one') a, (WITH one AS (SELECT 5) SELECT * FROM ppl('source=one')) b $$);
CALL gives('(1) (2)', $$ WITH RECURSIVE r(m) AS (SELECT * FROM ppl('source=one')
                         UNION ALL SELECT m + n FROM r, ppl('source=one') WHERE m < 2) TABLE r $$);

-- Spellings and shapes
CALL gives('(1,2,1)', $$ SELECT * FROM ppl(query => 'source=one') a, ppl('source=two'::ppl.query) b,
                         ROWS FROM (ppl('source=one')) c $$);
SELECT 'source=one | eval ' || string_agg(format('c%s = %1$s', i), ', ') AS widest FROM generate_series(2, 1664) i \gset
CALL gives('(1664)', format('SELECT c1664 FROM ppl(%L)', :'widest'));
CALL gives('(1,record)', $$ SELECT to_json(p) ->> 'n', pg_typeof(p) FROM ppl('source=one') p $$);
CREATE TABLE collated AS SELECT 'x' COLLATE "POSIX" AS s;
CALL gives('(t)', $$ SELECT pg_collation_for(s) = '"POSIX"' FROM ppl('source=collated') $$);

-- A domain's constraint runs during analysis, but neither sees a call's columns nor makes a call.
CREATE DOMAIN checked int CHECK (jsonb_populate_record(NULL::ppl.result, '{"n": 1}')::text = '()');
CALL gives('({1})', $$ SELECT '{1}'::checked[] FROM ppl('source=one') $$);
CREATE DOMAIN calling text CHECK (VALUE::ppl.query IS NOT NULL);
CALL fails('0A000', $$ SELECT * FROM unnest('{source=one}'::calling[]) $$);

-- It may also run a statement with a call of its own, and DDL, in the middle of ours.
CREATE FUNCTION busy() RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    CREATE TEMP TABLE inner_result AS SELECT * FROM ppl('source=w');
    DROP TABLE inner_result;
    CALL fails('42P01', $s$ SELECT * FROM ppl('source=w'), missing $s$);
    RETURN true;
END $$;
CREATE DOMAIN nesting int CHECK (busy());
CALL gives('(1,7,2)', $$ SELECT * FROM ppl('source=one') a, unnest('{7}'::nesting[]), ppl('source=two') b $$);

-- Writes
CALL gives('(1,a) (2,b) (3,a)', $$ INSERT INTO t SELECT * FROM ppl('source=w') RETURNING * $$);
CALL gives('(c,2)', $$ INSERT INTO t VALUES (1) ON CONFLICT (id)
                       DO UPDATE SET url = (SELECT * FROM ppl('source=one | eval n = "c"'))
                       RETURNING url, (SELECT * FROM ppl('source=two')) $$);
CALL gives('(1,a)', $$ UPDATE t SET url = p.url FROM ppl('source=w') p WHERE t.id = p.id AND t.url <> p.url RETURNING t.* $$);
CALL gives('(4,d)', $$ UPDATE t SET (id, url) = (SELECT * FROM ppl('source=one | eval n = 4, s = "d"'))
                       WHERE id = 3 RETURNING * $$);
CALL gives('(2)', $$ WITH d AS (DELETE FROM t USING ppl('source=w') p WHERE t.id = p.id RETURNING 1)
                     SELECT * FROM ppl('source=d | stats count()') $$);
MERGE INTO t USING ppl('source=w') p ON t.id = p.id WHEN NOT MATCHED THEN INSERT VALUES (p.id, p.url);
MERGE INTO t old USING w new ON old.id = new.id
    WHEN MATCHED AND old.id = (SELECT * FROM ppl('source=two')) THEN UPDATE SET url = 'merged';
CALL gives('(1,a) (2,merged) (3,a) (4,d)', 'TABLE t');

-- Statements that hold a query
CREATE VIEW v AS SELECT * FROM ppl('source=w | fields id');
CREATE OR REPLACE VIEW v AS SELECT * FROM ppl('source=w');
CREATE MATERIALIZED VIEW m AS SELECT * FROM ppl('source=w');
REFRESH MATERIALIZED VIEW m;
CREATE TABLE c1 AS SELECT * FROM ppl('source=w');
SELECT * INTO c2 FROM ppl('source=w');
CALL gives('(1,a) (2,b) (3,a)', 'TABLE v INTERSECT TABLE m INTERSECT TABLE c1 INTERSECT TABLE c2');
EXPLAIN (COSTS OFF) CREATE MATERIALIZED VIEW e AS SELECT * FROM ppl('source=w');
BEGIN READ ONLY;
DECLARE c CURSOR FOR SELECT * FROM ppl('source=w | sort - id | fields id');
FETCH 2 c;
COPY (SELECT * FROM ppl('source=w | sort id | head 2')) TO STDOUT;
COMMIT;

-- A prepared statement is compiled again after DDL.
PREPARE p AS SELECT url FROM ppl('source=c1') WHERE id = $1;
EXECUTE p(2);
ALTER TABLE c1 RENAME url TO old_url;
ALTER TABLE c1 ADD url text DEFAULT 'new';
EXECUTE p(2);

-- Functions and triggers
CREATE FUNCTION inlined(int) RETURNS SETOF w STABLE LANGUAGE sql AS $$ SELECT * FROM ppl('source=w | where id = $1', $1) $$;
CALL gives('(2,b)', 'SELECT * FROM inlined(2)');
CREATE FUNCTION scalar() RETURNS int LANGUAGE sql AS $$ SELECT * FROM ppl('source=one') $$;
CREATE TABLE after_scalar AS SELECT scalar();
DO $$
#variable_conflict use_variable
DECLARE id int := 10;
BEGIN
    FOR i IN 1..7 LOOP
        ASSERT (SELECT id + most FROM ppl('source=w | stats max(id) as most | eval id = 0')) = 13;
        COMMIT;
    END LOOP;
END $$;
CREATE FUNCTION copy_rows() RETURNS trigger LANGUAGE plpgsql AS
    $$ BEGIN INSERT INTO t SELECT * FROM ppl('source=added'); RETURN NULL; END $$;
CREATE TRIGGER copy_rows AFTER INSERT ON c2 REFERENCING NEW TABLE added EXECUTE FUNCTION copy_rows();
INSERT INTO c2 VALUES (9, 'z');
CALL gives('(z)', 'SELECT url FROM t WHERE id = 9');

-- Refused: not a lone call on a literal
SELECT ppl('source=one');
CALL fails('0A000', $$ SELECT * FROM ppl(NULL) $$);
CALL fails('0A000', $$ SELECT * FROM ppl('source=one') WITH ORDINALITY $$);
CALL fails('0A000', $$ SELECT * FROM ROWS FROM (ppl('source=w'), ppl('source=one')) $$);
CALL fails('0A000', $$ SELECT * FROM ppl(coalesce('source=one'::ppl.query)) $$);
CALL fails('0A000', $$ SELECT * FROM ppl('source=one') a, ppl(NULL) b $$);
CALL fails('0A000', $$ SELECT * FROM w, ppl(url::ppl.query) $$);
CALL fails('0A000', $$ SELECT * FROM w, ppl('source=one'::ppl.query, id) $$);
CALL fails('0A000', $$ SELECT * FROM ppl('source=one', VARIADIC ARRAY[1]) $$);
CALL fails('0A000', $$ SELECT * FROM ppl.query_in('source=one') $$);
CALL fails('0A000|42846', $$ SELECT ROW(1)::ppl.result FROM ppl('source=one') $$); -- the latter after a cache reset
CALL fails('42601', $$ SELECT * FROM ppl('source=one') AS p(a int) $$);
PREPARE untyped AS SELECT * FROM ppl($1);
EXECUTE untyped('source=one');

-- Refused: stored without the analysis hook, or where no subquery may stand
CREATE POLICY p ON t USING (EXISTS (SELECT * FROM ppl('source=one')));
CALL fails('0A000', $$ CREATE POLICY p ON t WITH CHECK (id IN (SELECT n FROM ppl('source=one'))) $$);
CALL fails('0A000', $$ CREATE FUNCTION f() RETURNS int
                       BEGIN ATOMIC SELECT * FROM ppl('source=w'); SELECT * FROM ppl('source=one'); END $$);
CALL fails('0A000', $$ SELECT 1; CREATE FUNCTION f() RETURNS int RETURN (SELECT n FROM ppl('source=one')); SELECT 2 $$);
CALL fails('0A000', $$ CREATE PROCEDURE f() BEGIN ATOMIC INSERT INTO t SELECT * FROM ppl('source=w'); END $$);
CALL fails('0A000', $$ CREATE RULE r AS ON INSERT TO t DO ALSO SELECT * FROM ppl('source=one') $$);
CALL fails('0A000', $$ CREATE RULE r AS ON DELETE TO t DO ALSO INSERT INTO two SELECT * FROM ppl('source=one') $$);
CALL fails('0A000', $$ CREATE RULE r AS ON INSERT TO t WHERE EXISTS (SELECT * FROM ppl('source=one')) DO NOTHING $$);
CALL fails('0A000', $$ CREATE RULE r AS ON DELETE TO t WHERE EXISTS (SELECT * FROM ppl('source=one')) DO NOTHING $$);
CALL fails('0A000', $$ CREATE TABLE d (a int DEFAULT (SELECT * FROM ppl('source=one'))) $$);
CALL fails('0A000', $$ CREATE DOMAIN d int CHECK (VALUE IN (SELECT * FROM ppl('source=one'))) $$);
CALL fails('0A000', $$ CALL gives((SELECT url FROM ppl('source=w | head 1')), '') $$);
-- The remedy that the hint names
CREATE FUNCTION through_view() RETURNS bigint RETURN (SELECT count(*) FROM v);
CALL gives('(3)', 'SELECT through_view()');

-- Refused: what would slip past the parser's checks
SELECT * FROM ppl('source=w') FOR UPDATE;
CALL fails('0A000', $$ SELECT id FROM ppl('source=w') p FOR UPDATE OF p $$);
CALL fails('0A000', $$ SELECT * FROM ppl('source=w') p FOR UPDATE OF p $$);
CALL fails('0A000', $$ SELECT * FROM (SELECT * FROM ppl('source=w')) s FOR SHARE OF s $$);
CALL fails('42703', $$ SELECT (SELECT * FROM ppl('source=one | eval n = id')) FROM w GROUP BY url $$);
CALL fails('42P19', $$ WITH RECURSIVE two(n) AS (SELECT 1 UNION SELECT * FROM ppl('source=two')) TABLE two $$);
CREATE TEMP TABLE passing (a int);
CALL fails('0A000', $$ CREATE MATERIALIZED VIEW e AS SELECT * FROM ppl('source=passing') $$);

-- Errors in the literal and after it leave the loaned type as it was declared.
CALL fails('42601', $$ SELECT * FROM ppl('') $$);
CALL fails('42P01', $$ SELECT * FROM ppl('source=one'), missing $$);
CALL gives('("()")', 'SELECT ROW()::ppl.result');

DROP SCHEMA t_positions CASCADE;
