-- Java's regular expressions, and the functions that take them.
\pset null '∅'

SELECT * FROM ppl($$makeresults | eval a = regexp_match('GET /cart', '^GET'), b = regex_match('GET', 'get'),
	c = 'x1' regexp '\d', d = regexp_match(null, 'a'), e = regexp_match('a', null) | fields a, b, c, d, e$$);
SELECT * FROM ppl($$makeresults | eval a = replace('a.b.c', '\.', '-'), b = regexp_replace('ab', '(a)(b)', '$2\1'),
	c = replace('ab', '(?<first>a)', '${first}\$'), d = replace('ab', '(x)?b', '[$1]'), e = replace('aé', 'x*', '-'),
	f = replace('a', '(a)', '$10'), g = replace(null, 'a', 'b') | fields a, b, c, d, e, f, g$$);

-- Where PCRE2 left to itself would differ, or refuse.  Shows those that do not get Java's answer.
SELECT pattern, to_json(subject) AS subject, to_json(ppl.regexp_replace(subject, pattern, '<$0>', 0)) AS marked
FROM (VALUES
	('.', E'a\r\n\013', E'<a>\r\n<\013>'),
	('.', U&'a\2028é', U&'<a>\2028<é>'),
	('(?s).', E'\r', E'<\r>'),
	('(?d).', E'\r\n', E'<\r>\n'),
	('$', E'a\r\n', E'a<>\r\n<>'),
	('a\Z', E'a\r', E'<a>\r'),
	('(?m)^', E'a\r\nb\r', E'<>a\r\n<>b\r'),
	('(?m)$', E'a\r\nb', E'a<>\r\nb<>'),
	('(?i)[a-bé]|é', 'ABÉé', '<A><B>É<é>'),
	('(?iu)é', 'Éé', '<É><é>'),
	('(a(?i)b)c', 'aBc aBC', '<aBc> aBC'),
	('(?i)(a)\1', 'aA', '<aA>'),
	('\w+', 'née', '<n>é<e>'),
	('(?U)\b\w+\b', 'née x', '<née> <x>'),
	('[a-z&&[^aeiou]]+', 'abcde', 'a<bcd>e'),
	('[^a[0-9]]', 'a1b', 'a1<b>'),
	('[]a-]', ']-b', '<]><->b'),
	('[^\p{Lu}\S]', 'é ', 'é< >'),
	('\p{Alpha}+', 'née', '<n>é<e>'),
	('\p{IsAlphabetic}+\P{Alnum}', 'née!', '<née!>'),
	('\p{IsGreek}\p{script=Latin}\pN', 'αa1', '<αa1>'),
	('\u00e9\0101\x42\x{43}\cI\uD83D\uDE00', E'éABC\t😀', E'<éABC\t😀>'),
	('\Qa.\E+', 'a..', '<a..>'),
	(E'(?x) a [b c] # comment\n \\  d', 'ac d', '<ac d>'),
	('(?<a_rather_long_name_for_a_group_to_have>a)\k<a_rather_long_name_for_a_group_to_have>', 'aa', '<aa>'),
	('(a)\11', 'aa1', '<aa1>'),
	('(?<=a|bc)x(?!y)', 'axbcxaxy', 'a<x>bc<x>axy'),
	('a*', 'baa', '<>b<aa><>')
) AS cases(pattern, subject, expected)
WHERE ppl.regexp_replace(subject, pattern, '<$0>', 0) IS DISTINCT FROM expected;

-- A pattern may change from row to row, and from call to call.
SELECT count(*) FROM generate_series(1, 1000) i WHERE ppl.regexp_like('n' || i % 300, '^n' || i % 150 || '$');
DO $$
DECLARE
	pattern text;
BEGIN
	FOREACH pattern IN ARRAY '{a,b}'::text[] LOOP
		RAISE NOTICE '%: %', pattern, ppl.regexp_like('a', pattern);
	END LOOP;
END $$;

-- Calls share remembered matches, short and long, and never get another subject's.
SELECT count(*) FROM generate_series(1, 3000) i, concat(repeat(' ', i % 7 * 500), i % 700, '=', i % 3) s
WHERE ppl.regexp_extract(s, '(\d+)=(\d)', 1) = (i % 700)::text AND ppl.regexp_extract(s, '(\d+)=(\d)', 2) = (i % 3)::text;
SELECT ppl.regexp_extract('a', '(a)', -1) AS below, ppl.regexp_extract('a', '(a)', 2) AS above;

-- Long subjects.
SELECT ppl.regexp_like(repeat('ab', 200000) || '!', '^(a|b)*!') AS deep,
	ppl.regexp_extract(repeat('é ', 500000) || 'id=7', 'id=(\d+)', 1) AS far;

-- A catastrophic pattern is an error, or can be cancelled.
SELECT ppl.regexp_like(repeat('a', 40) || '!b', '^(a+)+b$');
SET statement_timeout = '10ms';
SELECT ppl.regexp_like(repeat('a', 200000) || '!b', 'a*a*a*b!');
SELECT ppl.regexp_like(repeat('a', 50) || '!b', repeat('(a|a)', 44) || 'b');
SELECT ppl.regexp_like(repeat(repeat('a', 59999) || 'b', 20), '[ac]{60000}');
RESET statement_timeout;

-- A constant is checked even if there are no rows.
SELECT * FROM ppl($$makeresults | where false | eval a = regexp_match('a', 'a(b')$$);
SELECT * FROM ppl($$makeresults | where false | eval a = replace('a', '(a)', '$2')$$);
SELECT * FROM ppl($$makeresults | eval a = replace('a', '(a)', '${b}')$$);
SELECT * FROM ppl($$makeresults | eval a = replace('a', 'a', 'US$')$$);
SELECT ppl.regexp_replace('a', 'a', '\', 0);

CREATE FUNCTION pg_temp.refusal(pattern text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
	RETURN ppl.regexp_like('a', pattern);
EXCEPTION WHEN OTHERS THEN
	RETURN SQLSTATE || ' ' || SQLERRM;
END $$;
SELECT pattern, pg_temp.refusal(pattern)
FROM unnest(ARRAY['a)', '[a', '[b-a]', '*a', 'a**', '{"a"', 'a{,2}', 'a\', '\y', '\xg', '\p{', '\k<a>', '(?<1a>b)',
	'(?<a-b>c)', '(?<a>b)(?<a>c)', '(?R)', '(*ACCEPT)']) pattern;
SELECT left(pg_temp.refusal(pattern), 5) AS sqlstate
FROM unnest(ARRAY['\p{Nothing}', '(?<=a+)b', repeat('[', 1000), repeat('a', 300000)]) pattern;
