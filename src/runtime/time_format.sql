
-- Times by a format
CREATE FUNCTION ppl.date_format(value timestamp, format text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_write_date_format' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
CREATE FUNCTION ppl.time_format(value timestamp, format text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_write_time_format' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
CREATE FUNCTION ppl.strftime(value timestamptz, format text, zone text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_write_strftime' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
CREATE FUNCTION ppl.str_to_date(value text, format text, today date) RETURNS timestamp
	AS 'MODULE_PATHNAME', 'ppl_read_str_to_date' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
CREATE FUNCTION ppl.strptime(value text, format text, zone text) RETURNS timestamptz
	AS 'MODULE_PATHNAME', 'ppl_read_strptime' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
