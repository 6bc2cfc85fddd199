
CREATE TYPE ppl.query;
CREATE FUNCTION ppl.query_in(cstring) RETURNS ppl.query AS 'MODULE_PATHNAME', 'ppl_query_in' LANGUAGE c STABLE STRICT;
CREATE FUNCTION ppl.query_out(ppl.query) RETURNS cstring AS 'MODULE_PATHNAME', 'ppl_query_out' LANGUAGE c IMMUTABLE STRICT;
-- A preferred string type, so that a bare literal picks this overload.
CREATE TYPE ppl.query (INPUT = ppl.query_in, OUTPUT = ppl.query_out, LIKE = text, CATEGORY = 'S', PREFERRED = true);
-- Its shape changes during analysis, so no table, domain or other function may use it.
CREATE TYPE ppl.result AS ();
REVOKE USAGE ON TYPE ppl.result FROM PUBLIC;
CREATE FUNCTION @extschema@.ppl(query ppl.query) RETURNS SETOF ppl.result AS 'MODULE_PATHNAME', 'ppl_unreplaced' LANGUAGE c STABLE;
