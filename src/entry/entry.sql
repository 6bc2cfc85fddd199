
-- ppl('...'): src/entry/entry.h explains the two types.
CREATE TYPE ppl.query;
CREATE FUNCTION ppl.query_in(cstring) RETURNS ppl.query
    AS 'MODULE_PATHNAME', 'ppl_query_in' LANGUAGE c STABLE STRICT;
CREATE FUNCTION ppl.query_out(ppl.query) RETURNS cstring
    AS 'textout' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.query_receive(internal) RETURNS ppl.query
    AS 'MODULE_PATHNAME', 'ppl_refuse_late_text' LANGUAGE c STABLE STRICT;
-- A preferred string type, so that a bare literal picks it over varchar.
CREATE TYPE ppl.query (
    INPUT = ppl.query_in, OUTPUT = ppl.query_out, RECEIVE = ppl.query_receive,
    LIKE = text, CATEGORY = 'S', PREFERRED = true
);
CREATE TYPE ppl.result AS ();
-- Both work only during analysis, so no table, domain or other function may use them.
REVOKE USAGE ON TYPE ppl.query, ppl.result FROM PUBLIC;

CREATE FUNCTION @extschema@.ppl(query ppl.query) RETURNS SETOF ppl.result
    AS 'MODULE_PATHNAME', 'ppl_refuse_late_text' LANGUAGE c STABLE;
CREATE FUNCTION @extschema@.ppl(query ppl.query, VARIADIC arguments "any") RETURNS SETOF ppl.result
    AS 'MODULE_PATHNAME', 'ppl_refuse_late_text' LANGUAGE c STABLE;
COMMENT ON FUNCTION @extschema@.ppl(ppl.query) IS 'rows of a PPL query';
COMMENT ON FUNCTION @extschema@.ppl(ppl.query, "any") IS 'rows of a PPL query, with values for $1, $2, ...';

-- The run-time forms.  They can read any view, so they are volatile and parallel unsafe.
CREATE FUNCTION @extschema@.ppl(query varchar) RETURNS SETOF record
    AS 'MODULE_PATHNAME', 'ppl_declared_rows' LANGUAGE c;
CREATE FUNCTION @extschema@.ppl(query varchar, VARIADIC arguments "any") RETURNS SETOF record
    AS 'MODULE_PATHNAME', 'ppl_declared_rows' LANGUAGE c;
CREATE FUNCTION ppl.json(query text) RETURNS SETOF json
    AS 'MODULE_PATHNAME', 'ppl_json_rows' LANGUAGE c;
CREATE FUNCTION ppl.json(query text, VARIADIC arguments "any") RETURNS SETOF json
    AS 'MODULE_PATHNAME', 'ppl_json_rows' LANGUAGE c;
COMMENT ON FUNCTION @extschema@.ppl(varchar) IS 'rows of a PPL query known at run time; takes a column list';
COMMENT ON FUNCTION @extschema@.ppl(varchar, "any") IS 'rows of a PPL query known at run time, with values';
COMMENT ON FUNCTION ppl.json(text) IS 'rows of a PPL query as JSON objects';
COMMENT ON FUNCTION ppl.json(text, "any") IS 'rows of a PPL query as JSON objects, with values for $1, $2, ...';

-- Conversions of arguments and results
CREATE FUNCTION ppl.value_as_text(anyelement, zone text) RETURNS text
    AS 'MODULE_PATHNAME', 'ppl_value_as_text' LANGUAGE c STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.value_as_json(anyelement, zone text) RETURNS json
    AS 'MODULE_PATHNAME', 'ppl_value_as_json' LANGUAGE c STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.whole_day(timestamp) RETURNS date
    AS 'MODULE_PATHNAME', 'ppl_whole_day' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.whole_number(numeric) RETURNS bigint
    AS 'MODULE_PATHNAME', 'ppl_whole_numeric' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.whole_number(float8) RETURNS bigint
    AS 'MODULE_PATHNAME', 'ppl_whole_double' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
