
-- Any value as JSON
CREATE FUNCTION ppl.to_variant(text) RETURNS jsonb
	AS 'to_jsonb' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_variant(numeric) RETURNS jsonb
	AS 'to_jsonb' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_variant(boolean) RETURNS jsonb
	AS 'to_jsonb' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_object(anyelement) RETURNS jsonb
	AS 'to_jsonb' LANGUAGE internal STABLE STRICT PARALLEL SAFE COST 20
	SET TimeZone = 'UTC' SET DateStyle = 'ISO' SET IntervalStyle = 'postgres';

-- JSON values as what they are
CREATE FUNCTION ppl.variant_text(jsonb) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_variant_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_number(jsonb) RETURNS numeric
	AS 'MODULE_PATHNAME', 'ppl_variant_number' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_double(jsonb) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_variant_double' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_time_text(jsonb, needs_date boolean) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_variant_time_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_address_text(jsonb) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_variant_address_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_array(jsonb) RETURNS jsonb[]
	AS 'MODULE_PATHNAME', 'ppl_variant_array' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_total(jsonb) RETURNS numeric
	AS 'MODULE_PATHNAME', 'ppl_variant_total' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_accum(float8[], jsonb) RETURNS float8[]
	AS 'MODULE_PATHNAME', 'ppl_variant_accum' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE AGGREGATE ppl.variant_avg(jsonb) (
	SFUNC = ppl.variant_accum, STYPE = float8[], INITCOND = '{0,0,0}',
	COMBINEFUNC = float8_combine, FINALFUNC = float8_avg, PARALLEL = SAFE
);
