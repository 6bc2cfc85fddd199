
-- The compiler ANDs ppl.mark() into its SELECTs, to let the planner offer them our paths.
CREATE FUNCTION ppl.mark_support(internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_mark_support' LANGUAGE C STRICT;

CREATE FUNCTION ppl.mark() RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_mark' LANGUAGE C STABLE PARALLEL SAFE SUPPORT ppl.mark_support;
