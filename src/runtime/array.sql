
-- Arrays
CREATE FUNCTION ppl.member(anyarray, index bigint) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_array_member' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.slice(anyarray, first bigint, last bigint) RETURNS anyarray
	AS 'MODULE_PATHNAME', 'ppl_array_slice' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.mvappend(anyarray, anyarray) RETURNS anyarray
	AS 'MODULE_PATHNAME', 'ppl_mvappend' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.mvdedup(anyarray) RETURNS anyarray
	AS 'MODULE_PATHNAME', 'ppl_mvdedup' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
CREATE FUNCTION ppl.mvzip(text[], text[], delimiter text DEFAULT ',') RETURNS text[]
	AS 'MODULE_PATHNAME', 'ppl_mvzip' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
CREATE FUNCTION ppl.mvfind(text[], pattern text) RETURNS int
	AS 'MODULE_PATHNAME', 'ppl_mvfind' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
-- Not immutable, because folding the call would flatten its result.
CREATE FUNCTION ppl.indexed(anyarray) RETURNS anyarray
	AS 'MODULE_PATHNAME', 'ppl_array_indexed' LANGUAGE c STABLE STRICT PARALLEL SAFE;
