
-- Buckets
CREATE FUNCTION ppl.span(value bigint, width bigint) RETURNS bigint
	AS 'MODULE_PATHNAME', 'ppl_span_int8' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.span(value float8, width float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_span_float8' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.span(value numeric, width numeric) RETURNS numeric
	AS 'MODULE_PATHNAME', 'ppl_span_numeric' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.span(value timestamp, width interval, origin timestamp) RETURNS timestamp
	AS 'MODULE_PATHNAME', 'ppl_span_timestamp' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.span(value timestamptz, width interval, origin timestamp, zone text) RETURNS timestamptz
	AS 'MODULE_PATHNAME', 'ppl_span_timestamptz' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
