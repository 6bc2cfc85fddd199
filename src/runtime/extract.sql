
-- Java's regular expressions
CREATE FUNCTION ppl.regexp_like(subject text, pattern text) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_regexp_like' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
CREATE FUNCTION ppl.regexp_replace(subject text, pattern text, replacement text, occurrence int) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_regexp_replace' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 40;
CREATE FUNCTION ppl.regexp_extract(subject text, pattern text, group_number int) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_regexp_extract' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;
CREATE FUNCTION ppl.regexp_parse(subject text, pattern text, group_number int) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_regexp_parse' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;
CREATE FUNCTION ppl.regexp_extract_all(subject text, pattern text, group_number int, most int) RETURNS text[]
	AS 'MODULE_PATHNAME', 'ppl_regexp_extract_all' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 60;
CREATE FUNCTION ppl.regexp_offsets(subject text, pattern text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_regexp_offsets' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 60;
CREATE FUNCTION ppl.unquote(text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_unquote' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
