
-- Dotted paths into JSON
CREATE FUNCTION ppl.path(document jsonb, path text) RETURNS jsonb
	AS 'MODULE_PATHNAME', 'ppl_path_value' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.path(document jsonb, path text, extreme int) RETURNS jsonb
	AS 'MODULE_PATHNAME', 'ppl_path_value' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.path_values(document jsonb, path text) RETURNS jsonb
	AS 'MODULE_PATHNAME', 'ppl_path_values' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.path_count(document jsonb, path text) RETURNS int
	AS 'MODULE_PATHNAME', 'ppl_path_count' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.path_remove(document jsonb, pattern text) RETURNS jsonb
	AS 'MODULE_PATHNAME', 'ppl_path_remove' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;
CREATE FUNCTION ppl.path_names(document jsonb, pattern text) RETURNS text[]
	AS 'MODULE_PATHNAME', 'ppl_path_names' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;
CREATE FUNCTION ppl.path_names(document jsonb) RETURNS text[]
	AS 'MODULE_PATHNAME', 'ppl_path_names' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;
