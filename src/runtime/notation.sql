
-- Numbers in other bases and formats
CREATE FUNCTION ppl.conv(digits text, from_base int, to_base int) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_conv' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.tonumber(digits text, base int) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_tonumber' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.format_number(value numeric, format text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_format_numeric' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
CREATE FUNCTION ppl.format_number(value float8, format text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_format_float8' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
CREATE FUNCTION ppl.format_number(value text, format text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_format_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
CREATE FUNCTION ppl.format_number(value bigint, format text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_format_int8' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
