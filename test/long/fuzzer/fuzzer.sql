
CREATE FUNCTION ppl.fuzz(statements text[], arguments text[], log text) RETURNS int
	AS 'MODULE_PATHNAME', 'ppl_fuzz' LANGUAGE c STRICT;
