"""The little of libpq that the test programs need."""

import ctypes
import ctypes.util
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

POINTER, TEXT, INTEGER = ctypes.c_void_p, ctypes.c_char_p, ctypes.c_int
SIGNATURES: dict[str, list[Any]] = {
    "PQconnectdb": [POINTER, TEXT],
    "PQfinish": [None, POINTER],
    "PQrequestCancel": [INTEGER, POINTER],
    "PQstatus": [INTEGER, POINTER],
    "PQerrorMessage": [TEXT, POINTER],
    "PQexec": [POINTER, POINTER, TEXT],
    "PQresultStatus": [INTEGER, POINTER],
    "PQresultErrorField": [TEXT, POINTER, INTEGER],
    "PQclear": [None, POINTER],
    "PQntuples": [INTEGER, POINTER],
    "PQnfields": [INTEGER, POINTER],
    "PQfname": [TEXT, POINTER, INTEGER],
    "PQftype": [INTEGER, POINTER, INTEGER],
    "PQgetvalue": [TEXT, POINTER, INTEGER, INTEGER],
}
SUCCESS = (1, 2)
CONNECTION_LOST = "08006"

pq = ctypes.CDLL(os.environ.get("LIBPQ") or ctypes.util.find_library("pq") or "libpq.so.5")
for name, (result_type, *argument_types) in SIGNATURES.items():
    getattr(pq, name).restype, getattr(pq, name).argtypes = result_type, argument_types


@dataclass
class QueryError(Exception):
    sqlstate: str
    message: str
    raised_in: str = ""  # a source file of the server


def decode(raw: bytes | None) -> str:
    return (raw or b"").decode(errors="replace")


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


class Connection:
    def __init__(self, database: str, patience: float = 0) -> None:
        """After a crash the server takes a while to recover, so this can keep trying for some seconds."""
        deadline = time.monotonic() + patience
        while True:
            self.handle = pq.PQconnectdb(f"dbname={database} client_encoding=UTF8".encode())
            if not pq.PQstatus(self.handle):
                return
            error = self.lost()
            self.close()
            if time.monotonic() > deadline:
                raise error
            time.sleep(0.2)

    def close(self) -> None:
        pq.PQfinish(self.handle)
        self.handle = None

    def cancel(self) -> None:
        pq.PQrequestCancel(self.handle)

    def lost(self) -> QueryError:
        return QueryError(CONNECTION_LOST, decode(pq.PQerrorMessage(self.handle)).strip())

    @contextmanager
    def result(self, sql: str) -> Iterator[int]:
        result = pq.PQexec(self.handle, sql.encode())
        try:
            if pq.PQstatus(self.handle):
                raise self.lost()
            if pq.PQresultStatus(result) not in SUCCESS:
                raise QueryError(*(decode(pq.PQresultErrorField(result, ord(code))) for code in "CMF"))
            yield result
        finally:
            pq.PQclear(result)

    def shape(self, sql: str) -> tuple[dict[str, int], int]:
        """The type of each column, and the number of rows."""
        with self.result(sql) as result:
            columns = range(pq.PQnfields(result))
            return {decode(pq.PQfname(result, c)): pq.PQftype(result, c) for c in columns}, pq.PQntuples(result)

    def column(self, sql: str) -> list[str]:
        with self.result(sql) as result:
            return [decode(pq.PQgetvalue(result, row, 0)) for row in range(pq.PQntuples(result))]


def fresh_database(database: str, script: str) -> None:
    """Make the database anew, with the extension and whatever the script creates."""
    quiet = "SET client_min_messages = warning"
    for name, statements in (("postgres", [f"DROP DATABASE IF EXISTS {database}", f"CREATE DATABASE {database}"]),
                             (database, ["CREATE EXTENSION ppl", script])):
        connection = Connection(name)
        for statement in (quiet, *statements):
            connection.column(statement)
        connection.close()
