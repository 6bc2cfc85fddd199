
-- The bin command
CREATE FUNCTION ppl.bin_width(low float8, high float8, strictly_less boolean) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_bin_width' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.bin_width_at_least(low float8, high float8, minspan float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_bin_width_at_least' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.bin_width_for_count(low float8, high float8, bins int) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_bin_width_for_count' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.bin_exponent(value float8, coefficient float8, base float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_bin_exponent' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.bin_label(value float8, width float8) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_bin_label' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.bin_interval(earliest timestamp, latest timestamp, bins int) RETURNS interval
	AS 'MODULE_PATHNAME', 'ppl_bin_interval' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.bin_origin(earliest timestamp, latest timestamp, bins int) RETURNS timestamp
	AS 'MODULE_PATHNAME', 'ppl_bin_origin' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
