"""What the benchmarks share: a connection, loading data, and comparing results."""

import ctypes
import ctypes.util
import math
import os
import subprocess
import sys
import time
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

HERE = Path(__file__).resolve().parent
NUMBER_TYPES = {20, 21, 23, 700, 701, 1700}
INEXACT_TYPES = {700, 701, 1700}
TIMESTAMPTZ = 1184
SUCCESS = (1, 2)        # PGRES_COMMAND_OK, PGRES_TUPLES_OK

Query = dict[str, Any]      # a [[query]] of a workload
Cell = int | float | str | None


class QueryError(Exception):
    pass


@dataclass
class Table:
    types: list[int]
    rows: list[list[str | None]]


class Connection:
    """The little of libpq that is needed here."""

    def __init__(self) -> None:
        self.pq = ctypes.CDLL(os.environ.get("LIBPQ") or ctypes.util.find_library("pq") or "libpq.so.5")
        pointer, text, integer = ctypes.c_void_p, ctypes.c_char_p, ctypes.c_int
        signatures: dict[str, list[Any]] = {
            "PQconnectdb": [pointer, text],
            "PQstatus": [integer, pointer],
            "PQerrorMessage": [text, pointer],
            "PQexec": [pointer, pointer, text],
            "PQresultStatus": [integer, pointer],
            "PQclear": [None, pointer],
            "PQntuples": [integer, pointer],
            "PQnfields": [integer, pointer],
            "PQftype": [integer, pointer, integer],
            "PQgetvalue": [text, pointer, integer, integer],
            "PQgetisnull": [integer, pointer, integer, integer],
        }
        for name, (result, *arguments) in signatures.items():
            function = getattr(self.pq, name)
            function.restype, function.argtypes = result, arguments
        self.handle = self.pq.PQconnectdb(b"client_encoding=UTF8")
        if not self.alive():
            raise QueryError(self.error())
        self.clock: Callable[[], float] = time.perf_counter

    def time_by_cpu(self) -> None:
        """Count the backend's CPU time, which other load hardly changes.  The server must be on this machine."""
        clock = ctypes.c_int()
        if ctypes.CDLL(None).clock_getcpuclockid(int(self.value("SELECT pg_backend_pid()")), ctypes.byref(clock)):
            raise QueryError("the backend is not a process of this machine")
        self.execute("SET max_parallel_workers_per_gather = 0")
        self.clock = lambda: time.clock_gettime(clock.value)

    def alive(self) -> bool:
        return not self.pq.PQstatus(self.handle)

    def error(self) -> str:
        return str(self.pq.PQerrorMessage(self.handle), errors="replace").strip()

    def execute(self, sql: str, fetch: bool = True) -> tuple[float, Table]:
        """Return the seconds until libpq had the whole result, and that result if it is to be fetched."""
        pq, encoded = self.pq, sql.encode()
        start = self.clock()
        result = pq.PQexec(self.handle, encoded)
        seconds = self.clock() - start
        try:
            if pq.PQresultStatus(result) not in SUCCESS:
                raise QueryError(self.error())
            if not fetch:
                return seconds, Table([], [])
            columns = range(pq.PQnfields(result))
            rows = [[None if pq.PQgetisnull(result, r, c) else pq.PQgetvalue(result, r, c).decode()
                     for c in columns] for r in range(pq.PQntuples(result))]
            return seconds, Table([pq.PQftype(result, c) for c in columns], rows)
        finally:
            pq.PQclear(result)

    def column(self, sql: str) -> list[str]:
        return [row[0] or "" for row in self.execute(sql)[1].rows]

    def value(self, sql: str) -> str:
        return next(iter(self.column(sql)), "")


def parse_cell(text: str | None, type_oid: int) -> Cell:
    if text is None:
        return None
    if type_oid in NUMBER_TYPES:
        return int(text) if text.lstrip("-").isdigit() else float(text)
    return text.removesuffix("+00") if type_oid == TIMESTAMPTZ else text


def same_cell(a: Cell, b: Cell, tolerance: float | None) -> bool:
    if a == b:
        return True
    if not isinstance(a, (int, float)) or not isinstance(b, (int, float)):
        return False
    if tolerance is None and isinstance(a, int) and isinstance(b, int):
        return False
    return math.isclose(a, b, rel_tol=tolerance or 1e-9)


def difference(query: Query, got: Table, expected: Table) -> str | None:
    """Say how two forms' results differ, or return None.  Columns match by position."""
    if len(got.types) != len(expected.types):
        return f"{len(got.types)} columns, expected {len(expected.types)}"
    if len(got.rows) != len(expected.rows):
        return f"{len(got.rows)} rows, expected {len(expected.rows)}"
    tables = [[list(map(parse_cell, row, table.types)) for row in table.rows] for table in (got, expected)]
    if not query.get("ordered"):
        # Sort on the exact columns first, so that rounding cannot pair the wrong rows.
        order = sorted(range(len(got.types)),
                       key=lambda c: bool({got.types[c], expected.types[c]} & INEXACT_TYPES))
        for table in tables:
            table.sort(key=lambda row: [(row[c] is None, isinstance(row[c], str), row[c])
                                        for c in order])
    for r, rows in enumerate(zip(*tables), 1):
        for c, (a, b) in enumerate(zip(*rows), 1):
            if not same_cell(a, b, query.get("tolerance")):
                return f"row {r} column {c} is {a!r}, expected {b!r}"
    return None


def install(db: Connection, extension: str) -> bool:
    if not db.value(f"SELECT 1 FROM pg_available_extensions WHERE name = '{extension}'"):
        return False
    db.execute(f"SET client_min_messages = warning; CREATE EXTENSION IF NOT EXISTS {extension}")
    return True


def use_data(db: Connection, schema: str, script: str, table: str, rows: int) -> None:
    """Put a schema first in the search path.  Run the script in it, unless the table's comment says that is done."""
    db.execute("SET client_min_messages = warning; SET TimeZone = 'UTC'; SET DateStyle = ISO")
    comment = db.value(f"SELECT obj_description(to_regclass('{schema}.{table}'), 'pg_class')")
    if comment != f"ppl bench rows={rows} seed=1":
        print(f"loading {rows} rows into schema {schema}", file=sys.stderr)
        subprocess.run([os.environ.get("PSQL", "psql"), "-Xq", "-v", "ON_ERROR_STOP=1", "-v", f"rows={rows}",
                        "-c", f"CREATE SCHEMA IF NOT EXISTS {schema}", "-c", f"SET search_path = {schema}",
                        "-f", HERE / script], check=True)
    db.execute(f"SELECT set_config('search_path', '{schema}, ' || current_setting('search_path'), false)")


def number(value: float | None) -> str:
    return "-" if value is None else f"{value:.{3 if value < 1 else 2 if value < 100 else 0}f}"


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def exit_with(main: Callable[[], int]) -> NoReturn:
    try:
        sys.exit(main())
    except (QueryError, OSError, subprocess.CalledProcessError, tomllib.TOMLDecodeError) as error:
        print(f"{Path(sys.argv[0]).name}: {error}", file=sys.stderr)
        sys.exit(2)
