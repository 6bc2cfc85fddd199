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
