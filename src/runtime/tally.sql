
-- Aggregates that PostgreSQL has only as DISTINCT or ordered-set ones, which no window may use
CREATE FUNCTION ppl.tally_add(internal, anyelement) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_tally_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.tally_add_bounded(internal, anyelement) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_tally_add_bounded' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.tally_add_bounded(internal, anyelement, float8) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_tally_add_bounded' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.tally_remove(internal, anyelement) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_tally_remove' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.tally_remove(internal, anyelement, float8) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_tally_remove' LANGUAGE c IMMUTABLE PARALLEL SAFE;

CREATE FUNCTION ppl.running_percentile_final(internal, anyelement, float8) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_running_percentile_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE ppl.running_percentile(anyelement, float8) (
	SFUNC = ppl.tally_add_bounded, STYPE = internal, FINALFUNC = ppl.running_percentile_final, FINALFUNC_EXTRA,
	MSFUNC = ppl.tally_add_bounded, MINVFUNC = ppl.tally_remove, MSTYPE = internal,
	MFINALFUNC = ppl.running_percentile_final, MFINALFUNC_EXTRA, PARALLEL = SAFE);

CREATE FUNCTION ppl.running_mode_final(internal, anyelement) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_running_mode_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE ppl.running_mode(anyelement) (
	SFUNC = ppl.tally_add_bounded, STYPE = internal, FINALFUNC = ppl.running_mode_final, FINALFUNC_EXTRA,
	MSFUNC = ppl.tally_add_bounded, MINVFUNC = ppl.tally_remove, MSTYPE = internal,
	MFINALFUNC = ppl.running_mode_final, MFINALFUNC_EXTRA, PARALLEL = SAFE);

CREATE FUNCTION ppl.running_values_final(internal, anyelement) RETURNS anyarray
	AS 'MODULE_PATHNAME', 'ppl_running_values_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE ppl.running_values(anyelement) (
	SFUNC = ppl.tally_add, STYPE = internal, FINALFUNC = ppl.running_values_final, FINALFUNC_EXTRA,
	MSFUNC = ppl.tally_add, MINVFUNC = ppl.tally_remove, MSTYPE = internal,
	MFINALFUNC = ppl.running_values_final, MFINALFUNC_EXTRA, PARALLEL = SAFE);
