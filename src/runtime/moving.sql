
-- Aggregates of doubles that take constant time for each row of a sliding window
CREATE FUNCTION ppl.moving_add(internal, float8) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_moving_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_remove(internal, float8) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_moving_remove' LANGUAGE c IMMUTABLE PARALLEL SAFE;

CREATE FUNCTION ppl.moving_sum_final(internal) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_moving_sum_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE ppl.moving_sum(float8) (
	SFUNC = ppl.moving_add, STYPE = internal, FINALFUNC = ppl.moving_sum_final,
	MSFUNC = ppl.moving_add, MINVFUNC = ppl.moving_remove, MSTYPE = internal,
	MFINALFUNC = ppl.moving_sum_final, PARALLEL = SAFE);

CREATE FUNCTION ppl.moving_avg_final(internal) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_moving_avg_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE ppl.moving_avg(float8) (
	SFUNC = ppl.moving_add, STYPE = internal, FINALFUNC = ppl.moving_avg_final,
	MSFUNC = ppl.moving_add, MINVFUNC = ppl.moving_remove, MSTYPE = internal,
	MFINALFUNC = ppl.moving_avg_final, PARALLEL = SAFE);

CREATE FUNCTION ppl.moving_weighted_avg_final(internal) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_moving_weighted_avg_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE ppl.moving_weighted_avg(float8) (
	SFUNC = ppl.moving_add, STYPE = internal, FINALFUNC = ppl.moving_weighted_avg_final,
	MSFUNC = ppl.moving_add, MINVFUNC = ppl.moving_remove, MSTYPE = internal,
	MFINALFUNC = ppl.moving_weighted_avg_final, PARALLEL = SAFE);

CREATE FUNCTION ppl.moving_var_samp_final(internal) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_moving_var_samp_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE ppl.moving_var_samp(float8) (
	SFUNC = ppl.moving_add, STYPE = internal, FINALFUNC = ppl.moving_var_samp_final,
	MSFUNC = ppl.moving_add, MINVFUNC = ppl.moving_remove, MSTYPE = internal,
	MFINALFUNC = ppl.moving_var_samp_final, PARALLEL = SAFE);

CREATE FUNCTION ppl.moving_var_pop_final(internal) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_moving_var_pop_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE ppl.moving_var_pop(float8) (
	SFUNC = ppl.moving_add, STYPE = internal, FINALFUNC = ppl.moving_var_pop_final,
	MSFUNC = ppl.moving_add, MINVFUNC = ppl.moving_remove, MSTYPE = internal,
	MFINALFUNC = ppl.moving_var_pop_final, PARALLEL = SAFE);
