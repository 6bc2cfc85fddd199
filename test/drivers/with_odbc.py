"""psqlODBC, which reads each statement itself and, depending on its options, rewrites it."""
# mypy: disable-error-code="import"

import os
import unittest
from datetime import datetime

import pyodbc

PIVOT = """SELECT * FROM ppl($ppl$ source=logs | stats count() as hits, avg(latency) as ms by url, status
                                   | xyseries url status in ("200", "500") hits, ms $ppl$)"""
SERVER = ("Driver={{PostgreSQL Unicode}};Server={PGHOST};Port={PGPORT};Database={PGDATABASE};"
          "Uid={PGUSER};Pwd={PGPASSWORD};")


class ValuesInTheText(unittest.TestCase):
    options = "UseServerSidePrepare=0"

    def setUp(self) -> None:
        db = pyodbc.connect(SERVER.format(**os.environ) + self.options, readonly=True)
        self.addCleanup(db.close)
        self.cursor = db.cursor()

    def rows(self, query: str, *values: object) -> list[tuple[object, ...]]:
        return [tuple(row) for row in self.cursor.execute(query, *values)]

    def test_names_and_types(self) -> None:
        self.assertEqual(self.rows(PIVOT), [("/cart", 2, 1, 21.25, 950.0), ("/login", 1, None, 8.5, None)])
        self.assertEqual([column[:2] for column in self.cursor.description],
                         [("url", str), ("hits: 200", int), ("hits: 500", int), ("ms: 200", float), ("ms: 500", float)])

    def test_values(self) -> None:
        query = """SELECT * FROM ppl('source=logs | where @timestamp >= $1 and status = $2 and host != $3
                                      | where latency > $4 | stats count()', ?, ?, ?, ?)"""
        for status, count in [(200, 2), (500, 1), (301, 0)] * 3:
            self.assertEqual(self.rows(query, datetime(2025, 3, 1, 9, 10), status, "it's", 0.5), [(count,)])

    def test_markers_inside_the_text_are_left_alone(self) -> None:
        query = r"""SELECT * FROM ppl($ppl$ source=logs | where status = $1 | rex field=message "^(?<verb>\w{3,4}) "
                                            | fields verb $ppl$, ?)"""
        self.assertEqual(self.rows(query, 404), [("POST",)])

    def test_as_a_bi_tool_wraps_it(self) -> None:
        self.assertEqual(self.rows(f'/* report 7 */ SELECT "hits: 200" FROM ({PIVOT}) AS "_" LIMIT 1'), [(2,)])

    def test_time_range(self) -> None:
        self.assertEqual(self.rows("""SELECT * FROM ppl($$ source=logs
            | where @timestamp BETWEEN '2025-03-01T09:10:00Z' AND '2025-03-01T10:10:00.512Z'
            | stats count() $$)"""), [(3,)])

    def test_many_rows(self) -> None:
        self.assertEqual(self.rows("SELECT * FROM ppl('source=many | where n > $1 | sort - n', ?)", 10),
                         [(n,) for n in range(1000, 10, -1)])

    def test_text_at_run_time(self) -> None:
        self.assertEqual(self.rows("SELECT * FROM ppl(?::text) AS t(n int)", "source=logs | stats count()"), [(5,)])

    def test_error(self) -> None:
        with self.assertRaisesRegex(pyodbc.Error, '42703.*field "stauts" does not exist'):
            self.rows("SELECT * FROM ppl('source=logs | fields stauts')")


class Prepared(ValuesInTheText):
    options = "UseServerSidePrepare=1"


class FetchedInBatches(ValuesInTheText):
    options = "UseDeclareFetch=1;Fetch=64"


unittest.main()
