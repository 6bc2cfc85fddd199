
-- Clustering and anomaly detection
CREATE FUNCTION ppl.kmeans(features float8[], centroids int, iterations int, distance int) RETURNS int
	AS 'MODULE_PATHNAME', 'ppl_kmeans' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE COST 50;
CREATE FUNCTION ppl.rcf_score(features float8[], trees int, sample_size int, output_after int, training_data_size int)
	RETURNS float8 AS 'MODULE_PATHNAME', 'ppl_rcf_score' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE COST 500;
CREATE FUNCTION ppl.rcf_series(features float8[], trees int, sample_size int, output_after int, shingle_size int,
							   time_decay float8, anomaly_rate float8)
	RETURNS point AS 'MODULE_PATHNAME', 'ppl_rcf_series' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE COST 1000;
