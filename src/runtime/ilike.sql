
-- LIKE that ignores case
CREATE FUNCTION ppl.ilike_support(internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_ilike_support' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.ilike(s text, pattern text) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_ilike' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE SUPPORT ppl.ilike_support;
