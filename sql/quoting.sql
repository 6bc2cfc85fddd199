-- Names and strings stay data, whatever they hold.
BEGIN;
\set ON_ERROR_ROLLBACK on
CREATE SCHEMA t_quoting;
SET LOCAL search_path = t_quoting, public;
SET LOCAL client_min_messages = warning;

CREATE TABLE awkward (n serial, word text);
INSERT INTO awkward (word) VALUES ('it''s'), ('say "hi"'), ('$ppl$'), ('$$ $1 $9 $0'), ('back\slash'), ('\'' OR true'), ('100% %s %n'),
    ('''); DROP TABLE awkward; --'), ('"; DROP TABLE awkward; --'), ('{a,"b"}'), ('select'), ('t'), ('ppl_shared'),
    ('ppl_args'), (E'line\nbreak');

CREATE FUNCTION answer(query text) RETURNS jsonb RETURN (SELECT jsonb_agg(j::jsonb) FROM ppl.json(query) j);

-- The word is a schema, a table, a column, a member, a key and a value.  Gives the pipelines that went wrong.
CREATE FUNCTION wrong(word text) RETURNS SETOF text LANGUAGE plpgsql AS $body$
DECLARE
    name text := '`' || word || '`';
    string text := '"' || replace(replace(word, '\', '\\'), '"', '""') || '"';
    query text;
    expected jsonb;
    got jsonb;
    printed jsonb;
BEGIN
    EXECUTE format('CREATE SCHEMA %1$I; CREATE TYPE %1$I.member AS (%1$I text); CREATE TYPE %1$I.label AS ENUM (%1$L);
                    CREATE TABLE %1$I AS SELECT %1$L::text AS %1$I, ROW(%1$L)::%1$I.member AS c, %1$L::%1$I.label AS e,
                                                jsonb_build_object(%1$L, %1$L) AS j, ARRAY[%1$L] AS a, 1 AS one', word);
    FOR query, expected IN
        SELECT format('source=%1$s | ' || pipeline, name, string, '`c.' || word || '`', '`j.' || word || '`'), result
        FROM jsonb_build_object(word, word) AS same, jsonb_build_object('v', word) AS v, LATERAL (VALUES
            ('where %1$s = %2$s and e = %2$s and a = %2$s and %1$s in (%2$s, "x") | fields %1$s', jsonb_build_array(same)),
            ('where %3$s = %2$s and %4$s = %2$s | eval v = %3$s | fields v', jsonb_build_array(v)),
            ('eval v = concat(%2$s, "") | fields v | rename v as %1$s', jsonb_build_array(same)),
            ('eval v = mvindex(array(%2$s, %1$s), 0) | stats first(v) as v', jsonb_build_array(v)),
            ('eval v = _index | fields v', jsonb_build_array(v)),
            ('eval v = %1$s | xyseries one v in (%2$s) e | fields - one', jsonb_build_array(same)),
            ('eval v = %1$s | xyseries one v e | fields - one', jsonb_build_array(same)),
            ('fields j | flatten j | fields - j', jsonb_build_array(same)),
            ('fields %1$s | appendpipe [where true] | append [source=%1$s | fields %1$s]', jsonb_build_array(same, same, same)),
            ('eval r = rand() | appendpipe [where false] | lookup %1$s one output %1$s as v | fields v', jsonb_build_array(v))
        ) AS cases(pipeline, result)
    LOOP
        -- The second view is what a dump of the first would restore.
        EXECUTE format('CREATE VIEW piped AS SELECT * FROM ppl(%L)', query);
        EXECUTE format('CREATE VIEW restored AS %s', pg_get_viewdef('piped'));
        SELECT jsonb_agg(to_jsonb(r.*)) INTO got FROM restored r;
        EXECUTE format('SELECT jsonb_agg(to_jsonb(r.*)) FROM (%s) r', ppl.to_sql(query)) INTO printed;
        IF (answer(query), got, printed) IS DISTINCT FROM (expected, expected, expected) THEN
            RETURN NEXT query;
        END IF;
        PERFORM ppl.explain(query, 'extended');
        DROP VIEW piped, restored;
    END LOOP;
END $body$;

SELECT word, ARRAY(SELECT wrong(word)) AS wrong FROM awkward ORDER BY n;

-- Other engines have their own escapes.
SELECT ppl.to_sql($q$source=`it's` | eval `a``b` = "\\' ${x} $1 %s" | fields `a``b`$q$, dialect)
FROM unnest('{spark,mysql}'::text[]) dialect;

-- A message takes a name as it is.
SELECT * FROM ppl('source=`%s%n`');
SELECT * FROM ppl('source=awkward | fields `%s%n`');

ROLLBACK;
