-- String functions and digests.
CREATE SCHEMA t_string;
SET search_path = t_string, public;
\pset null '∅'
CREATE TABLE one AS SELECT;
CREATE TABLE words (id int, w varchar(20));
INSERT INTO words VALUES (1, 'Straße'), (2, 'ΟΔΟΣ'), (3, ' 50%_x '), (4, ''), (5, NULL);

SELECT * FROM ppl($$source=words | eval u = upper(w), l = lower(w), n = length(w), r = reverse(w), a = ascii(w), c = concat('<', trim(w), '>'), s = concat_ws('|', ltrim(w), rtrim(w), 'z') | sort id$$);
SELECT * FROM ppl($$source=one | eval a = substring('héllo', 2), b = substr('héllo', 0, 3), c = substring('héllo', 9), d = left('héllo', 2), e = right('héllo', 1 + 3), f = left('a', -1), g = right('ab', -1), h = left('a', null)$$);
SELECT * FROM ppl($$source=one | eval a = locate('l', 'héllo'), b = locate('l', 'héllo', 4), c = locate('l', 'héllo', 5), d = locate('l', 'héllo', -1), e = locate('l', 'héllo', -3), f = position('o' in 'héllo'), g = position('x' in 'héllo')$$);
SELECT * FROM ppl($$source=one | eval a = strcmp('Z', 'a'), b = strcmp('a', 'a'), c = strcmp('é', 'z')$$);
SELECT * FROM ppl($$source=one | eval a = locate('l', 'hello', 0)$$);
SELECT * FROM ppl($$source=one | eval a = substring('hello', 1, -1)$$);
SELECT * FROM ppl($$source=one | eval a = upper(1)$$);
SELECT u = upper(s COLLATE "C") AND l = lower(s COLLATE "C") AS agree
FROM ppl('source=one | eval s = concat($1), u = upper(s), l = lower(s)', (SELECT string_agg(chr(i), '') FROM generate_series(1, 127) i));

-- like ignores case unless told otherwise; contains takes its text literally.
SELECT * FROM ppl($$source=words | eval a = like(w, 'STRA_E'), b = like(w, 'STRA%', true), c = like(w, 'stra%', id > 1), d = w like 'οδοσ', e = w not ilike '%Σ', f = like(w, '%\\%\\_%'), g = w contains '%_X', h = w contains 'ßE', i = ilike('straße', w) | sort id$$);
SELECT * FROM ppl($$source=words | where w contains w$$);
SELECT * FROM ppl('source=words | where w contains $1', 'AßE');

-- Indexes serve like.
CREATE EXTENSION pg_trgm SCHEMA t_string;
CREATE TABLE lines AS SELECT md5(i::text) COLLATE "C" AS line FROM generate_series(1, 1000) i UNION ALL SELECT 'Timed Out';
CREATE INDEX ON lines (line);
SET enable_seqscan = off;
SET enable_indexonlyscan = off;
SET enable_indexscan = off;
EXPLAIN (COSTS OFF) SELECT * FROM ppl($$source=lines | where like(line, 'Timed%', true)$$);
CREATE INDEX lines_trigrams ON lines USING gin (line gin_trgm_ops);
EXPLAIN (COSTS OFF) SELECT * FROM ppl($$source=lines | where line contains 'TIMED'$$);
SELECT * FROM ppl($$source=lines | where line contains 'TIMED'$$);
RESET enable_seqscan;

SELECT * FROM ppl($$source=one | eval a = md5('é'), b = sha1('abc'), c = crc32('123456789'), d = md5(null)$$);
SELECT a = encode(sha224('abc'), 'hex') AND b = encode(sha256('abc'), 'hex') AND c = encode(sha384('abc'), 'hex') AND d = encode(sha512('abc'), 'hex') AS agree
FROM ppl($$source=one | eval a = sha2('abc', 224), b = sha2('abc', 256), c = sha2('abc', 384), d = sha2('abc', 512)$$);
SELECT * FROM ppl($$source=one | eval a = sha2('abc', 100)$$);

SET client_min_messages = warning;
DROP SCHEMA t_string CASCADE;
