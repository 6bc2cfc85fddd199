-- regex, parse, rex and replace.
CREATE SCHEMA t_extract;
SET search_path = t_extract, public;
\pset null '∅'
CREATE TABLE mail (id int, line text, tag varchar(10));
INSERT INTO mail VALUES (1, 'ann@a.org', 'a*b'), (2, 'to zoë@b.com, bob@c.com', 'a/b/a'), (3, 'nobody', ''), (4, NULL, NULL);
CREATE TABLE nothing (LIKE mail);

-- regex drops a null either way.
SELECT * FROM ppl($$source=mail | regex line='@[a-b]\.' | sort id | fields id$$);
SELECT * FROM ppl($$source=mail | regex line!='@' | fields id$$);
SELECT * FROM ppl($$source=nothing | regex line='@'$$);

-- parse matches the whole value, and gives empty strings where it cannot.
SELECT * FROM ppl($$source=mail | parse line '(?<user>\w+)@(\w+)\.(?<top_level>org)?(?<other>x)?' | sort id$$);
SELECT * FROM ppl($$source=mail | parse line '(?<line>a|an|ann.*)' | parse line '(?<first>.).*' | sort id$$);
SELECT * FROM ppl($$source=mail | parse tag + '!' '.*(?<last>..)' | sort id | fields last$$);
SELECT * FROM ppl($$source=nothing | parse line '(?<all>.*)'$$);

-- rex finds a part, and gives nulls where it cannot.  Offsets count characters.
SELECT * FROM ppl($$source=mail | rex field=line '(?<user>[^ ]+)@(x)?(?<domain>\w)' offset_field=at | sort id$$);
SELECT * FROM ppl($$source=mail | rex field=line max_match=2 '(?<user>[^ ]+)@(?<domain>\w)' | sort id$$);
SELECT * FROM ppl($$source=mail | rex field=line '(?<c>\w)' max_match=0 | sort id | fields c$$);
SELECT * FROM ppl($$source=mail | rex field=line '\.(?<com>com)?' max_match=5 | sort id | fields com$$);
SELECT * FROM ppl($$source=mail | rex field=line '(?<user>\w+)@(?<line>\w+)' | stats count() by user, line$$);
SELECT * FROM ppl($$source=nothing | rex field=line '(?<all>.*)'$$);
SET ppl.max_match_limit = 12;
SELECT * FROM ppl($$source=mail | where id = 2 | rex field=line '(?<c>\w)' max_match=0 | fields c$$);
RESET ppl.max_match_limit;

-- sed
SELECT * FROM ppl($$source=mail | rex field=line mode=sed 's/(\S+)@(\w)/\2:\1/' | sort id$$);
SELECT * FROM ppl($$source=mail | where id = 2 | eval first = tag, all = tag, second = tag, slash = tag, y = tag
	| rex field=first mode=sed 's/A/x/i' | rex field=all mode=sed 's/A/x/gi' | rex mode=sed field=second 's/a/x/2'
	| rex field=slash mode=sed 's/\/b\//|/g' | rex field=y mode=sed 'y/ab/é/' | fields first, all, second, slash, y$$);

-- replace keeps each field in its place, and takes its text literally.
SELECT * FROM ppl($$source=mail | replace '.' with '$1', 'a' with 'A', 'A@' with '' in line, tag | sort id$$);
SELECT * FROM ppl($$source=mail | replace '*@*.org' with '*$*', 'no*' with 'none' in line | sort id | fields line$$);
SELECT * FROM ppl($$source=mail | replace 'a\**' with '\*1*' in tag | sort id | fields tag$$);
SELECT * FROM ppl($$source=nothing | replace 'a' with 'b' in line$$);

SELECT * FROM ppl($$source=mail | regex id='1'$$);
SELECT * FROM ppl($$source=mail | regex 'a'$$);
SELECT * FROM ppl($$source=nothing | regex line='[a'$$);
SELECT * FROM ppl($$source=mail | parse line '(?<a-b>.*)'$$);
SELECT * FROM ppl($$source=mail | parse lime '(?<a>.*)'$$);
SELECT * FROM ppl($$source=mail | rex '(?<a>.)'$$);
SELECT * FROM ppl($$source=mail | rex field=line '(.)'$$);
SELECT * FROM ppl($$source=mail | rex field=line '(?<a>.)' max_match=11$$);
SELECT * FROM ppl($$source=mail | rex field=line mode=awk '(?<a>.)'$$);
SELECT * FROM ppl($$source=mail | rex field=line mode=sed 's/a/b/' offset_field=at$$);
SELECT * FROM ppl($$source=mail | rex field=line mode=sed 's/a/b/' max_match=2$$);
SELECT * FROM ppl($$source=mail | rex field=line mode=sed 's/a/b'$$);
SELECT * FROM ppl($$source=mail | rex field=line mode=sed 's/a/b/x'$$);
SELECT * FROM ppl($$source=mail | rex field=line mode=sed 'd/a/b/'$$);
SELECT * FROM ppl($$source=mail | rex field=line mode=sed 's/a/\1/'$$);
SELECT * FROM ppl($$source=mail | replace '*a*' with '*' in line$$);
SELECT * FROM ppl($$source=mail | replace '*\\' with 'a' in line$$);
SELECT * FROM ppl($$source=mail | replace 'a' with 'b' in line, line$$);
SELECT * FROM ppl($$source=mail | replace 'a' with 'b'$$);

DROP TABLE mail, nothing;
DROP SCHEMA t_extract;
