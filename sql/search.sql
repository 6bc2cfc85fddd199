-- The search command's terms.
CREATE SCHEMA t_search;
SET search_path = t_search, public;
CREATE TABLE logs (
	id int, "@timestamp" timestamptz, host text, status int, took real, ok boolean, client inet, day date,
	message text, tags text[], ports int[], attrs jsonb, source text
);
INSERT INTO logs VALUES
	(1, '2025-03-01 09:00:00.5Z', 'web-1', 200, 1.1, true, '10.0.0.1', '2025-03-01', 'Connection timed out for Alice',
	 '{shop,mobile}', '{80,443}', '{"user": {"name": "ann", "age": 30}, "path": "C:\\Users\\ann"}', 'app'),
	(2, '2025-03-01 23:30:00Z', 'web-2', 404, 2.5, false, '10.0.1.7', '2025-03-02', 'out of time: connections refused',
	 '{shop}', '{8080}', '{"user": [{"name": "bob", "age": 9}, {"name": "cy"}], "msg": "Disk full", "keyword": "k"}', 'cron'),
	(3, '2025-03-02 00:00:00Z', 'WEB-1', 500, NULL, NULL, '2001:db8::1', NULL, 'mail to bob@example.com gave 404',
	 '{}', NULL, '{"user": null}', NULL),
	(4, now() - interval '10 minutes', 'db*50%', NULL, 0, true, NULL, NULL, NULL, NULL, NULL, NULL, 'cmd /c dir');

-- The ids that each query finds, or its error.
CREATE FUNCTION found(query text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
	RETURN (SELECT string_agg(id::text, ' ' ORDER BY id) FROM ppl(query || ' | fields id') AS t(id int));
EXCEPTION WHEN OTHERS THEN
	RETURN SQLSTATE || ' ' || SQLERRM;
END $$;
CREATE FUNCTION try(VARIADIC text[]) RETURNS TABLE (terms text, ids text) LANGUAGE sql
	AS $$ SELECT t, found('source=logs ' || t) FROM unnest($1) t $$;

-- Terms go on either side of the source, and after a pipe, where "source" is a field.
SELECT q, found(q) FROM unnest(ARRAY['search status>200 source=logs ok=false', 'connection index=logs',
	'source=logs source=app', 'source=logs | eval n = id * 2 | search n>=4 NOT source=cron',
	'source=logs | where id in [source=logs status=404 | fields id]']) q;

-- OR binds tighter than AND.  NOT keeps rows that lack the field, and != does not.
SELECT * FROM try('status=200 OR status=404 AND ok=false', 'status=200 or (status=404 and ok=false)', 'NOT status=200',
	'status!=200', 'NOT NOT status=200', 'NOT (status=200 OR ok=false)', 'status IN (200, 500, x)', 'host IN (WEB-1, db*)',
	'status=*', 'tags=*', 'attrs.user=*', '*', 'status=999', 'nope=1', 'nope!=1', 'NOT nope=1');

-- A label is compared whole, and a message by its words.
SELECT * FROM try('host=web-1', 'host=web', 'host=web-*', 'host="???-1"', 'host="db\*50%"', 'host="db\*5_*"', 'host>web-1',
	'source="cmd /c *"', 'message=CONNECTION', 'message=connection*', 'message="timed out"', 'message="out timed"',
	'message="alice-bob"', 'message!=alice', 'message.keyword=alice', 'message.keyword=Conn*', 'message="!!"',
	'attrs.msg.keyword="Disk full"', 'attrs.msg.keyword=Disk', 'attrs.keyword=k');
SELECT name, found(format('source=logs | rename message as `%s` | search `%1$s`=alice', name)) AS by_words
FROM unnest('{MSG,_raw,errorMessage,log_message,a.text,severityText,status_text,catalog}'::text[]) name;

-- Comments decide otherwise.
COMMENT ON COLUMN logs.host IS '@ppl text';
COMMENT ON COLUMN logs.message IS 'As received. @ppl keyword';
CREATE TABLE logs_old (id int, host text);
SELECT * FROM try('host=web', 'message=alice', 'alice', 'message="Connection timed out for Alice"', ', logs_old host=web');
COMMENT ON COLUMN logs.host IS NULL;
COMMENT ON COLUMN logs.message IS NULL;

-- Free text looks in every field.
SELECT * FROM try('alice', 'out connection', '"timed out"', 'web-1', 'web-*', 'mobile', '"shop mobile"', 'cy', '404', '8080',
	'10.0.1.7', '2025-03-02', 'name');

-- A term is read in the field's type, and matches nothing if it cannot be.
SELECT * FROM try('status="404"', 'status=404.0', 'status>2e2', 'status=abc', 'status=4*', 'status>-1 status<=404', 'took=1.1',
	'took=2.5d', 'ok=TRUE', 'ok=1', 'client=10.0.0.1', 'client=10.0.0.0/16', 'client="2001:db8::/32"', 'client>10.0.0.9',
	'client=10.0', 'tags=shop', 'tags!=mobile', 'tags=mob*', 'ports=443', 'ports>1000', 'attrs.user.name=cy',
	'attrs.user.name=c*', 'attrs.user.age>10', 'attrs.user.age=9.0', 'attrs.msg=disk', 'attrs.path="C:\Users\ann"',
	'attrs.path="C:\\\\Users\\\\*"');

-- A time covers the whole of its last unit.
SELECT * FROM try('@timestamp=2025-03-01', '@timestamp>2025-03-01', '@timestamp<="2025-03-01T09:00:00Z"',
	'@timestamp<"2025-03-01 10:00:01+01:00"', '@timestamp="2025-03-01 23:30"', '@timestamp=1740873600000', '@timestamp>now-1h',
	'@timestamp<="2025-02-28||+1d/d"', '@timestamp=soon', 'day=2025-03-02', 'day<2025-03-02', 'day>2025-03-01', 'earliest=-1h',
	'latest=-1d@d', $$earliest='2025-03-01 23:30:00' latest=1740873600$$, $$latest='2025-03-01 09:00:00'$$,
	'NOT earliest=-1h', 'earliest=whenever');

-- A parameter is a value, never a pattern.
SELECT id FROM ppl('source=logs host=$1 status<$2 message=$3 | fields id', 'web-1', 300, 'TIMED out');
SELECT id FROM ppl('source=logs host IN ($1, web-2) OR $2 | fields id', 'web*', 'example.com');

-- Ordinary indexes serve whole values.
CREATE INDEX ON logs (host);
CREATE INDEX ON logs (status);
SET enable_seqscan = off;
SET enable_bitmapscan = off;
SET ppl.enable_batch = off;
EXPLAIN (COSTS OFF) SELECT * FROM ppl('source=logs host="web-1" | fields id');
EXPLAIN (COSTS OFF) SELECT * FROM ppl('source=logs status IN (404, 500) | fields id');

SELECT * FROM try('status=', '(status=200', '()', 'a OR', 'a AND OR b', 'NOT', 'status IN ()', 'a, b', '| search');
SELECT * FROM ppl('search status=200');
SELECT left(found('source=logs ' || repeat('(', 100000) || 'a'), 5);
SELECT found('source=logs status IN (' || string_agg(n::text, ',') || ')') FROM generate_series(300, 20000) n;

SET client_min_messages = warning;
DROP SCHEMA t_search CASCADE;
