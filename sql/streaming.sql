-- A head stops reading as soon as it has its rows.
CREATE SCHEMA t_streaming;
SET search_path = t_streaming, public;

CREATE TABLE stored AS
SELECT n AS id, timestamp '2025-01-01' + n * interval '1 minute' AS "@timestamp", n / 2 % 3 AS k, ARRAY[n, -n] AS pair
FROM generate_series(1, 20000) AS n;
CREATE INDEX ON stored (id);
CREATE INDEX ON stored ("@timestamp");
ANALYZE stored;

-- Reading the middle of the table is an error.
CREATE VIEW t AS SELECT * FROM stored WHERE 1 / (id - 10000) < 2;
SELECT * FROM ppl('source=t | stats count()');

SELECT * FROM ppl('source=t | append [source=t] | head 2 | fields id');
SELECT * FROM ppl('source=t | sort - id | head 2 | append [source=t] | append [source=t] | head 4 | fields id');
SELECT * FROM ppl('union t, t | where k = 2 | head 3 | fields id');
SELECT * FROM ppl('source=t | appendpipe [stats count() as id] | head 2 | fields id');
SELECT * FROM ppl('multisearch [source=t | where k = 0] [source=t | where k < 2] | head 5 | fields id, k');
SELECT * FROM ppl('source=t | sort - id | mvexpand pair | head 3 | fields pair');
SELECT * FROM ppl('source=t | fields id, k, pair | untable pair name value | head 3');
SELECT * FROM ppl('source=t | sort - id | accum k as total | delta id as step | head 3 | fields id, total, step');
SELECT * FROM ppl('source=t | streamstats sum(id) as total by k | eval twice = 2 * total | head 4 from 3 | fields id, k, twice');
SELECT * FROM ppl('source=t | dedup k consecutive=true | head 4 | fields id, k');
SELECT * FROM ppl('source=t | sort id | tail 2 | fields id');

-- What looks ahead, or is sorted anew, still sees every row.
SELECT * FROM ppl('source=stored | streamstats count() as n by k | eventstats max(n) as most by k | head 2 | fields n, most');
SELECT * FROM ppl('source=stored | streamstats count() as n by k | sort - n, id | head 2 | fields id, n');
SELECT * FROM ppl('source=stored | streamstats count() as n by k | reverse | head 2 | fields id, n');
SELECT * FROM ppl('source=stored | streamstats count() as n by k | where n > 2 | head 2 | fields id, n');

-- The order is that of the plain plan, with workers too.
CREATE FUNCTION same_order(pipeline text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
	results text[];
BEGIN
	FOR enabled IN 0..1 LOOP
		PERFORM set_config('ppl.enable_batch', enabled::text, true);
		results := results || (SELECT string_agg(j::text, '') FROM ppl.json(pipeline) AS j);
	END LOOP;
	RETURN results[1] = results[2];
END $$;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SELECT same_order('source=stored | where id < 3000 | sort k, - id | ' || commands), commands
FROM unnest(ARRAY['append [source=stored | where id < 900 | sort - id] | accum id',
				  'mvexpand pair | streamstats count() as n by k | mvexpand pair',
				  'streamstats window=3 sum(id) as s by k | delta s',
				  'accum id as total | lookup stored id replace pair | where k < 2',
				  'accum id as total | reverse | append [source=stored | sort id | head 5] | reverse']) AS commands;

SET client_min_messages = warning;
DROP SCHEMA t_streaming CASCADE;
