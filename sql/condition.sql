-- Functions that test values and choose between them.
CREATE SCHEMA t_condition;
SET search_path = t_condition, public;
\pset null '∅'
CREATE TABLE t (id int, s text, n int);
INSERT INTO t VALUES (1, 'a', 10), (2, '', NULL), (3, '  ', 30), (4, NULL, 40), (5, NULL, NULL);

SELECT * FROM ppl($$source=t | eval a = isnull(s), b = ispresent(s), c = s is not null, d = isempty(s), e = isblank(s), f = isempty(n) | sort id$$);

-- Mixed types become strings, so that no value is lost.
SELECT * FROM ppl($$source=t | eval a = coalesce(s, n, 'none'), b = coalesce(n, 0.5), c = ifnull(n, 'none'), d = if(n > 10, n, 'low'), e = nullif(n, 30.0), f = nullif(s, '') | sort id$$);

-- Only in coalesce is an unknown field null.
SELECT * FROM ppl($$source=t | eval a = coalesce(nope, n), b = coalesce(upper(nope), s), c = coalesce(nope), d = typeof(coalesce(null, n)) | sort id$$);
SELECT * FROM ppl($$source=t | eval a = ifnull(nope, n)$$);

SELECT * FROM ppl($$source=t | eval a = case(n < 20, 'low', n < 40, 'middle' else 'other'), b = case(n < 20, 1, n < 40, 2.5) | sort id$$);
SELECT * FROM ppl($$source=t | eval a = case(n < 20, 1 else 'other')$$);
SELECT * FROM ppl($$source=t | eval a = case(n < 20, 1, n, 2)$$);
SELECT * FROM ppl($$source=t | eval a = case(n < 20)$$);
SELECT * FROM ppl($$source=t | eval a = nullif(n, 'a')$$);
SELECT * FROM ppl($$source=t | eval a = if(n, 1, 2)$$);
SELECT * FROM ppl($$source=t | eval a = coalesce()$$);

SET client_min_messages = warning;
DROP SCHEMA t_condition CASCADE;
