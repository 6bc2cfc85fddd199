
-- Of n values in order, the one at index min(floor(n * percent / 100), n - 1)
CREATE FUNCTION ppl.percentile_add(internal, anyelement) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_percentile_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.percentile_final(internal, float8, anyelement) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_percentile_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE ppl.percentile(percent float8 ORDER BY anyelement) (
	SFUNC = ppl.percentile_add, STYPE = internal,
	FINALFUNC = ppl.percentile_final, FINALFUNC_EXTRA, FINALFUNC_MODIFY = SHAREABLE, PARALLEL = SAFE);

-- That index, counting from 1
CREATE FUNCTION ppl.percentile_position(percent float8, n int8) RETURNS int8
	AS 'MODULE_PATHNAME', 'ppl_percentile_position' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
