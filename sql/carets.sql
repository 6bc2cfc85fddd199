-- An error in PPL text points at its place, however the literal is spelled.
CREATE SCHEMA t_carets;
SET search_path = t_carets, public;
CREATE TABLE w (s text);

SELECT * FROM ppl('source=w | fields zzz');
SELECT * FROM ppl('source=w | where s = ''a'' | fields zzz');
SELECT 'é', * FROM ppl('source=w | where s = "żółć" | fields zzz');
SELECT * FROM ppl($$source=w | where s = 'é' | fields zzz$$);
SELECT * FROM ppl($ppl$
  source=w
  | fields zzz $ppl$);

-- Escapes
SELECT * FROM ppl(E'source=w\n| where s = \'\\\\\'\t| fields zzz');
SELECT * FROM ppl(e'source=w | where s = "\x41\101\xc3\xa9" | fields zzz');
SELECT * FROM ppl(E'source=w|where s="\u00e9\U0001F600\uD83D\uDE00"|fields zzz');
SET standard_conforming_strings = off;
SET escape_string_warning = off;
SELECT * FROM ppl('source=w | where s = \'a\' | fields zzz');
RESET standard_conforming_strings;

-- A literal in several parts
SELECT * FROM ppl('source=w | where s = '
                  '''a'' | fields '
                  'zzz');

-- At the end of the text
SELECT * FROM ppl('source=w | where s =');

-- In the second of two calls, and in the statement after a call
SELECT * FROM ppl('source=w') a, ppl('source=w | fields zzz') b;
SELECT * FROM ppl('source=w') WHERE zzz;

-- Inside a function's statement
DO $$ BEGIN PERFORM * FROM ppl('source=w | where s = ''a'' | fields zzz'); END $$;

-- With no literal to point into, the text is shown by itself.
SELECT * FROM ppl(U&'source=w | fields \007Azz');
SELECT * FROM ppl.json('source=w | fields ' || 'zzz');
SELECT * FROM ppl(lower('SOURCE=W | FIELDS ZZZ')) AS t(s text);

DROP TABLE w;
DROP SCHEMA t_carets;
