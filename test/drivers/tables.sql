-- Besides docs/sample.sql
CREATE TABLE many AS SELECT i AS n FROM generate_series(1, 1000) i;
CREATE ROLE reader LOGIN PASSWORD :'password';
GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader;
