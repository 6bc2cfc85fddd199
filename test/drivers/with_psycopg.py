"""psycopg 3, which sends numbers and times in binary with their types, and strings untyped."""
# mypy: disable-error-code="import"

import os
import unittest
from datetime import datetime, timezone
from ipaddress import ip_address

import psycopg

PIVOT = """SELECT * FROM ppl($ppl$ source=logs | stats count() as hits, avg(latency) as ms by url, status
                                   | xyseries url status in ("200", "500") hits, ms $ppl$)"""
COLUMNS = [("url", "text"), ("hits: 200", "int8"), ("hits: 500", "int8"), ("ms: 200", "float8"), ("ms: 500", "float8")]
ROWS = [("/cart", 2, 1, 21.25, 950.0), ("/login", 1, None, 8.5, None)]
SINCE = """SELECT * FROM ppl('source=logs | where @timestamp >= $1 and status = $2 and host != $3 | stats count()',
                             %s, %s, %s)"""
POOLED = bool(os.environ["POOLED"])


def type_name(oid: int) -> str:
    return str(psycopg.postgres.types[oid].name)


class Psycopg(unittest.TestCase):
    def setUp(self) -> None:
        """A new connection, so that a call of ppl() is its first statement."""
        self.db = psycopg.connect(prepare_threshold=None if POOLED else 5)
        self.db.read_only = True
        self.addCleanup(self.db.close)

    def test_names_and_types(self) -> None:
        for binary in (False, True):
            cursor = self.db.execute(PIVOT, binary=binary)
            self.assertEqual([(c.name, type_name(c.type_code)) for c in cursor.description or []], COLUMNS)
            self.assertEqual(cursor.fetchall(), ROWS)

    def test_binary_values(self) -> None:
        query = """SELECT * FROM ppl('source=logs | sort @timestamp | head 1
                                      | eval ok = status < 400, zone = attrs.region
                                      | fields @timestamp, clientip, tags, attrs, ok, zone')"""
        self.assertEqual(self.db.execute(query, binary=True).fetchall(),
                         [(datetime(2025, 3, 1, 9, 5, tzinfo=timezone.utc), ip_address("10.0.0.1"), ["shop", "mobile"],
                           {"region": "eu", "cache": True}, True, "eu")])

    def test_every_command_has_binary_results(self) -> None:
        for example, in self.db.execute("SELECT example FROM ppl.commands").fetchall():
            query = f"SELECT * FROM ppl($ppl${example}$ppl$)"
            self.assertEqual(len(self.db.execute(query, binary=True).fetchall()), self.db.execute(query).rowcount)

    def test_describe_before_execute(self) -> None:
        self.db.execute("SELECT 1")  # opens a transaction, which keeps a pool to one backend
        self.db.pgconn.prepare(b"q", b"""SELECT * FROM ppl('source=logs | where bytes > $1 and url = $2
                                                            | fields status', $1, $2)""")
        shape = self.db.pgconn.describe_prepared(b"q")
        types = [type_name(oid) for oid in (shape.param_type(0), shape.param_type(1), shape.ftype(0))]
        self.assertEqual((shape.fname(0), types), (b"status", ["int8", "text", "int4"]))

    def test_values_before_and_after_preparing(self) -> None:
        wall_clock = datetime(2025, 3, 1, 9, 10)
        times = [wall_clock, wall_clock.replace(tzinfo=timezone.utc), "2025-03-01T18:10:00+09:00"]
        for since in times:
            for status, count in [(200, 2), (500, 1), (301, 0)] * 5:
                self.assertEqual(self.db.execute(SINCE, (since, status, "it's")).fetchall(), [(count,)])
                self.db.commit()
        prepared = self.db.execute("SELECT count(*) FROM pg_prepared_statements WHERE statement ~ 'source=logs'")
        self.assertEqual(prepared.fetchall(), [(0 if POOLED else len(times),)])

    def test_as_a_bi_tool_wraps_it(self) -> None:
        wrapped = f"""/* dashboard 7, it's mine */ -- user: ann
                      SELECT "hits: 200" FROM ({PIVOT}) AS virtual_table LIMIT %s"""
        self.assertEqual(self.db.execute(wrapped, (0,)).fetchall(), [])
        self.assertEqual(self.db.execute(wrapped, (1,)).fetchall(), [(2,)])

    def test_grafana_time_macros(self) -> None:
        for condition in ["@timestamp BETWEEN '2025-03-01T09:10:00Z' AND '2025-03-01T10:10:00.512Z'",
                          "@timestamp >= '2025-03-01T09:10:00Z' and @timestamp <= '2025-03-01T10:10:00.512Z'"]:
            query = f"""SELECT * FROM ppl($ppl$ source=logs | where {condition} and host in ('web-1','web-2')
                                                | stats count() $ppl$)"""
            self.assertEqual(self.db.execute(query).fetchall(), [(3,)])

    def test_server_side_cursor(self) -> None:
        with self.db.cursor("batches") as cursor:
            cursor.itersize = 64
            cursor.execute("SELECT n FROM ppl('source=many | where n > $1 | stats count() by n | sort - n', %s)",
                           (10,))
            self.assertEqual([n for n, in cursor], list(range(1000, 10, -1)))

    def test_text_at_run_time(self) -> None:
        text = "source=logs | stats count() as n"
        self.assertEqual(self.db.execute("SELECT * FROM ppl(%s::text) AS t(n int)", (text,)).fetchall(), [(5,)])
        self.assertEqual(self.db.execute("SELECT * FROM ppl.json(%s)", (text,)).fetchall(), [({"n": 5},)])

    def test_error_position(self) -> None:
        query = "/* é */ SELECT * FROM ppl('source=logs | fields stauts')"
        with self.assertRaises(psycopg.errors.UndefinedColumn) as caught:
            self.db.execute(query)
        self.assertEqual(caught.exception.diag.statement_position, str(query.index("stauts") + 1))


unittest.main()
