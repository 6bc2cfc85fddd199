-- Inserts, updates that stay on the page, that move in an index and that change partition, and deletes.
\set id random(1, 30000)
BEGIN;
SELECT pg_advisory_xact_lock_shared(1);
INSERT INTO "logs-a" SELECT * FROM new_rows(3);
UPDATE "logs-a" SET bytes = (bytes + 1) % 5000 WHERE id BETWEEN :id AND :id + 20;
UPDATE "logs-a" SET at = at + interval '7 minutes' WHERE id = :id;
UPDATE "logs-b" SET status = CASE status WHEN 200 THEN 500 WHEN 500 THEN 200 ELSE status END WHERE id = :id;
DELETE FROM "logs-a" WHERE id BETWEEN :id + 30 AND :id + 32;
\if :id % 5 = 0
ROLLBACK;
\else
COMMIT;
\endif
