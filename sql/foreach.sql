-- foreach, over fields and over members.
CREATE SCHEMA t_foreach;
SET search_path = t_foreach, public;
\pset null '∅'
CREATE TABLE t (id int, cpu_min int, cpu_max int, mem_max int, n int[], doc text, j jsonb);
INSERT INTO t VALUES
	(1, 1, 9, 40, '{1,2,3}', '[10, "20", "x"]', '[{"v": 1}, {"v": 2}]'),
	(2, 2, NULL, 50, '{}', 'not JSON', '[]'),
	(3, 3, 7, 60, NULL, NULL, NULL);

-- Fields
SELECT * FROM ppl('source=t | foreach cpu_min mem_max missing [eval <<FIELD>>_2 = <<field>>*2, big = <<FIELD>>_2>100] | fields *_2, big');
SELECT * FROM ppl('source=t | eval sum = 0 | foreach *_max [eval sum = sum + <<FIELD>>, is_<<MATCHSTR>> = "<<FIELD>> <<OTHER>>"] | fields sum, is_*');
SELECT * FROM ppl('source=t | head 1 | foreach fieldstr=F matchseg2=<<END>> *_m* [eval <<END>>.<<MATCHSEG1>> = F + length(<<MATCHSTR>>)] | fields *.*');
SELECT * FROM ppl('source=t | where id > 9 | fields id | foreach * [eval <<FIELD>>=<<FIELD>>>=1]');

-- Members: later assignments see earlier ones, types widen, and the rows keep their order.
SELECT * FROM ppl('source=t | sort - id | eval sum = 0, seen = 0, log = "" | foreach mode=multivalue n
	[eval sum = sum + <<ITEM>> * id, seen = seen + sum / 2.0d, log = log + "<<ITER>>=<<ITEM>>;"] | fields id, sum, seen, log');
SELECT * FROM ppl('source=t | eval sum = 0 | foreach mode=auto_collections itemstr=x iterstr=i [eval sum = sum + x * i, sum = sum + 1] | fields sum');
SELECT * FROM ppl('source=t | eval sum = 0 | foreach mode=multivalue j [eval sum = sum + <<ITEM>>.v] | fields sum');
SELECT * FROM ppl('source=t | eval sum = 0, all = "" | foreach mode=json_array doc [eval sum = sum + ifnull(<<ITEM>> * 1, 0), all = concat(all, <<ITEM>>)] | fields sum, all');
SELECT * FROM ppl('source=t | eval sum = 0 | foreach json_array(id, 0.5) [eval sum = sum + <<ITEM>>] | fields sum');
SELECT * FROM ppl($$source=t | head 1 | eval all = '' | foreach mode=auto_collections '["a", "b"]' [eval all = all + <<ITEM>>] | fields all$$);

-- A mode that does not fit the target does nothing.
SELECT * FROM ppl('source=t | foreach mode=multivalue doc [eval id = 0] | foreach mode=json_array n [eval id = 0] | fields id');

-- Errors
SELECT * FROM ppl('source=t | foreach id [eval a = <<ITEM>>]');
SELECT * FROM ppl('source=t | foreach id [eval a = <<FIELD]');
SELECT * FROM ppl('source=t | foreach id [where id > 1]');
SELECT * FROM ppl('source=t | foreach colour=red id [eval a = 1]');
SELECT * FROM ppl('source=t | foreach array(1) [eval a = 1]');
SELECT * FROM ppl('source=t | foreach mode=multivalue n n [eval id = 1]');
SELECT * FROM ppl('source=t | foreach mode=multivalue n [eval a = 1]');
SELECT * FROM ppl('source=t | foreach json_array(1, "a") [eval id = 1]');
SELECT * FROM ppl('source=t | fields id | foreach mode=auto_collections [eval id = 1]');
\set VERBOSITY sqlstate
SELECT * FROM ppl('source=t' || repeat(' | foreach * [eval <<FIELD>>a = 1, <<FIELD>>b = 1]', 40)) AS t(a int);
SELECT * FROM ppl('source=t | eval xa = 1' || repeat(' | foreach x* [eval y<<FIELD>><<FIELD>> = 1] | fields y* | rename y* as *', 40)) AS t(a int);

SET client_min_messages = warning;
DROP SCHEMA t_foreach CASCADE;
