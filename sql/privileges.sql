-- Privileges and row security hold through every way of calling ppl().
BEGIN;
\set ON_ERROR_ROLLBACK on
CREATE SCHEMA t_privileges;
SET LOCAL search_path = t_privileges, public;
CREATE ROLE regress_ppl_reader;
GRANT USAGE ON SCHEMA t_privileges TO regress_ppl_reader;

CREATE TABLE w (id int, secret text);
INSERT INTO w VALUES (1, 'a'), (2, 'b'), (3, 'c');
GRANT SELECT (id) ON w TO regress_ppl_reader;
ALTER TABLE w ENABLE ROW LEVEL SECURITY;
CREATE POLICY small ON w USING (id < 3);
CREATE VIEW as_invoker WITH (security_invoker) AS SELECT * FROM ppl('source=w');
CREATE VIEW as_owner WITH (security_barrier) AS SELECT * FROM ppl('source=w | where id = 3');
GRANT SELECT ON as_invoker, as_owner TO regress_ppl_reader;
PREPARE counted AS SELECT * FROM ppl('source=w | stats count() as n');
EXECUTE counted;

SET ROLE regress_ppl_reader;

-- Rows
EXECUTE counted;
SELECT * FROM ppl('source=w | sort id | fields id');
SELECT * FROM ppl('source=w | stats max(id)'::text) AS t(most int);
SELECT * FROM ppl.json('source=w | where id > $1 | fields id', 1);

-- Columns
SELECT * FROM ppl('source=w | where secret = "a" | fields id');
SELECT * FROM ppl('source=w'::text) AS t(id int, secret text);
SELECT * FROM ppl.json('source=w');
SELECT p.* FROM w, ppl('source=as_owner | where secret = $1', w.secret) p;

-- Views
TABLE as_owner;
TABLE as_invoker;

-- The types behind the call cannot be stored.
CREATE TEMP TABLE keeps (r ppl.result);
CREATE TEMP TABLE keeps (q ppl.query);

-- Each form can be revoked.  A view holds no call, so it goes on working.
RESET ROLE;
REVOKE EXECUTE ON FUNCTION ppl(ppl.query), ppl(ppl.query, "any"), ppl(varchar), ppl.json(text) FROM PUBLIC;
SET ROLE regress_ppl_reader;
SELECT * FROM ppl('source=as_owner');
SELECT id FROM ppl('source=as_owner | where id = $1', 3);
SELECT * FROM ppl('source=as_owner'::text) AS t(id int, secret text);
SELECT * FROM ppl.json('source=as_owner');
TABLE as_owner;

ROLLBACK;
