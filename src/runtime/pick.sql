
-- The first and the last value that is not null
CREATE FUNCTION ppl.first_add(internal, anyelement) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_first_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.last_add(internal, anyelement) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_last_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.pick_final(internal, anyelement) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_pick_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE ppl.first(anyelement) (
	SFUNC = ppl.first_add, STYPE = internal, SSPACE = 200, FINALFUNC = ppl.pick_final, FINALFUNC_EXTRA, PARALLEL = SAFE);
CREATE AGGREGATE ppl.last(anyelement) (
	SFUNC = ppl.last_add, STYPE = internal, SSPACE = 200, FINALFUNC = ppl.pick_final, FINALFUNC_EXTRA, PARALLEL = SAFE);

-- The value with the least and with the greatest key
CREATE FUNCTION ppl.arg_min_add(internal, anyelement, anycompatible) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_arg_min_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.arg_max_add(internal, anyelement, anycompatible) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_arg_max_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.pick_final(internal, anyelement, anycompatible) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_pick_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE ppl.arg_min(anyelement, anycompatible) (
	SFUNC = ppl.arg_min_add, STYPE = internal, SSPACE = 200, FINALFUNC = ppl.pick_final, FINALFUNC_EXTRA, PARALLEL = SAFE);
CREATE AGGREGATE ppl.arg_max(anyelement, anycompatible) (
	SFUNC = ppl.arg_max_add, STYPE = internal, SSPACE = 200, FINALFUNC = ppl.pick_final, FINALFUNC_EXTRA, PARALLEL = SAFE);

-- The first values that are not null
CREATE FUNCTION ppl.take_add(internal, anyelement, int4) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_take_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.take_final(internal, anyelement, int4) RETURNS anyarray
	AS 'MODULE_PATHNAME', 'ppl_take_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE ppl.take(anyelement, int4) (
	SFUNC = ppl.take_add, STYPE = internal, SSPACE = 200, FINALFUNC = ppl.take_final, FINALFUNC_EXTRA, PARALLEL = SAFE);

-- The same over a sliding window; runtime/slide.h explains the arguments
CREATE FUNCTION ppl.moving_first(place int8, anyelement, length int8, with_current bool) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_moving_first' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_last(place int8, anyelement, length int8, with_current bool) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_moving_last' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_arg_min(place int8, anyelement, anycompatible, length int8, with_current bool) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_moving_arg_min' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_arg_max(place int8, anyelement, anycompatible, length int8, with_current bool) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_moving_arg_max' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_take(place int8, anyelement, int4, length int8, with_current bool) RETURNS anyarray
	AS 'MODULE_PATHNAME', 'ppl_moving_take' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
