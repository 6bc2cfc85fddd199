-- One pipeline against its SQL.  The last mode limits temporary files, and is given less often.
\set choice random(0, 9999)
\set mode random(0, 15) + CASE WHEN random(1, 8) = 1 THEN 16 ELSE 0 END
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT pg_advisory_xact_lock_shared(1);
SELECT compare(:choice, :mode);
COMMIT;
