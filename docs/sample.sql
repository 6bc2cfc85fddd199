-- The tables that the examples in these pages read.

CREATE TABLE hosts (host text PRIMARY KEY, datacenter text, cores int, upstream text);
INSERT INTO hosts VALUES
	('web-1', 'ams', 8, 'api-1'),
	('web-2', 'fra', 16, 'api-1'),
	('api-1', 'ams', 32, 'db-1'),
	('db-1', 'ams', 64, NULL);

CREATE TABLE logs (
	"@timestamp" timestamptz, host text, clientip inet, url text, status int, bytes bigint, latency float8,
	message text, tags text[], attrs jsonb, payload text
);
INSERT INTO logs VALUES
	('2025-03-01 09:05:00Z', 'web-1', '10.0.0.1', '/cart', 200, 512, 12.5, 'GET /cart took 12ms for alice',
	 '{shop,mobile}', '{"region": "eu", "cache": true}', '{"user": {"id": 1}, "items": [3, 4]}'),
	('2025-03-01 09:20:00Z', 'web-2', '10.0.0.2', '/cart', 200, 2048, 30, 'GET /cart took 30ms for bob',
	 '{shop}', '{"region": "us", "cache": false}', '{"user": {"id": 2}, "items": [5]}'),
	('2025-03-01 09:50:00Z', 'web-1', '192.168.1.7', '/login', 404, NULL, 3, 'POST /login page not found',
	 '{auth}', '{"region": "eu", "cache": false}', '{"user": {"id": 1}}'),
	('2025-03-01 10:10:00Z', 'web-2', '10.0.0.2', '/cart', 500, 128, 950, 'GET /cart failed: connection timed out',
	 '{shop,error}', '{"region": "us", "cache": false}', '{"user": {"id": 2}, "items": []}'),
	('2025-03-01 10:40:00Z', 'web-1', '10.0.0.3', '/login', 200, 256, 8.5, 'POST /login took 8ms for carol',
	 '{auth,mobile}', '{"region": "eu", "cache": true}', '{"user": {"id": 3}}');

CREATE TABLE networks (network cidr, country_name text, city_name text);
CREATE INDEX ON networks USING gist (network inet_ops);
INSERT INTO networks VALUES ('10.0.0.0/8', 'Netherlands', NULL), ('10.0.0.0/24', 'Netherlands', 'Amsterdam');
SET ppl.geoip_table = networks;
