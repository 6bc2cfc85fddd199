
-- The calendar
CREATE FUNCTION ppl.time_part(part text, value timestamp) RETURNS bigint
	AS 'MODULE_PATHNAME', 'ppl_extract' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.week(value timestamp, mode int) RETURNS int
	AS 'MODULE_PATHNAME', 'ppl_week_of_year' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.yearweek(value timestamp, mode int) RETURNS int
	AS 'MODULE_PATHNAME', 'ppl_yearweek' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.timestampdiff(unit text, start timestamp, finish timestamp) RETURNS bigint
	AS 'MODULE_PATHNAME', 'ppl_timestampdiff' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.unpack_time(digits float8) RETURNS timestamp
	AS 'MODULE_PATHNAME', 'ppl_unpack_time' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.unix_timestamp(value timestamptz) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_unix_timestamp' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.makedate(year float8, day float8) RETURNS date
	AS 'MODULE_PATHNAME', 'ppl_makedate' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.maketime(hour float8, minute float8, second float8) RETURNS time
	AS 'MODULE_PATHNAME', 'ppl_maketime' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
