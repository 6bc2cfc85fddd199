-- join, lookup and subqueries.
CREATE SCHEMA t_join;
SET search_path = t_join, public;
\pset null '∅'
CREATE TABLE hits (id int, host text, team text);
INSERT INTO hits VALUES (1, 'a', NULL), (2, 'b', 'own'), (3, 'x', NULL), (4, NULL, 'own');
CREATE TABLE hosts (host text, team text, cores int);
INSERT INTO hosts VALUES ('a', 'red', 2), ('b', 'blue', 4), ('b', 'green', 8), ('c', 'red', 16);

-- After a condition, clashing fields are qualified.
SELECT * FROM ppl('source=hits | join left=l right=r on l.host = r.host hosts | sort id, cores');
SELECT * FROM ppl('source=hits | left join on hits.host = hosts.host and cores > 4 hosts | sort id | fields id, hosts.team');
SELECT * FROM ppl('source=hits | right outer join on host [source=hosts as h | where cores > 4] | sort cores | fields id, h.host');
SELECT * FROM ppl('source=hits | full join on id > cores * 1.5 hosts | sort id, cores | fields id, cores');
SELECT * FROM ppl('source=hits | cross join on true hosts | stats count()');
SELECT * FROM ppl('source=hits | left semi join on host hosts | sort id');
SELECT * FROM ppl('source=hits | join type=anti host hosts | sort id');

-- With a list of fields, or none, the right side wins unless told otherwise.
SELECT * FROM ppl('source=hits | join host hosts | sort id, cores');
SELECT * FROM ppl('source=hits | join type=left overwrite=false max=1 host [source=hosts | sort - cores] | sort id');
SELECT * FROM ppl('source=hits | fields id, host | join hosts | stats count()');

-- The left side's order survives.
SELECT * FROM ppl('source=hits | sort - id | join type=left max=1 host hosts | fields id, cores');

SELECT * FROM ppl('source=hits | lookup hosts host | sort id, cores');
SELECT * FROM ppl('source=hits | rename host as name | lookup hosts host as name append team, cores as n | sort id, n');
SELECT * FROM ppl('source=hits | lookup hosts host output team as owner | sort id, owner');

-- Subqueries, correlated or not
SELECT * FROM ppl('source=hits | where host in [source=hosts | fields host] | sort id | fields id');
SELECT * FROM ppl('source=hits | where (host, id) not in [source=hosts | eval n = cores / 2 | fields host, n] | fields id');
SELECT * FROM ppl('source=hits | where not exists [source=hosts | where host = hits.host] | sort id | fields id');
SELECT * FROM ppl('source=hits as h | eval most = [source=hosts | where host = h.host | sort - cores | head 1 | fields cores]
                   | sort id | fields id, most');
SELECT * FROM ppl('source=hits | stats count() as n by team | where n = [source=hosts | where cores < n * 4 | stats count()]');
-- An aggregate belongs to the subquery, even if it reads only outer fields.
SELECT * FROM ppl('source=hits | eval n = [source=hosts | stats sum(id) as s | eval s = s + id] | sort id | fields id, n');
SELECT * FROM ppl('source=hits | where 6 = [source=hosts | where team = "red" | eval k = id + 1 | stats sum(k)] | fields id');
-- A side answers to its earlier names too.
SELECT * FROM ppl('source=hits as h | join left=l right=r on h.host = r.host and hits.id = 1 hosts | fields l.id, cores');
SELECT * FROM ppl('source=[source=hosts | stats sum(cores) as n by team] as s | where s.n > 4');

SELECT * FROM ppl('source=hits | join on host = host hosts');
SELECT * FROM ppl('source=hits | left join type=inner on host hosts');
SELECT * FROM ppl('source=hits | join id hosts');
SELECT * FROM ppl('source=hits | lookup hosts host update team');
SELECT * FROM ppl('source=hits | where host in [source=hosts]');
SELECT * FROM ppl('source=hits | eval n = [source=hosts | fields cores]');

DROP TABLE hits, hosts;
DROP SCHEMA t_join;
