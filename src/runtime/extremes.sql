
-- min and max of any type with an order
CREATE FUNCTION ppl.larger(anyelement, anyelement) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_larger' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.smaller(anyelement, anyelement) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_smaller' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE AGGREGATE ppl.max(anyelement) (SFUNC = ppl.larger, STYPE = anyelement, COMBINEFUNC = ppl.larger, PARALLEL = SAFE);
CREATE AGGREGATE ppl.min(anyelement) (SFUNC = ppl.smaller, STYPE = anyelement, COMBINEFUNC = ppl.smaller, PARALLEL = SAFE);
