
-- Columns that depend on the data.  It drops the plans of the process that it runs in, so that has to be the leader.
CREATE FUNCTION ppl.unforeseen(value text, command text, remedy text, tables regclass[]) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_unforeseen' LANGUAGE c VOLATILE STRICT PARALLEL RESTRICTED;
