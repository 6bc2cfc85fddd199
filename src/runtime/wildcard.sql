
-- The wildcards in the pattern of a log message
CREATE FUNCTION ppl.number_wildcards(pattern text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_number_wildcards' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 40;
CREATE FUNCTION ppl.wildcard_values(pattern text, messages text[]) RETURNS jsonb
	AS 'MODULE_PATHNAME', 'ppl_wildcard_values' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 200;
