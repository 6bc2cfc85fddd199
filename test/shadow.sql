-- Stand-ins that fail, for every built-in operator and function that PL/pgSQL can replace, and the common types.

CREATE SCHEMA shadow;
GRANT USAGE ON SCHEMA shadow TO PUBLIC;
SELECT format('CREATE FUNCTION shadow.%I(%s) RETURNS boolean LANGUAGE plpgsql AS $$BEGIN RAISE ''shadowed''; END$$',
              proname, oidvectortypes(proargtypes))
FROM pg_proc WHERE pronamespace = 'pg_catalog'::regnamespace
  AND NOT EXISTS (SELECT FROM pg_type WHERE oid = ANY (proargtypes) AND typtype = 'p'
                  AND (typname !~ '^any.' OR typname = 'anycompatiblemultirange')) \gexec
SELECT format('CREATE OPERATOR shadow.%s (FUNCTION = shadow.%I, %s RIGHTARG = %s)', oprname, proname,
              'LEFTARG = ' || nullif(oprleft, 0)::regtype || ',', oprright::regtype)
FROM pg_operator JOIN pg_proc f ON f.oid = oprcode
WHERE oprnamespace = 'pg_catalog'::regnamespace AND 'record'::regtype NOT IN (oprleft, oprright) \gexec
SELECT format('CREATE TYPE shadow.%I AS ()', name)
FROM unnest('{text, int4, int8, float4, float8, numeric, bool, date, timestamptz, jsonb, inet, bytea}'::text[]) name
\gexec
