
-- The convert command
CREATE FUNCTION ppl.convert_auto(value text) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_convert_auto' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.convert_dur2sec(value text) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_convert_dur2sec' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.convert_memk(value text) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_convert_memk' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.convert_mstime(value text) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_convert_mstime' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.convert_num(value text) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_convert_num' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.convert_rmcomma(value text) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_convert_rmcomma' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.convert_rmunit(value text) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_convert_rmunit' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
