-- The relevance functions, the words that they find, and their index.
CREATE SCHEMA t_relevance;
SET search_path = t_relevance, public;
CREATE TABLE docs (id int, title varchar(80), body text, tags text[], extra jsonb, pages int, made timestamptz);
INSERT INTO docs VALUES
	(1, 'The quick brown fox', 'jumps over the lazy dog', '{"red fox",animal}', '{"a": {"b": "deep blue"}}', 10, '2025-01-01 00:30Z'),
	(2, 'Quick fox', 'A dog, a DOG and a fox!', '{red,"fox hunt"}', '{"n": [1.50, true]}', 20, '2025-01-02 00:30Z'),
	(3, 'Brown bread', 'quick to bake; don''t rush', '{}', '{}', 30, NULL),
	(4, 'ÉCOLE Straße 東京 カタカナ', 'v1.2.3 a_b www.example.com 1,000 x-ray key:value it’s', NULL, NULL, NULL, NULL),
	(5, NULL, NULL, NULL, NULL, NULL, NULL);

-- The ids that each condition finds, or its error.
CREATE FUNCTION found(condition text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
	RETURN (SELECT string_agg(id::text, ' ' ORDER BY id)
			FROM ppl('source=docs | where ' || condition || ' | fields id') AS t(id int));
EXCEPTION WHEN OTHERS THEN
	RETURN SQLSTATE || ' ' || SQLERRM;
END $$;
CREATE TABLE tried (condition text, ids text);
CREATE FUNCTION try(form text, VARIADIC text[]) RETURNS TABLE (arguments text, ids text) LANGUAGE sql AS $$
	INSERT INTO tried SELECT format(form, a), found(format(form, a)) FROM unnest($2) a;
	SELECT a, found(format(form, a)) FROM unnest($2) a
$$;

-- Word boundaries and letter case
SELECT * FROM try('match(body, "%s")', 'DOG', 'don', 'don''t', 'v1.2.3', 'v1', 'a_b', 'example', 'www.example.com', '1,000', 'ray',
	'key', 'it’s', '...');
SELECT * FROM try('match(title, "%s")', 'école', 'ecole', 'STRAßE', '京', 'カタカナ', 'カタ');

SELECT * FROM try('match(%s)', 'title, "fox bread"', '"title", "quick brown", operator=AND',
	'title, "quick brown fox", minimum_should_match=2', 'title, "quick brown fox", minimum_should_match="-1"',
	'title, "quick brown fox", minimum_should_match="100%"', 'title, "quick brown fox", minimum_should_match="3<1"',
	'title, "quick brown fox", minimum_should_match="1<3 2<34%"', 'title, "quick fox", minimum_should_match=3',
	'title, qiuck, fuzziness=1', 'title, qiuck, fuzziness=1, fuzzy_transpositions=false', 'title, "bx", fuzziness=AUTO',
	'title, "bx", fuzziness="AUTO:1,2"', 'title, crown, fuzziness=1, prefix_length=1', 'title, "ecole", fuzziness=1',
	'title, "", zero_terms_query=ALL', 'body, "the dogs", analyzer=english, operator=and', 'body, the, analyzer=stop',
	'body, Dog, analyzer=whitespace', 'body, dog2, analyzer=simple', 'title.keyword, "Quick fox"', 'title.keyword, fox',
	'tags, fox', 'extra, blue', 'extra.a.b, deep', 'extra.n, 1.5', 'pages, 20, boost=2.5', 'pages, x, lenient=true');
SELECT * FROM try('not %s', 'match(title, fox)', 'match(pages, 10)', 'query_string("title:fox OR pages:>25")');

SELECT * FROM try('match_phrase(%s)', 'title, "quick fox"', 'title, "quick fox", slop=1', 'title, "fox quick", slop=1',
	'title, "fox quick", slop=2', 'body, "dog dog"', 'body, "dog dog", slop=1', 'body, "dog dog dog", slop=50', 'tags, "red fox"',
	'body, "over a lazy", analyzer=stop');
SELECT * FROM try('%s', 'match_phrase_prefix(title, "quick br")', 'match_phrase_prefix(title, "quick f", slop=1)',
	'match_bool_prefix(title, "fox br")', 'match_bool_prefix(title, "fox br", operator=and)');
SELECT * FROM try('multi_match(%s)', '[title^2, "body" 1.5], quick', 'animal', '["t*"], "hunt bread"', '[nope], fox',
	'[title, body], "quick dog", operator=and', '[title, body], "quick dog", operator=and, type=cross_fields',
	'[title, body], "lazy dog", type=phrase', '[title, body], "to ba", type=phrase_prefix');

SELECT * FROM try('query_string(''%s'')', 'fox bread', 'fox AND brown', 'quick OR bread AND lazy', '+quick -fox', 'NOT fox',
	'brown && !(lazy || hunt)', 'title:(quick AND brown)', 'title:"quick fox"~1', 'title:bro*', 'title:*o?n', 'title:qick~',
	'title:/br(own|ead)/', 'title:/f"o"@/', 'body:[laz TO lb}', 'pages:[10 TO 30}', 'pages:{10 TO *]', 'pages:>=20',
	'pages:(10 30)', 'made:2025-01-02', '_exists_:pages', 'tags:*', '*:*', 'extra.\*:blue', 'body:key\:value', 'fox^2 AND \.',
	'fox - bread', 'nope:fox', '');
SELECT * FROM try('query_string(%s)', '[title], "quick brown", default_operator=and',
	'[title], "quick brown OR bread", default_operator=and', '[title], "quick brown fox", minimum_should_match=3',
	'[title], "quick brown bread^2 x", minimum_should_match=2', '[title], "-fox (", escape=true',
	'[title], "\"quick fox\"", phrase_slop=1', '[title], "\"fox\"", quote_field_suffix=".keyword"', '[body], "x-ra*"',
	'[body], "x-ra*", analyze_wildcard=true', '"made:2024-12-31", time_zone="-05:00"');

SELECT * FROM try('simple_query_string([title], %s)', '"quick + brown"', '"bread | quick + fox"', '"bread | (quick + brown)"',
	'"bread -fox"', '"brown -fox", default_operator=and', '"--fox"', '"\"quick fox\"~1"', '"bre*"', '"bred~1"', '"bre\*"',
	'") + (fox \""', '"-fox", flags="OR|AND"', '"bre*", flags=NONE', '"quick brown fox", minimum_should_match=3', '"*"', '"+"');

SELECT id FROM ppl('source=docs | where match(title, $1, operator=and) | fields id', 'FOX "quick"');
SELECT * FROM ppl('source=docs | eval m = match(title, "fox") | stats count() by m');

-- The index is used, and changes no answer.
CREATE INDEX words ON docs USING gin (title ppl.word_ops, body ppl.word_ops, ppl.search_text(tags) ppl.word_ops,
	ppl.search_text(extra) ppl.word_ops);
SELECT amvalidate(oid) FROM pg_opclass WHERE opcname = 'word_ops';
SET enable_seqscan = off;
SET ppl.enable_batch = off;
EXPLAIN (COSTS OFF) SELECT * FROM ppl('source=docs | where match_phrase(title, "quick fox") | fields id');
EXPLAIN (COSTS OFF) SELECT * FROM ppl('source=docs fox | fields id');
SELECT count(*) > 100 AS many, count(*) FILTER (WHERE found(condition) IS DISTINCT FROM ids) AS changed FROM tried;

-- A phrase with slop finds what trying every choice of positions finds.
WITH texts AS (SELECT ARRAY(SELECT chr(97 + n / (3 ^ i)::int % 3) FROM generate_series(0, 4) i) AS w FROM generate_series(0, 242) n)
SELECT count(*) AS tried, count(*) FILTER (WHERE
	array_to_string(w, ' ') OPERATOR(ppl.@@) jsonb_build_object('type', 'phrase', 'query', array_to_string(q, ' '), 'slop', slop::text)
	<> EXISTS (SELECT FROM unnest(array_positions(w, q[1])) a, unnest(array_positions(w, q[2])) b, unnest(array_positions(w, q[3])) c
			   WHERE a <> b AND b <> c AND a <> c AND greatest(a, b - 1, c - 2) - least(a, b - 1, c - 2) <= slop)) AS wrong
FROM texts, (VALUES ('{a,b,c}'::text[]), ('{a,b,a}'), ('{a,a,b}'), ('{a,a,a}')) phrases (q), generate_series(0, 4) slop;

-- Errors
SELECT * FROM try('%s', 'match(nope, x)', 'match(title)', 'match(title, x, operator=xor)', 'match(title, x, fuzziness=much)',
	'match(title, x, minimum_should_match="a")', 'match(title, x, analyzer=klingon)', 'match(pages, x)',
	'match_phrase(title, x, slop=-1)', 'match(title, x, boost=1, boost=2)', 'multi_match(x, type=phrase, fuzziness=1)',
	'query_string("(a")', 'query_string("a)")', 'query_string("a AND")', 'query_string("\"a")', 'query_string("a:[1 2]")',
	'query_string("a^")', 'query_string("/a&b/")', 'query_string("*a", allow_leading_wildcard=false)',
	'query_string(x, time_zone=Mars)', 'simple_query_string(x, flags=SOME)');
SELECT * FROM ppl('source=docs | where match_phrase(title, "x", operator=and)');
SELECT * FROM ppl('source=docs | where query_string($1)', 'x');
SELECT found(format('%s("%s")', f, q)) FROM unnest('{query_string,simple_query_string}'::text[]) f,
	unnest(ARRAY[repeat('(', 100000), repeat('a ', 100000)]) q;
SELECT 'a' OPERATOR(ppl.@@) '[]';
SELECT 'a' OPERATOR(ppl.@@) '{"query": 1}';

SET client_min_messages = warning;
DROP SCHEMA t_relevance CASCADE;
