
-- The stages of the compiler.  Those that read the catalog may also run a probe, which can read any view.
CREATE FUNCTION ppl.parse(query text) RETURNS jsonb
	AS 'MODULE_PATHNAME', 'ppl_parse_to_jsonb' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000;
CREATE FUNCTION ppl.explain(query text, mode text DEFAULT 'standard', OUT plan text) RETURNS SETOF text
	AS 'MODULE_PATHNAME', 'ppl_explain' LANGUAGE c STRICT ROWS 20;
CREATE FUNCTION ppl.to_sql(query text, dialect text DEFAULT 'postgresql') RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_to_sql' LANGUAGE c STRICT;
CREATE FUNCTION ppl.profile(query text) RETURNS jsonb
	AS 'MODULE_PATHNAME', 'ppl_profile' LANGUAGE c STRICT;
COMMENT ON FUNCTION ppl.parse(text) IS 'syntax tree of a PPL query';
COMMENT ON FUNCTION ppl.explain(text, text) IS 'logical and physical plans of a PPL query';
COMMENT ON FUNCTION ppl.to_sql(text, text) IS 'a PPL query as SQL for postgresql, spark or mysql';
COMMENT ON FUNCTION ppl.profile(text) IS 'runs a PPL query and tells where its time went';
