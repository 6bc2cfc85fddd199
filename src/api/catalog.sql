
-- The registry
CREATE FUNCTION ppl.command_rows(OUT name text, OUT family text, OUT syntax text, OUT help text, OUT example text)
	RETURNS SETOF record AS 'MODULE_PATHNAME', 'ppl_command_rows' LANGUAGE c STABLE PARALLEL SAFE ROWS 60;
CREATE FUNCTION ppl.function_rows(OUT names text, OUT kind text, OUT family text, OUT parameters text, OUT result text,
								  OUT help text, OUT example text)
	RETURNS SETOF record AS 'MODULE_PATHNAME', 'ppl_function_rows' LANGUAGE c STABLE PARALLEL SAFE ROWS 400;

CREATE VIEW ppl.commands AS
	SELECT name, family, rtrim(name || ' ' || syntax) AS signature, help, example FROM ppl.command_rows();
CREATE VIEW ppl.functions AS
	SELECT name, (string_to_array(names, ' '))[2:] AS aliases, kind, family, name || parameters AS signature,
		   result AS result_type, help, example
	FROM ppl.function_rows(), split_part(names, ' ', 1) AS name;
GRANT SELECT ON ppl.commands, ppl.functions TO PUBLIC;
