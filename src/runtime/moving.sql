
-- Sums, means and variances over a sliding window; runtime/slide.h explains the arguments
CREATE FUNCTION ppl.moving_sum(place int8, float8, length int8, with_current bool) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_moving_sum' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_avg(place int8, float8, length int8, with_current bool) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_moving_avg' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_weighted_avg(place int8, float8, length int8, with_current bool) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_moving_weighted_avg' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_var_samp(place int8, float8, length int8, with_current bool) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_moving_var_samp' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_var_pop(place int8, float8, length int8, with_current bool) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_moving_var_pop' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
