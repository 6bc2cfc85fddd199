
-- jsonb in an order that no locale changes, for sorting
CREATE TYPE ppl.variant;
CREATE FUNCTION ppl.variant_in(cstring) RETURNS ppl.variant
	AS 'jsonb_in' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_out(ppl.variant) RETURNS cstring
	AS 'jsonb_out' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE TYPE ppl.variant (INPUT = ppl.variant_in, OUTPUT = ppl.variant_out, LIKE = jsonb);
CREATE CAST (jsonb AS ppl.variant) WITHOUT FUNCTION;
CREATE CAST (ppl.variant AS jsonb) WITHOUT FUNCTION AS IMPLICIT;

CREATE FUNCTION ppl.variant_cmp(ppl.variant, ppl.variant) RETURNS int
	AS 'MODULE_PATHNAME', 'ppl_variant_cmp' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_sortsupport(internal) RETURNS void
	AS 'MODULE_PATHNAME', 'ppl_variant_sortsupport' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_lt(ppl.variant, ppl.variant) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_variant_lt' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_le(ppl.variant, ppl.variant) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_variant_le' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_eq(ppl.variant, ppl.variant) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_variant_eq' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_ge(ppl.variant, ppl.variant) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_variant_ge' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_gt(ppl.variant, ppl.variant) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_variant_gt' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR ppl.< (LEFTARG = ppl.variant, RIGHTARG = ppl.variant, FUNCTION = ppl.variant_lt);
CREATE OPERATOR ppl.<= (LEFTARG = ppl.variant, RIGHTARG = ppl.variant, FUNCTION = ppl.variant_le);
CREATE OPERATOR ppl.= (LEFTARG = ppl.variant, RIGHTARG = ppl.variant, FUNCTION = ppl.variant_eq);
CREATE OPERATOR ppl.>= (LEFTARG = ppl.variant, RIGHTARG = ppl.variant, FUNCTION = ppl.variant_ge);
CREATE OPERATOR ppl.> (LEFTARG = ppl.variant, RIGHTARG = ppl.variant, FUNCTION = ppl.variant_gt);
CREATE OPERATOR CLASS ppl.variant_ops DEFAULT FOR TYPE ppl.variant USING btree AS
	OPERATOR 1 ppl.<, OPERATOR 2 ppl.<=, OPERATOR 3 ppl.=, OPERATOR 4 ppl.>=, OPERATOR 5 ppl.>,
	FUNCTION 1 ppl.variant_cmp(ppl.variant, ppl.variant), FUNCTION 2 ppl.variant_sortsupport(internal);

-- Comparisons that convert, and match any element of an array
CREATE FUNCTION ppl.variant_is(value jsonb, op text, other jsonb) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_variant_is' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_is(value jsonb, op text, other timestamptz, zone text) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_variant_time_is' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.variant_like(value jsonb, pattern text, case_sensitive boolean) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_variant_like' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.variant_equals(value jsonb, other jsonb) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_variant_equals' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR ppl.== (LEFTARG = jsonb, RIGHTARG = jsonb, FUNCTION = ppl.variant_equals, RESTRICT = eqsel, JOIN = eqjoinsel);

CREATE FUNCTION ppl.variant_gin_keys(jsonb, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_variant_gin_keys' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_gin_query(jsonb, internal, int2, internal, internal, internal, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_variant_gin_query' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_gin_consistent(internal, int2, jsonb, int4, internal, internal, internal) RETURNS "char"
	AS 'MODULE_PATHNAME', 'ppl_variant_gin_consistent' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR CLASS ppl.value_ops FOR TYPE jsonb USING gin AS
	OPERATOR 1 ppl.==,
	FUNCTION 1 btint4cmp(int4, int4),
	FUNCTION 2 ppl.variant_gin_keys(jsonb, internal),
	FUNCTION 3 ppl.variant_gin_query(jsonb, internal, int2, internal, internal, internal, internal),
	FUNCTION 6 ppl.variant_gin_consistent(internal, int2, jsonb, int4, internal, internal, internal),
	STORAGE int4;
