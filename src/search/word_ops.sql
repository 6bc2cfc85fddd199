
-- Searching for words
CREATE FUNCTION ppl.has_words(value text, query jsonb) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_has_words' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
CREATE OPERATOR ppl.@@ (
	LEFTARG = text, RIGHTARG = jsonb, FUNCTION = ppl.has_words, RESTRICT = matchingsel, JOIN = matchingjoinsel
);
CREATE FUNCTION ppl.search_text(jsonb) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_json_search_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
CREATE FUNCTION ppl.search_text(text[]) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_array_search_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;

CREATE FUNCTION ppl.gin_extract_words(text, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_gin_extract_words' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.gin_extract_query(text, internal, int2, internal, internal, internal, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_gin_extract_query' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.gin_compare_partial(text, text, int2, internal) RETURNS int
	AS 'MODULE_PATHNAME', 'ppl_gin_compare_partial' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.gin_consistent(internal, int2, text, int, internal, internal, internal) RETURNS "char"
	AS 'MODULE_PATHNAME', 'ppl_gin_consistent' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR CLASS ppl.word_ops FOR TYPE text USING gin AS
	OPERATOR 1 ppl.@@ (text, jsonb),
	FUNCTION 1 bttext_pattern_cmp(text, text),
	FUNCTION 2 ppl.gin_extract_words(text, internal),
	FUNCTION 3 ppl.gin_extract_query(text, internal, int2, internal, internal, internal, internal),
	FUNCTION 5 ppl.gin_compare_partial(text, text, int2, internal),
	FUNCTION 6 ppl.gin_consistent(internal, int2, text, int, internal, internal, internal);
