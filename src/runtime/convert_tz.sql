
-- Zones that a query names
CREATE FUNCTION ppl.convert_tz(value timestamp, from_zone text, to_zone text) RETURNS timestamp
	AS 'MODULE_PATHNAME', 'ppl_convert_tz' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.convert_tz(value text, from_zone text, to_zone text) RETURNS timestamp
	AS 'MODULE_PATHNAME', 'ppl_convert_tz_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.datetime(value text) RETURNS timestamp
	AS 'MODULE_PATHNAME', 'ppl_datetime' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.datetime(value text, zone text, to_zone text) RETURNS timestamp
	AS 'MODULE_PATHNAME', 'ppl_datetime' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
