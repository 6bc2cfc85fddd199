-- Objects made with ppl(), for test/stored.sh.

CREATE EXTENSION ppl;
CREATE TABLE "web-logs" (url text, response int, "@timestamp" timestamptz);
INSERT INTO "web-logs" VALUES ('/a', 200, '2025-01-01 10:00+00'), ('/a', 500, '2025-01-02 10:00+00'),
                              ('/a', 500, '2025-01-02 11:00+00'), ('/b', 200, '2025-01-03 10:00+00');
CREATE TABLE days (since text, code numeric);
INSERT INTO days VALUES ('2025-01-02', 500), ('2025-01-03', 200);

CREATE VIEW pivot AS SELECT * FROM ppl('source=web-logs | stats count() as n by url, response
                                        | xyseries url response in ("200", "500") n');
CREATE MATERIALIZED VIEW newest AS SELECT url FROM ppl('source=web-logs | sort - @timestamp | dedup url');
CREATE VIEW constants AS SELECT * FROM ppl('source=web-logs | where @timestamp < $1 and url = $2 | stats count()',
                                           '2025-01-02 10:30', '/a');
CREATE VIEW per_day AS SELECT since, n FROM days,
    ppl('source=web-logs | where @timestamp >= $1 and response = $2 | stats count() as n', since, code) ORDER BY 1;
CREATE VIEW over_with AS WITH bad AS (SELECT * FROM "web-logs" WHERE response = 500)
    SELECT * FROM ppl('source=bad | stats count() by url');
CREATE VIEW run_time AS SELECT * FROM ppl('source=pivot | fields url'::text) AS t(url text), ppl.json('source=constants');
CREATE FUNCTION hits(code int) RETURNS bigint LANGUAGE sql
    AS $$ SELECT * FROM ppl('source=web-logs | where response = $1 | stats count()', code) $$;

-- A view of every example in the references, whose result is the same each time.
\ir ../docs/sample.sql
CREATE INDEX ON logs USING gin (message ppl.word_ops);
CREATE SCHEMA examples;
CREATE TABLE examples.answers (view name, query text, rows text[]);

CREATE FUNCTION examples.rows_of(view name) RETURNS text[] LANGUAGE plpgsql SET TimeZone = 'UTC' AS $$
DECLARE
    rows text[];
BEGIN
    EXECUTE format('SELECT array_agg((r.*)::text) FROM examples.%I r', view) INTO rows;
    RETURN rows;
END $$;

DO $$
DECLARE
    query text;
    view name;
BEGIN
    FOR query IN
        SELECT example FROM ppl.commands
        UNION
        SELECT CASE WHEN example LIKE 'source%' THEN '' WHEN kind = 'aggregate' THEN 'source=logs | stats '
                    ELSE 'source=logs | eval result = ' END || example
        FROM ppl.functions
    LOOP
        view := md5(query);
        EXECUTE format('CREATE VIEW examples.%I AS SELECT * FROM ppl(%L)', view, query);
        CONTINUE WHEN pg_get_viewdef(format('examples.%I', view)::regclass)
                      ~ '\m(now|random|\w+_timestamp)\(\)|\mppl\.(rand|sysdate)\w*\(';
        INSERT INTO examples.answers VALUES (view, query, examples.rows_of(view));
    END LOOP;
END $$;
