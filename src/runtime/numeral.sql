
-- Conversions between strings, numbers and booleans
CREATE FUNCTION ppl.to_string(value float8) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_float8_to_string' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_string(value float4) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_float4_to_string' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_double(value text) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_text_to_double' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_float(value float8) RETURNS float4
	AS 'MODULE_PATHNAME', 'ppl_float8_to_float' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_bigint(value text) RETURNS bigint
	AS 'MODULE_PATHNAME', 'ppl_text_to_bigint' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_bigint(value float8) RETURNS bigint
	AS 'MODULE_PATHNAME', 'ppl_float8_to_bigint' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_int(value bigint) RETURNS int
	AS 'MODULE_PATHNAME', 'ppl_int8_to_int' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_boolean(value text) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_text_to_boolean' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
