-- Values on which engines disagree unless they are told what is meant.
CREATE TABLE "odd-one" (
	id int, word text, "Select" text, "a`b""c" text, n bigint, m int, x float8, f real, d numeric, flag boolean,
	at timestamptz, wall timestamp, day date, clock time
);
INSERT INTO "odd-one" VALUES
	(1, 'a', '12', E'back\\slash', -7, 2, 2.5, 1.5, 10.25, true, '1969-12-31 23:59:59.5Z', '2024-03-10 02:30:00', '2024-02-29', '01:02:03'),
	(2, 'A', ' 3.5 ', 'it''s', 7, -2, -2.5, 0.25, -3, false, '2024-01-31 23:30:00Z', '2023-12-31 23:59:59.25', '2023-01-01', '23:59:59.5'),
	(3, 'a ', 'x', '${env:HOME}', 4000000000, 0, 1.005, NULL, 0, NULL, '2024-02-01 00:10:00Z', NULL, NULL, NULL),
	(4, 'á', '1e3', '100%', NULL, NULL, 12345678.9, -8, NULL, true, NULL, '1960-06-15 12:00:00', '1960-06-15', '12:00:00'),
	(5, NULL, 'TRUE', E'two\nlines', 0, 5, NULL, 3, 7.5, false, '2024-12-29 12:00:00Z', '2024-12-30 00:00:00', '2024-12-30', '00:00:00'),
	(6, 'B', NULL, NULL, 7, 5, 0.00012, 3, 1, true, '2024-02-01 00:50:00Z', '2024-02-01 00:50:00', '2024-02-01', '00:50:00');

-- Strings that differ only past the length that MySQL sorts by default.
CREATE TABLE essays AS SELECT n, repeat('x', 5000) || (10 - n) % 4 AS body FROM generate_series(1, 6) AS n;
