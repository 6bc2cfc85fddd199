
-- It raises a warning, so it is volatile.  Its low cost puts it before any condition from outside the call.
CREATE FUNCTION ppl.within_size_limit(place bigint, most bigint) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_within_size_limit' LANGUAGE c STRICT PARALLEL SAFE COST 0.01;
