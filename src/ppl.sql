\echo Use "CREATE EXTENSION ppl" to load this file. \quit

-- The extension is trusted, so this script runs as a superuser on behalf of roles that
-- may have put objects in the target schema.  Nothing in it may be looked up there.
SET LOCAL search_path = pg_catalog, pg_temp;

-- Compiled queries name functions in the schema "ppl", so whoever can create objects
-- there could run code as any user of ppl().
DO $$
DECLARE
    existing pg_namespace;
    untrusted regrole;
BEGIN
    SELECT * INTO existing FROM pg_namespace WHERE nspname = 'ppl';
    IF NOT FOUND THEN
        CREATE SCHEMA ppl;
        RETURN;
    END IF;

    SELECT role INTO untrusted
    FROM (SELECT existing.nspowner
          UNION SELECT grantee FROM aclexplode(existing.nspacl) WHERE privilege_type = 'CREATE'
          UNION SELECT proowner FROM pg_proc WHERE pronamespace = existing.oid
          UNION SELECT oprowner FROM pg_operator WHERE oprnamespace = existing.oid
          UNION SELECT typowner FROM pg_type WHERE typnamespace = existing.oid) AS writers(role)
    WHERE role NOT IN (SELECT oid FROM pg_roles WHERE rolsuper)
    LIMIT 1;
    IF FOUND THEN
        RAISE insufficient_privilege USING
            MESSAGE = 'schema "ppl" already exists and is not under the sole control of superusers',
            DETAIL = format('%s owns the schema or an object in it, or may create one.',
                            CASE WHEN untrusted = 0 THEN 'PUBLIC' ELSE 'Role ' || untrusted::text END),
            HINT = 'Rename or drop the schema; the extension creates its own.';
    END IF;
END $$;
GRANT USAGE ON SCHEMA ppl TO PUBLIC;
