-- kmeans, ad and ml, on planted clusters and planted anomalies.
CREATE SCHEMA t_ml;
SET search_path = t_ml, public;
\pset null '∅'
-- Roughly normal, with deviation 1.
CREATE FUNCTION noise(n int, stream int) RETURNS float8 LANGUAGE sql IMMUTABLE
    RETURN ((hashint8extended(n, stream) & 65535) + (hashint8extended(n, stream + 10) & 65535) +
            (hashint8extended(n, stream + 20) & 65535)) / 32768::float8 - 3;

-- Five clusters, with more rows than the sample holds.  Each must get one number of its own.
CREATE TABLE blobs AS
SELECT 'c' || n % 5 AS truth, 20 * (n % 5) + noise(n, 1) AS x, 20 * (n % 5 % 2) + noise(n, 2) AS y FROM generate_series(0, 69999) n;
SET work_mem = '64kB';
SELECT * FROM ppl('source=blobs | kmeans centroids=5 | stats count() by truth, ClusterID');
RESET work_mem;
SELECT * FROM ppl('source=blobs | head 500 | ml action="train" algorithm="kmeans" centroids=5 distance_type="L1"
                   | stats count() by truth, ClusterID');

CREATE TABLE few (g text, x int, y int);
INSERT INTO few VALUES ('a', 1, 0), ('a', 100, 1), ('a', 0, 1), ('a', NULL, 1), ('b', 2, 200), ('b', 2, 200);
SELECT * FROM ppl('source=few | kmeans distance_type="COSINE"');
SELECT * FROM ppl('source=few | sort - x | kmeans centroids=9 category_field=g');
SELECT * FROM ppl('source=few | where x > 999 | kmeans');

-- One row in 200 is moved eight deviations.
CREATE TABLE batch AS
SELECT n % 200 = 0 AS planted, noise(n, 1) + CASE WHEN n % 400 = 0 THEN 8 ELSE 0 END AS x,
       noise(n, 2) - CASE WHEN n % 400 = 200 THEN 8 ELSE 0 END AS y
FROM generate_series(1, 10000) n;
CREATE VIEW scored AS SELECT * FROM ppl('source=batch | ad');
SELECT threshold, round(avg(planted::int) FILTER (WHERE score > threshold), 1) AS precision,
       round(avg((score > threshold)::int) FILTER (WHERE planted), 1) AS recall
FROM scored, unnest('{1, 2}'::float8[]) threshold GROUP BY 1 ORDER BY 1;
SELECT bool_and(anomalous = (score > 1)) AS default_threshold FROM scored;
SELECT count(*) AS changed_between_runs FROM (TABLE scored EXCEPT ALL TABLE scored) d;

-- A daily wave, stored newest first, with a spike or a dip every 250 hours.
CREATE TABLE series AS
SELECT to_char(timestamp '2025-01-01' + n * interval '1 hour', 'DD/MM/YYYY HH24') AS at, n % 250 = 0 AS planted,
       100 + 20 * sin(n * pi() / 12) + noise(n, 3) + CASE n % 500 WHEN 0 THEN 40 WHEN 250 THEN -40 ELSE 0 END AS value
FROM generate_series(5000, 1, -1) n;
SELECT round(avg(planted::int) FILTER (WHERE anomaly_grade > 0), 1) AS precision,
       round(avg((anomaly_grade > 0)::int) FILTER (WHERE planted), 1) AS recall,
       count(*) FILTER (WHERE score = 0) AS warming_up, min(at) = '2025-01-01 01:00+09' AS zone_applied
FROM ppl('source=series | ad time_field="at" date_format="dd/MM/yyyy HH" time_zone="Asia/Tokyo"');

SELECT * FROM ppl('source=few | fields g | kmeans');
SELECT * FROM ppl('source=few | kmeans centroids=0');
SELECT * FROM ppl('source=few | ad shingle_size=4');
SELECT * FROM ppl('source=few | ad time_field=x anomaly_rate=2');
SELECT * FROM ppl('source=few | ad number_of_trees=1000 sample_size=10000');
SELECT * FROM ppl('source=few | ml action="predict" algorithm="kmeans"');
SELECT ppl.kmeans(p, 2, 1, 0) OVER () FROM (VALUES ('{1}'::float8[]), ('{1,2}')) v(p);
SELECT ppl.rcf_score(NULL, NULL, NULL, NULL, NULL) OVER ();

SET client_min_messages = warning;
DROP SCHEMA t_ml CASCADE;
