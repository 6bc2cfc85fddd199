
-- The different values in order, for a window, which takes no DISTINCT
CREATE FUNCTION ppl.tally_add(internal, anyelement) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_tally_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.values_final(internal, anyelement) RETURNS anyarray
	AS 'MODULE_PATHNAME', 'ppl_values_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE ppl.distinct_values(anyelement) (
	SFUNC = ppl.tally_add, STYPE = internal, FINALFUNC = ppl.values_final, FINALFUNC_EXTRA, PARALLEL = SAFE);

-- Percentiles, modes and values over a growing or sliding window; runtime/slide.h explains the arguments
CREATE FUNCTION ppl.moving_percentile(place int8, anyelement, percent float8, length int8, with_current bool) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_moving_percentile' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_mode(place int8, anyelement, length int8, with_current bool) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_moving_mode' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_values(place int8, anyelement, length int8, with_current bool) RETURNS anyarray
	AS 'MODULE_PATHNAME', 'ppl_moving_values' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
