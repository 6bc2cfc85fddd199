
-- The pattern of a log message, learnt from the messages near it
CREATE FUNCTION ppl.brain(message text, buffer_limit int, variable_count int, frequency_share float8, choice text)
	RETURNS text AS 'MODULE_PATHNAME', 'ppl_brain' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE COST 200;
