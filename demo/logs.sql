-- A day of a web shop's logs, 14 March 2025 (UTC), with an incident to find.
--
-- At 14:00 version 2.4.1 goes to web-03 alone.  It leaks database connections, so
-- from 14:05 most of that host's cart and checkout requests wait five seconds and
-- fail with 500, until the rollback at 15:05.
--
-- Every value is a hash of the row's number, so the data is the same everywhere.

CREATE TABLE hosts (
    host       text PRIMARY KEY,
    datacenter text NOT NULL,
    team       text NOT NULL
);
INSERT INTO hosts VALUES
    ('web-01', 'ams', 'storefront'), ('web-02', 'ams', 'storefront'), ('web-03', 'ams', 'platform'),
    ('web-04', 'iad', 'storefront'), ('web-05', 'iad', 'storefront'), ('web-06', 'iad', 'platform');

CREATE TABLE deploys (
    "@timestamp" timestamptz NOT NULL,
    host         text NOT NULL REFERENCES hosts,
    version      text NOT NULL,
    note         text NOT NULL
);
INSERT INTO deploys
SELECT timestamptz '2025-03-13 09:00+00' + row_number() OVER (ORDER BY host) * interval '5 minutes',
       host, '2.4.0', 'weekly release'
FROM hosts;
INSERT INTO deploys VALUES
    ('2025-03-14 14:00+00', 'web-03', '2.4.1', 'canary: new connection pool'),
    ('2025-03-14 15:05+00', 'web-03', '2.4.0', 'rollback');

CREATE TABLE weblogs (
    "@timestamp" timestamptz NOT NULL,
    host         text NOT NULL,
    clientip     inet NOT NULL,
    method       text NOT NULL,
    url          text NOT NULL,
    response     int NOT NULL,
    bytes        bigint NOT NULL,
    latency_ms   double precision NOT NULL,
    user_id      bigint,          -- null for a visitor who has not signed in
    message      text NOT NULL,   -- the application's own log line
    attrs        jsonb NOT NULL
);

-- Uniform on [0, 1); each stream is independent of the others.
CREATE FUNCTION pg_temp.uniform(n bigint, stream int) RETURNS float8 LANGUAGE sql IMMUTABLE
    RETURN (hashint8extended(n, stream) & 4294967295)::float8 / 4294967296;

WITH requests AS MATERIALIZED (
    SELECT n,
           timestamptz '2025-03-14 00:00+00' + floor((n + pg_temp.uniform(n, 1)) * 432) * interval '1 ms' AS at,
           'web-0' || 1 + floor(6 * pg_temp.uniform(n, 2)) AS host,
           floor(5000 * pg_temp.uniform(n, 3))::int AS client,
           (ARRAY['/', '/products', '/search', '/api/cart', '/api/checkout', '/login', '/static/app.js', '/old-offers'])[
               width_bucket(pg_temp.uniform(n, 4), '{0, .2, .45, .6, .72, .8, .85, .99}'::float8[])] AS url,
           pg_temp.uniform(n, 5) AS luck,
           pg_temp.uniform(n, 6) AS slowness
    FROM generate_series(0, 199999) AS n
), outcomes AS MATERIALIZED (
    SELECT requests.*, leaking,
           CASE WHEN url LIKE '/api/%' OR url = '/login' THEN 'POST' ELSE 'GET' END AS method,
           CASE WHEN leaking THEN 500
                WHEN url = '/old-offers' THEN 404
                WHEN url = '/static/app.js' THEN CASE WHEN luck < 0.6 THEN 304 ELSE 200 END
                WHEN url = '/login' AND luck > 0.9 THEN 401
                WHEN url = '/products' AND luck > 0.98 THEN 404
                WHEN luck < 0.0005 THEN 500
                ELSE 200 END AS response,
           floor(10 * (CASE WHEN leaking THEN 5000 ELSE 5 END + 20 * slowness / (1.02 - slowness))) / 10 AS latency_ms,
           CASE WHEN canary THEN '2.4.1' ELSE '2.4.0' END AS version
    FROM requests,
         LATERAL (SELECT host = 'web-03' AND at >= '2025-03-14 14:00+00' AND at < '2025-03-14 15:05+00') AS c(canary),
         LATERAL (SELECT canary AND at >= '2025-03-14 14:05+00' AND url LIKE '/api/%' AND luck < 0.85) AS l(leaking)
)
INSERT INTO weblogs
SELECT at, host, inet '10.0.0.1' + client * 13, method, url, response,
       CASE WHEN response = 304 THEN 0 WHEN response >= 400 THEN 180 ELSE 500 + floor(20000 * pg_temp.uniform(n, 7)) END,
       latency_ms,
       CASE WHEN client % 3 > 0 THEN 1000 + client END,
       CASE WHEN leaking THEN 'ERROR pool=orders-db no free connection after 5000 ms'
            WHEN response = 500 THEN 'ERROR upstream=catalog connection reset'
            WHEN response >= 400 THEN format('WARN %s %s refused with %s', method, url, response)
            ELSE format('INFO %s %s served in %s ms', method, url, latency_ms) END,
       jsonb_build_object('version', version,
                          'region', (ARRAY['eu', 'eu', 'na', 'na', 'ap'])[1 + client % 5],
                          'device', (ARRAY['desktop', 'phone', 'phone', 'tablet'])[1 + client / 5 % 4])
FROM outcomes
ORDER BY n;

CREATE INDEX ON weblogs ("@timestamp");
VACUUM ANALYZE hosts, deploys, weblogs;
