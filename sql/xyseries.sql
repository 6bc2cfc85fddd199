CREATE SCHEMA t_xyseries;
SET search_path = t_xyseries, public;
\pset null '∅'
CREATE TABLE hits (url text, status int, ok boolean, ms float8, who text, token uuid, tags text[]);
INSERT INTO hits VALUES
    ('/b', 200, true, 1.5, 'ada', '00000000-0000-0000-0000-000000000002', '{x}'),
    ('/b', 200, true, 2.5, 'Zed', '00000000-0000-0000-0000-000000000001', '{x}'),
    ('/a', 404, false, 3, 'bob', NULL, NULL),
    ('/c', 302, NULL, 4, NULL, NULL, NULL),
    (NULL, 200, true, 5, 'cy', NULL, NULL);

-- A row for each x, null last, even where no cell has a value.
SELECT * FROM ppl('source=hits | stats count() as n by url, status | xyseries url status in ("404", "200", "404") n');
SELECT * FROM ppl('source=hits | xyseries url status in ("200", "404") ms who');
SELECT * FROM ppl('source=hits | where url = "/b" | xyseries sep="_" url status in ("200") ok, token');
SELECT * FROM ppl('source=hits | where url = "/b" | xyseries format="$VAL$/$AGG$" url who in ("$AGG$", "ada") ms');
SELECT * FROM ppl('source=hits | where ms > 9 | xyseries url status in ("200") ms');

-- Names are compared as text.
SELECT * FROM ppl('source=hits | xyseries status ok in ("TRUE", "true", "FALSE") ms');
SELECT * FROM ppl('source=hits | xyseries ok status in ("0200", "x", "200") ms');
SELECT * FROM ppl('source=hits | xyseries ok ms in ("3.0", "3") status');

-- Any command may follow.
SELECT * FROM ppl('source=hits | xyseries url status in ("200", "404") ms | eval total = ifnull(`200`, 0) + ifnull(`404`, 0)
                   | where total > 0 | head 2 | reverse');

-- A view holds filtered aggregates, and needs only the columns that it uses.
CREATE VIEW wide AS SELECT * FROM ppl('source=hits | xyseries url status in ("200") ms');
ALTER TABLE hits DROP COLUMN token;
SELECT pg_get_viewdef('wide') ~ 'max\((hits\.)?ms\) FILTER \(WHERE \((hits\.)?status = 200\)\)' AS filtered;
DROP VIEW wide;

-- With no list the columns come from the data: sorted, numbers as numbers, null last.
SELECT * FROM ppl('source=hits | stats count() as n by url, status | xyseries url status n');
SELECT * FROM ppl('source=hits | eval size = if(isnull(who), who, if(ms < 3, "10", if(ms < 4, "big", "9")))
                   | xyseries ok size ms, status sep="/"');
SELECT * FROM ppl('source=hits | where ms > 9 | xyseries url status ms');

-- A value that came later is never dropped, even if no cell is read.
CREATE VIEW wide AS SELECT * FROM ppl('source=hits | xyseries url status ms');
PREPARE counted AS SELECT count(*) FROM ppl('source=hits | xyseries url status ms');
EXECUTE counted;
INSERT INTO hits VALUES ('/d', 500, false, 6);
EXECUTE counted;
EXECUTE counted;
SELECT url FROM wide;
DROP VIEW wide;

-- The probe gives up once it has seen too many: the last row would raise another error.
CREATE TABLE many AS SELECT n, CASE WHEN n = 9999 THEN 9223372036854775807 ELSE n END AS big FROM generate_series(1, 9999) n;
ANALYZE many;
SELECT * FROM ppl('source=many | eval k = big + 1 | xyseries n k n');
WITH w AS (TABLE hits) SELECT * FROM ppl('source=w | xyseries url status ms');
SELECT * FROM ppl('source=hits | where ms > $1 | xyseries url status ms', 1);

-- untable undoes a pivot, but for the nulls.
SELECT * FROM ppl('source=hits | sort - ms | head 2 | fields url, who, ms | untable url field value');
CREATE TABLE cells AS
SELECT nullif(x, 7) AS x, 'k' || k AS k, nullif(hashint4(x * 100 + k) % 5, 0) AS v
FROM generate_series(1, 50) x, generate_series(1, 30) k WHERE hashint4(x * k) % 3 <> 0;
WITH back AS (SELECT * FROM ppl('source=cells | xyseries x k v | untable x k v')), sent AS (SELECT * FROM cells WHERE v IS NOT NULL)
SELECT (SELECT count(*) > 500 FROM back) AS many, count(*) AS differences
FROM ((TABLE back EXCEPT ALL TABLE sent) UNION ALL (TABLE sent EXCEPT ALL TABLE back)) d;
SELECT * FROM ppl('source=cells | untable x x v');
DROP TABLE many, cells;

SELECT * FROM ppl('source=hits | xyseries url status in () ms');
SELECT * FROM ppl('source=hits | xyseries url status in ("200") ms, ms');
SELECT * FROM ppl('source=hits | xyseries url tags in ("x") ms');
SELECT * FROM ppl('source=hits | xyseries url who in ("url") ms');
SELECT * FROM ppl('source=hits | xyseries format="$VAL$" url who in ("a") ms, ok');
SELECT format('SELECT * FROM ppl(%L)', 'source=hits | xyseries url status in (' || string_agg('"' || n || '"', ',') || ') ms, who') AS q
FROM generate_series(1, 832) n \gset
\set VERBOSITY terse
:q;

DROP TABLE hits;
DROP SCHEMA t_xyseries;
