
-- Dates and times as text
CREATE FUNCTION ppl.to_instant(value text, zone text) RETURNS timestamptz
	AS 'MODULE_PATHNAME', 'ppl_text_to_instant' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.to_wall_clock(value text, zone text) RETURNS timestamp
	AS 'MODULE_PATHNAME', 'ppl_text_to_wall' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.to_date(value text, zone text) RETURNS date
	AS 'MODULE_PATHNAME', 'ppl_text_to_date' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.to_time(value text, zone text, date_is_midnight boolean) RETURNS time
	AS 'MODULE_PATHNAME', 'ppl_text_to_time' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.time_text(value timestamp) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_wall_to_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.time_text(value date) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_date_to_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.time_text(value interval) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_interval_to_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
