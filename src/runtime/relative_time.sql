
-- Relative times
CREATE FUNCTION ppl.relative_time(steps text, base timestamptz, zone text) RETURNS timestamptz
	AS 'MODULE_PATHNAME', 'ppl_relative_time' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
