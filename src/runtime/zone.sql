
-- Time zones
CREATE FUNCTION ppl.session_zone() RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_session_zone' LANGUAGE c STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.wall_clock(instant timestamptz, zone text) RETURNS timestamp
	AS 'MODULE_PATHNAME', 'ppl_instant_to_wall' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.instant(wall_clock timestamp, zone text) RETURNS timestamptz
	AS 'MODULE_PATHNAME', 'ppl_wall_to_instant' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.date_add(instant timestamptz, amount interval, zone text) RETURNS timestamptz
	AS 'MODULE_PATHNAME', 'ppl_date_add' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
