CREATE SCHEMA t_graph;
SET search_path = t_graph, public;
\pset format unaligned
CREATE TABLE calls (name text, next text);
INSERT INTO calls VALUES ('web', 'api'), ('api', 'db'), ('db', NULL), ('cron', 'db'), ('ping', 'pong'), ('pong', 'ping');
CREATE TABLE links (id int, peers int[]);
INSERT INTO links VALUES (1, '{2,3}'), (2, '{1,4}'), (3, '{5}'), (4, '{}');

SELECT name, to_json(found) FROM ppl('source=calls | graphlookup calls start=next edge=next-->name as found');
SELECT to_json(found) FROM ppl('graphlookup calls start="web" edge=next-->name maxDepth=9 depthField=hops as found');
SELECT to_json(found) FROM ppl('graphlookup calls start="api" edge=next<->name maxDepth=1 as found');
SELECT to_json(found) FROM ppl('graphlookup calls start="web", "cron" edge=next->name maxDepth=9 filter=(name != "db") as found');

-- A cycle ends, however deep the search may go.
SELECT to_json(found) FROM ppl('graphlookup calls start="ping" edge=next-->name maxDepth=2000000000 as found');

SELECT to_json(found) FROM ppl('graphlookup links start=1 edge=peers-->id maxDepth=5 as found');
SELECT to_json(found) FROM ppl('graphlookup links start=1 edge=peers-->id maxDepth=5 supportArray=true as found');
SELECT to_json(next) AS next, to_json(found) AS found
FROM ppl('source=calls | head 2 | graphlookup calls start=next edge=next-->name batchMode=true as found');

\pset format aligned
SELECT * FROM ppl('graphlookup calls start=next edge=next-->name as found');
SELECT * FROM ppl('graphlookup calls start=1 edge=next>name as found');
SELECT * FROM ppl('graphlookup calls start=1 as found');

DROP TABLE calls, links;
DROP SCHEMA t_graph;
