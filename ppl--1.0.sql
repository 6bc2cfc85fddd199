\echo Use "CREATE EXTENSION ppl" to load this file. \quit

-- The extension is trusted, so this script runs as a superuser on behalf of roles that
-- may have put objects in the target schema.  Nothing in it may be looked up there.
SET LOCAL search_path = pg_catalog, pg_temp;

-- Compiled queries name functions in the schema "ppl", so whoever can create objects
-- there could run code as any user of ppl().
DO $$
DECLARE
    existing pg_namespace;
    untrusted regrole;
BEGIN
    SELECT * INTO existing FROM pg_namespace WHERE nspname = 'ppl';
    IF NOT FOUND THEN
        CREATE SCHEMA ppl;
        RETURN;
    END IF;

    SELECT role INTO untrusted
    FROM (SELECT existing.nspowner
          UNION SELECT grantee FROM aclexplode(existing.nspacl) WHERE privilege_type = 'CREATE'
          UNION SELECT proowner FROM pg_proc WHERE pronamespace = existing.oid
          UNION SELECT oprowner FROM pg_operator WHERE oprnamespace = existing.oid
          UNION SELECT typowner FROM pg_type WHERE typnamespace = existing.oid) AS writers(role)
    WHERE role NOT IN (SELECT oid FROM pg_roles WHERE rolsuper)
    LIMIT 1;
    IF FOUND THEN
        RAISE insufficient_privilege USING
            MESSAGE = 'schema "ppl" already exists and is not under the sole control of superusers',
            DETAIL = format('%s owns the schema or an object in it, or may create one.',
                            CASE WHEN untrusted = 0 THEN 'PUBLIC' ELSE 'Role ' || untrusted::text END),
            HINT = 'Rename or drop the schema; the extension creates its own.';
    END IF;
END $$;
GRANT USAGE ON SCHEMA ppl TO PUBLIC;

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

-- ppl('...'): src/entry/entry.h explains the two types.
CREATE TYPE ppl.query;
CREATE FUNCTION ppl.query_in(cstring) RETURNS ppl.query
    AS 'MODULE_PATHNAME', 'ppl_query_in' LANGUAGE c STABLE STRICT;
CREATE FUNCTION ppl.query_out(ppl.query) RETURNS cstring
    AS 'textout' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.query_receive(internal) RETURNS ppl.query
    AS 'MODULE_PATHNAME', 'ppl_refuse_late_text' LANGUAGE c STABLE STRICT;
-- A preferred string type, so that a bare literal picks it over varchar.
CREATE TYPE ppl.query (
    INPUT = ppl.query_in, OUTPUT = ppl.query_out, RECEIVE = ppl.query_receive,
    LIKE = text, CATEGORY = 'S', PREFERRED = true
);
CREATE TYPE ppl.result AS ();
-- Both work only during analysis, so no table, domain or other function may use them.
REVOKE USAGE ON TYPE ppl.query, ppl.result FROM PUBLIC;

CREATE FUNCTION @extschema@.ppl(query ppl.query) RETURNS SETOF ppl.result
    AS 'MODULE_PATHNAME', 'ppl_refuse_late_text' LANGUAGE c STABLE;
CREATE FUNCTION @extschema@.ppl(query ppl.query, VARIADIC arguments "any") RETURNS SETOF ppl.result
    AS 'MODULE_PATHNAME', 'ppl_refuse_late_text' LANGUAGE c STABLE;
COMMENT ON FUNCTION @extschema@.ppl(ppl.query) IS 'rows of a PPL query';
COMMENT ON FUNCTION @extschema@.ppl(ppl.query, "any") IS 'rows of a PPL query, with values for $1, $2, ...';

-- The run-time forms.  They can read any view, so they are volatile and parallel unsafe.
CREATE FUNCTION @extschema@.ppl(query varchar) RETURNS SETOF record
    AS 'MODULE_PATHNAME', 'ppl_declared_rows' LANGUAGE c;
CREATE FUNCTION @extschema@.ppl(query varchar, VARIADIC arguments "any") RETURNS SETOF record
    AS 'MODULE_PATHNAME', 'ppl_declared_rows' LANGUAGE c;
CREATE FUNCTION ppl.json(query text) RETURNS SETOF json
    AS 'MODULE_PATHNAME', 'ppl_json_rows' LANGUAGE c;
CREATE FUNCTION ppl.json(query text, VARIADIC arguments "any") RETURNS SETOF json
    AS 'MODULE_PATHNAME', 'ppl_json_rows' LANGUAGE c;
COMMENT ON FUNCTION @extschema@.ppl(varchar) IS 'rows of a PPL query known at run time; takes a column list';
COMMENT ON FUNCTION @extschema@.ppl(varchar, "any") IS 'rows of a PPL query known at run time, with values';
COMMENT ON FUNCTION ppl.json(text) IS 'rows of a PPL query as JSON objects';
COMMENT ON FUNCTION ppl.json(text, "any") IS 'rows of a PPL query as JSON objects, with values for $1, $2, ...';

-- Conversions of arguments and results
CREATE FUNCTION ppl.value_as_text(anyelement, zone text) RETURNS text
    AS 'MODULE_PATHNAME', 'ppl_value_as_text' LANGUAGE c STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.value_as_json(anyelement, zone text) RETURNS json
    AS 'MODULE_PATHNAME', 'ppl_value_as_json' LANGUAGE c STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.whole_day(timestamp) RETURNS date
    AS 'MODULE_PATHNAME', 'ppl_whole_day' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.whole_number(numeric) RETURNS bigint
    AS 'MODULE_PATHNAME', 'ppl_whole_numeric' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.whole_number(float8) RETURNS bigint
    AS 'MODULE_PATHNAME', 'ppl_whole_double' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- Clustering and anomaly detection
CREATE FUNCTION ppl.kmeans(features float8[], centroids int, iterations int, distance int) RETURNS int
	AS 'MODULE_PATHNAME', 'ppl_kmeans' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE COST 50;
CREATE FUNCTION ppl.rcf_score(features float8[], trees int, sample_size int, output_after int, training_data_size int)
	RETURNS float8 AS 'MODULE_PATHNAME', 'ppl_rcf_score' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE COST 500;
CREATE FUNCTION ppl.rcf_series(features float8[], trees int, sample_size int, output_after int, shingle_size int,
							   time_decay float8, anomaly_rate float8)
	RETURNS point AS 'MODULE_PATHNAME', 'ppl_rcf_series' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE COST 1000;

-- The compiler ANDs ppl.mark() into its SELECTs, to let the planner offer them our paths.
CREATE FUNCTION ppl.mark_support(internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_mark_support' LANGUAGE C STRICT;

CREATE FUNCTION ppl.mark() RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_mark' LANGUAGE C STABLE PARALLEL SAFE SUPPORT ppl.mark_support;

-- IP addresses
CREATE FUNCTION ppl.to_ip(value text) RETURNS inet
	AS 'MODULE_PATHNAME', 'ppl_text_to_ip' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_ipv6(address inet) RETURNS inet
	AS 'MODULE_PATHNAME', 'ppl_to_ipv6' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_string(value inet) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_ip_to_string' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.unmapped(address inet) RETURNS inet
	AS 'MODULE_PATHNAME', 'ppl_unmapped' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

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

-- The bin command
CREATE FUNCTION ppl.bin_width(low float8, high float8, strictly_less boolean) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_bin_width' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.bin_width_at_least(low float8, high float8, minspan float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_bin_width_at_least' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.bin_width_for_count(low float8, high float8, bins int) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_bin_width_for_count' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.bin_exponent(value float8, coefficient float8, base float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_bin_exponent' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.bin_label(value float8, width float8) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_bin_label' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.bin_interval(earliest timestamp, latest timestamp, bins int) RETURNS interval
	AS 'MODULE_PATHNAME', 'ppl_bin_interval' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.bin_origin(earliest timestamp, latest timestamp, bins int) RETURNS timestamp
	AS 'MODULE_PATHNAME', 'ppl_bin_origin' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- The pattern of a log message, learnt from the messages near it
CREATE FUNCTION ppl.brain(message text, buffer_limit int, variable_count int, frequency_share float8, choice text)
	RETURNS text AS 'MODULE_PATHNAME', 'ppl_brain' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE COST 200;

-- The calendar
CREATE FUNCTION ppl.time_part(part text, value timestamp) RETURNS bigint
	AS 'MODULE_PATHNAME', 'ppl_extract' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.week(value timestamp, mode int) RETURNS int
	AS 'MODULE_PATHNAME', 'ppl_week_of_year' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.yearweek(value timestamp, mode int) RETURNS int
	AS 'MODULE_PATHNAME', 'ppl_yearweek' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.timestampdiff(unit text, start timestamp, finish timestamp) RETURNS bigint
	AS 'MODULE_PATHNAME', 'ppl_timestampdiff' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.unpack_time(digits float8) RETURNS timestamp
	AS 'MODULE_PATHNAME', 'ppl_unpack_time' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.unix_timestamp(value timestamptz) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_unix_timestamp' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.makedate(year float8, day float8) RETURNS date
	AS 'MODULE_PATHNAME', 'ppl_makedate' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.maketime(hour float8, minute float8, second float8) RETURNS time
	AS 'MODULE_PATHNAME', 'ppl_maketime' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- Zones that a query names
CREATE FUNCTION ppl.convert_tz(value timestamp, from_zone text, to_zone text) RETURNS timestamp
	AS 'MODULE_PATHNAME', 'ppl_convert_tz' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.convert_tz(value text, from_zone text, to_zone text) RETURNS timestamp
	AS 'MODULE_PATHNAME', 'ppl_convert_tz_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.datetime(value text) RETURNS timestamp
	AS 'MODULE_PATHNAME', 'ppl_datetime' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.datetime(value text, zone text, to_zone text) RETURNS timestamp
	AS 'MODULE_PATHNAME', 'ppl_datetime' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;

-- Digests
CREATE FUNCTION ppl.md5(s text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_md5' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.sha1(s text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_sha1' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.sha2(s text, bits int) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_sha2' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.crc32(s text) RETURNS bigint
	AS 'MODULE_PATHNAME', 'ppl_crc32' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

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

-- min and max of any type with an order
CREATE FUNCTION ppl.larger(anyelement, anyelement) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_larger' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.smaller(anyelement, anyelement) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_smaller' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE AGGREGATE ppl.max(anyelement) (SFUNC = ppl.larger, STYPE = anyelement, COMBINEFUNC = ppl.larger, PARALLEL = SAFE);
CREATE AGGREGATE ppl.min(anyelement) (SFUNC = ppl.smaller, STYPE = anyelement, COMBINEFUNC = ppl.smaller, PARALLEL = SAFE);

-- LIKE that ignores case
CREATE FUNCTION ppl.ilike_support(internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_ilike_support' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.ilike(s text, pattern text) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_ilike' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE SUPPORT ppl.ilike_support;

-- JSON
CREATE FUNCTION ppl.json_valid(text) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_json_valid' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
CREATE FUNCTION ppl.json_array_length(text) RETURNS int
	AS 'MODULE_PATHNAME', 'ppl_json_array_length' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
CREATE FUNCTION ppl.json_keys(text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_json_keys' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;
CREATE FUNCTION ppl.json_extract(text, path text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_json_extract' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
CREATE FUNCTION ppl.json_extract(jsonb, path text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_jsonb_extract' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
CREATE FUNCTION ppl.json_extract_each(text, paths text[]) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_json_extract_each' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;
CREATE FUNCTION ppl.json_flatten(text) RETURNS jsonb
	AS 'MODULE_PATHNAME', 'ppl_json_flatten' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
CREATE FUNCTION ppl.json_array(VARIADIC "any") RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_json_array' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
CREATE FUNCTION ppl.json_object(VARIADIC "any") RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_json_object' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
CREATE FUNCTION ppl.json_set(text, VARIADIC "any") RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_json_set' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
CREATE FUNCTION ppl.json_delete(text, VARIADIC "any") RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_json_delete' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
CREATE FUNCTION ppl.json_append(text, VARIADIC "any") RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_json_append' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
CREATE FUNCTION ppl.json_extend(text, VARIADIC "any") RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_json_extend' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;

-- Strings
CREATE FUNCTION ppl.upper(s text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_upper' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.lower(s text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_lower' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.code_point(s text) RETURNS int
	AS 'MODULE_PATHNAME', 'ppl_code_point' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.locate(part text, s text, start int) RETURNS int
	AS 'MODULE_PATHNAME', 'ppl_locate' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- Mathematics
CREATE FUNCTION ppl.acos(x float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_acos' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.asin(x float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_asin' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.cosh(x float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_cosh' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.cot(x float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_cot' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.exp(x float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_exp' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.expm1(x float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_expm1' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.ln(x float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_ln' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.log10(x float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_log10' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.log2(x float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_log2' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.sinh(x float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_sinh' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.sqrt(x float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_sqrt' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.log(base float8, x float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_log' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.pow(x float8, y float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_pow' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.round(x float8, places int) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_round' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.truncate(x float8, places int) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_truncate' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.mod(a float8, b float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_mod' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.as_printed(x float4) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_float4_as_printed' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.rand(seed int) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_rand' LANGUAGE c VOLATILE STRICT PARALLEL RESTRICTED;
CREATE FUNCTION ppl.add(a float8, b float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_float8_add' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.subtract(a float8, b float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_float8_subtract' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.multiply(a float8, b float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_float8_multiply' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.divide(a float8, b float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_float8_divide' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.float_or_null(x float8) RETURNS float4
	AS 'MODULE_PATHNAME', 'ppl_float_or_null' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- Sums, means and variances over a sliding window; runtime/slide.h explains the arguments
CREATE FUNCTION ppl.moving_sum(place int8, float8, length int8, with_current bool) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_moving_sum' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_avg(place int8, float8, length int8, with_current bool) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_moving_avg' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_weighted_avg(place int8, float8, length int8, with_current bool) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_moving_weighted_avg' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_var_samp(place int8, float8, length int8, with_current bool) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_moving_var_samp' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_var_pop(place int8, float8, length int8, with_current bool) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_moving_var_pop' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;

-- Numbers in other bases and formats
CREATE FUNCTION ppl.conv(digits text, from_base int, to_base int) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_conv' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.tonumber(digits text, base int) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_tonumber' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.format_number(value numeric, format text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_format_numeric' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
CREATE FUNCTION ppl.format_number(value float8, format text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_format_float8' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
CREATE FUNCTION ppl.format_number(value text, format text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_format_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
CREATE FUNCTION ppl.format_number(value bigint, format text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_format_int8' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;

-- Conversions between strings, numbers and booleans
CREATE FUNCTION ppl.to_string(value float8) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_float8_to_string' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_string(value float4) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_float4_to_string' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_double(value text) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_text_to_double' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_float(value float8) RETURNS float4
	AS 'MODULE_PATHNAME', 'ppl_float8_to_float' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_bigint(value text) RETURNS bigint
	AS 'MODULE_PATHNAME', 'ppl_text_to_bigint' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_bigint(value float8) RETURNS bigint
	AS 'MODULE_PATHNAME', 'ppl_float8_to_bigint' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_int(value bigint) RETURNS int
	AS 'MODULE_PATHNAME', 'ppl_int8_to_int' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_boolean(value text) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_text_to_boolean' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- Dotted paths into JSON
CREATE FUNCTION ppl.path(document jsonb, path text) RETURNS jsonb
	AS 'MODULE_PATHNAME', 'ppl_path_value' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.path(document jsonb, path text, extreme int) RETURNS jsonb
	AS 'MODULE_PATHNAME', 'ppl_path_value' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.path_values(document jsonb, path text) RETURNS jsonb
	AS 'MODULE_PATHNAME', 'ppl_path_values' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.path_count(document jsonb, path text) RETURNS int
	AS 'MODULE_PATHNAME', 'ppl_path_count' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.path_remove(document jsonb, pattern text) RETURNS jsonb
	AS 'MODULE_PATHNAME', 'ppl_path_remove' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;
CREATE FUNCTION ppl.path_names(document jsonb, pattern text) RETURNS text[]
	AS 'MODULE_PATHNAME', 'ppl_path_names' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;
CREATE FUNCTION ppl.path_names(document jsonb) RETURNS text[]
	AS 'MODULE_PATHNAME', 'ppl_path_names' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;

-- Of n values in order, the one at index min(floor(n * percent / 100), n - 1)
CREATE FUNCTION ppl.percentile_add(internal, anyelement) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_percentile_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.percentile_final(internal, float8, anyelement) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_percentile_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE ppl.percentile(percent float8 ORDER BY anyelement) (
	SFUNC = ppl.percentile_add, STYPE = internal,
	FINALFUNC = ppl.percentile_final, FINALFUNC_EXTRA, FINALFUNC_MODIFY = SHAREABLE, PARALLEL = SAFE);

-- That index, counting from 1
CREATE FUNCTION ppl.percentile_position(percent float8, n int8) RETURNS int8
	AS 'MODULE_PATHNAME', 'ppl_percentile_position' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- The first and the last value that is not null
CREATE FUNCTION ppl.first_add(internal, anyelement) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_first_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.last_add(internal, anyelement) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_last_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.pick_final(internal, anyelement) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_pick_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE ppl.first(anyelement) (
	SFUNC = ppl.first_add, STYPE = internal, SSPACE = 200, FINALFUNC = ppl.pick_final, FINALFUNC_EXTRA, PARALLEL = SAFE);
CREATE AGGREGATE ppl.last(anyelement) (
	SFUNC = ppl.last_add, STYPE = internal, SSPACE = 200, FINALFUNC = ppl.pick_final, FINALFUNC_EXTRA, PARALLEL = SAFE);

-- The value with the least and with the greatest key
CREATE FUNCTION ppl.arg_min_add(internal, anyelement, anycompatible) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_arg_min_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.arg_max_add(internal, anyelement, anycompatible) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_arg_max_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.pick_final(internal, anyelement, anycompatible) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_pick_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE ppl.arg_min(anyelement, anycompatible) (
	SFUNC = ppl.arg_min_add, STYPE = internal, SSPACE = 200, FINALFUNC = ppl.pick_final, FINALFUNC_EXTRA, PARALLEL = SAFE);
CREATE AGGREGATE ppl.arg_max(anyelement, anycompatible) (
	SFUNC = ppl.arg_max_add, STYPE = internal, SSPACE = 200, FINALFUNC = ppl.pick_final, FINALFUNC_EXTRA, PARALLEL = SAFE);

-- The first values that are not null
CREATE FUNCTION ppl.take_add(internal, anyelement, int4) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_take_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.take_final(internal, anyelement, int4) RETURNS anyarray
	AS 'MODULE_PATHNAME', 'ppl_take_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE ppl.take(anyelement, int4) (
	SFUNC = ppl.take_add, STYPE = internal, SSPACE = 200, FINALFUNC = ppl.take_final, FINALFUNC_EXTRA, PARALLEL = SAFE);

-- The same over a sliding window; runtime/slide.h explains the arguments
CREATE FUNCTION ppl.moving_first(place int8, anyelement, length int8, with_current bool) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_moving_first' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_last(place int8, anyelement, length int8, with_current bool) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_moving_last' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_arg_min(place int8, anyelement, anycompatible, length int8, with_current bool) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_moving_arg_min' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_arg_max(place int8, anyelement, anycompatible, length int8, with_current bool) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_moving_arg_max' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_take(place int8, anyelement, int4, length int8, with_current bool) RETURNS anyarray
	AS 'MODULE_PATHNAME', 'ppl_moving_take' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;

-- The convert command
CREATE FUNCTION ppl.convert_auto(value text) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_convert_auto' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.convert_dur2sec(value text) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_convert_dur2sec' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.convert_memk(value text) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_convert_memk' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.convert_mstime(value text) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_convert_mstime' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.convert_num(value text) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_convert_num' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.convert_rmcomma(value text) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_convert_rmcomma' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.convert_rmunit(value text) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_convert_rmunit' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- Relative times
CREATE FUNCTION ppl.relative_time(steps text, base timestamptz, zone text) RETURNS timestamptz
	AS 'MODULE_PATHNAME', 'ppl_relative_time' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- It raises a warning, so it is volatile.  Its low cost puts it before any condition from outside the call.
CREATE FUNCTION ppl.within_size_limit(place bigint, most bigint) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_within_size_limit' LANGUAGE c STRICT PARALLEL SAFE COST 0.01;

-- Buckets
CREATE FUNCTION ppl.span(value bigint, width bigint) RETURNS bigint
	AS 'MODULE_PATHNAME', 'ppl_span_int8' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.span(value float8, width float8) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_span_float8' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.span(value numeric, width numeric) RETURNS numeric
	AS 'MODULE_PATHNAME', 'ppl_span_numeric' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.span(value timestamp, width interval, origin timestamp) RETURNS timestamp
	AS 'MODULE_PATHNAME', 'ppl_span_timestamp' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.span(value timestamptz, width interval, origin timestamp, zone text) RETURNS timestamptz
	AS 'MODULE_PATHNAME', 'ppl_span_timestamptz' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- The different values in order, for a window, which takes no DISTINCT
CREATE FUNCTION ppl.tally_add(internal, anyelement) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_tally_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.values_final(internal, anyelement) RETURNS anyarray
	AS 'MODULE_PATHNAME', 'ppl_values_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE ppl.distinct_values(anyelement) (
	SFUNC = ppl.tally_add, STYPE = internal, FINALFUNC = ppl.values_final, FINALFUNC_EXTRA, PARALLEL = SAFE);

-- Percentiles, modes and values over a growing or sliding window; runtime/slide.h explains the arguments
CREATE FUNCTION ppl.moving_percentile(place int8, anyelement, percent float8, length int8, with_current bool) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_moving_percentile' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_mode(place int8, anyelement, length int8, with_current bool) RETURNS anyelement
	AS 'MODULE_PATHNAME', 'ppl_moving_mode' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION ppl.moving_values(place int8, anyelement, length int8, with_current bool) RETURNS anyarray
	AS 'MODULE_PATHNAME', 'ppl_moving_values' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;

-- Times by a format
CREATE FUNCTION ppl.date_format(value timestamp, format text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_write_date_format' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
CREATE FUNCTION ppl.time_format(value timestamp, format text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_write_time_format' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
CREATE FUNCTION ppl.strftime(value timestamptz, format text, zone text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_write_strftime' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
CREATE FUNCTION ppl.str_to_date(value text, format text, today date) RETURNS timestamp
	AS 'MODULE_PATHNAME', 'ppl_read_str_to_date' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
CREATE FUNCTION ppl.strptime(value text, format text, zone text) RETURNS timestamptz
	AS 'MODULE_PATHNAME', 'ppl_read_strptime' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;

-- Dates and times as text
CREATE FUNCTION ppl.to_instant(value text, zone text) RETURNS timestamptz
	AS 'MODULE_PATHNAME', 'ppl_text_to_instant' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.to_wall_clock(value text, zone text) RETURNS timestamp
	AS 'MODULE_PATHNAME', 'ppl_text_to_wall' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.to_date(value text, zone text) RETURNS date
	AS 'MODULE_PATHNAME', 'ppl_text_to_date' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.to_time(value text, zone text, date_is_midnight boolean) RETURNS time
	AS 'MODULE_PATHNAME', 'ppl_text_to_time' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.time_text(value timestamp) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_wall_to_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.time_text(value date) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_date_to_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.time_text(value interval) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_interval_to_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;

-- Columns that depend on the data.  It drops the plans of the process that it runs in, so that has to be the leader.
CREATE FUNCTION ppl.unforeseen(value text, command text, remedy text, tables regclass[]) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_unforeseen' LANGUAGE c VOLATILE STRICT PARALLEL RESTRICTED;

-- Any value as JSON
CREATE FUNCTION ppl.to_variant(text) RETURNS jsonb
	AS 'to_jsonb' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_variant(numeric) RETURNS jsonb
	AS 'to_jsonb' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_variant(boolean) RETURNS jsonb
	AS 'to_jsonb' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.to_object(anyelement) RETURNS jsonb
	AS 'to_jsonb' LANGUAGE internal STABLE STRICT PARALLEL SAFE COST 20
	SET TimeZone = 'UTC' SET DateStyle = 'ISO' SET IntervalStyle = 'postgres';

-- JSON values as what they are
CREATE FUNCTION ppl.variant_text(jsonb) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_variant_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_number(jsonb) RETURNS numeric
	AS 'MODULE_PATHNAME', 'ppl_variant_number' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_double(jsonb) RETURNS float8
	AS 'MODULE_PATHNAME', 'ppl_variant_double' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_time_text(jsonb, needs_date boolean) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_variant_time_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_address_text(jsonb) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_variant_address_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_array(jsonb) RETURNS jsonb[]
	AS 'MODULE_PATHNAME', 'ppl_variant_array' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_total(jsonb) RETURNS numeric
	AS 'MODULE_PATHNAME', 'ppl_variant_total' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_accum(float8[], jsonb) RETURNS float8[]
	AS 'MODULE_PATHNAME', 'ppl_variant_accum' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE AGGREGATE ppl.variant_avg(jsonb) (
	SFUNC = ppl.variant_accum, STYPE = float8[], INITCOND = '{0,0,0}',
	COMBINEFUNC = float8_combine, FINALFUNC = float8_avg, PARALLEL = SAFE
);

-- jsonb in an order that no locale changes, for sorting
CREATE TYPE ppl.variant;
CREATE FUNCTION ppl.variant_in(cstring) RETURNS ppl.variant
	AS 'jsonb_in' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_out(ppl.variant) RETURNS cstring
	AS 'jsonb_out' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE TYPE ppl.variant (INPUT = ppl.variant_in, OUTPUT = ppl.variant_out, LIKE = jsonb);
CREATE CAST (jsonb AS ppl.variant) WITHOUT FUNCTION;
CREATE CAST (ppl.variant AS jsonb) WITHOUT FUNCTION AS IMPLICIT;

CREATE FUNCTION ppl.variant_cmp(ppl.variant, ppl.variant) RETURNS int
	AS 'MODULE_PATHNAME', 'ppl_variant_cmp' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_sortsupport(internal) RETURNS void
	AS 'MODULE_PATHNAME', 'ppl_variant_sortsupport' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_lt(ppl.variant, ppl.variant) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_variant_lt' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_le(ppl.variant, ppl.variant) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_variant_le' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_eq(ppl.variant, ppl.variant) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_variant_eq' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_ge(ppl.variant, ppl.variant) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_variant_ge' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_gt(ppl.variant, ppl.variant) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_variant_gt' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR ppl.< (LEFTARG = ppl.variant, RIGHTARG = ppl.variant, FUNCTION = ppl.variant_lt);
CREATE OPERATOR ppl.<= (LEFTARG = ppl.variant, RIGHTARG = ppl.variant, FUNCTION = ppl.variant_le);
CREATE OPERATOR ppl.= (LEFTARG = ppl.variant, RIGHTARG = ppl.variant, FUNCTION = ppl.variant_eq);
CREATE OPERATOR ppl.>= (LEFTARG = ppl.variant, RIGHTARG = ppl.variant, FUNCTION = ppl.variant_ge);
CREATE OPERATOR ppl.> (LEFTARG = ppl.variant, RIGHTARG = ppl.variant, FUNCTION = ppl.variant_gt);
CREATE OPERATOR CLASS ppl.variant_ops DEFAULT FOR TYPE ppl.variant USING btree AS
	OPERATOR 1 ppl.<, OPERATOR 2 ppl.<=, OPERATOR 3 ppl.=, OPERATOR 4 ppl.>=, OPERATOR 5 ppl.>,
	FUNCTION 1 ppl.variant_cmp(ppl.variant, ppl.variant), FUNCTION 2 ppl.variant_sortsupport(internal);

-- Comparisons that convert, and match any element of an array
CREATE FUNCTION ppl.variant_is(value jsonb, op text, other jsonb) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_variant_is' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_is(value jsonb, op text, other timestamptz, zone text) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_variant_time_is' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.variant_like(value jsonb, pattern text, case_sensitive boolean) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_variant_like' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
CREATE FUNCTION ppl.variant_equals(value jsonb, other jsonb) RETURNS boolean
	AS 'MODULE_PATHNAME', 'ppl_variant_equals' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR ppl.== (LEFTARG = jsonb, RIGHTARG = jsonb, FUNCTION = ppl.variant_equals, RESTRICT = eqsel, JOIN = eqjoinsel);

CREATE FUNCTION ppl.variant_gin_keys(jsonb, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_variant_gin_keys' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_gin_query(jsonb, internal, int2, internal, internal, internal, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'ppl_variant_gin_query' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.variant_gin_consistent(internal, int2, jsonb, int4, internal, internal, internal) RETURNS "char"
	AS 'MODULE_PATHNAME', 'ppl_variant_gin_consistent' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR CLASS ppl.value_ops FOR TYPE jsonb USING gin AS
	OPERATOR 1 ppl.==,
	FUNCTION 1 btint4cmp(int4, int4),
	FUNCTION 2 ppl.variant_gin_keys(jsonb, internal),
	FUNCTION 3 ppl.variant_gin_query(jsonb, internal, int2, internal, internal, internal, internal),
	FUNCTION 6 ppl.variant_gin_consistent(internal, int2, jsonb, int4, internal, internal, internal),
	STORAGE int4;

-- The wildcards in the pattern of a log message
CREATE FUNCTION ppl.number_wildcards(pattern text) RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_number_wildcards' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 40;
CREATE FUNCTION ppl.wildcard_values(pattern text, messages text[]) RETURNS jsonb
	AS 'MODULE_PATHNAME', 'ppl_wildcard_values' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 200;

-- Time zones
CREATE FUNCTION ppl.session_zone() RETURNS text
	AS 'MODULE_PATHNAME', 'ppl_session_zone' LANGUAGE c STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.wall_clock(instant timestamptz, zone text) RETURNS timestamp
	AS 'MODULE_PATHNAME', 'ppl_instant_to_wall' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.instant(wall_clock timestamp, zone text) RETURNS timestamptz
	AS 'MODULE_PATHNAME', 'ppl_wall_to_instant' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION ppl.date_add(instant timestamptz, amount interval, zone text) RETURNS timestamptz
	AS 'MODULE_PATHNAME', 'ppl_date_add' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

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
