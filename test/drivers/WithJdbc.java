// pgjdbc, which sets the session's zone to the client's, and from a statement's fifth run
// prepares it on the server and asks for binary results.

import java.sql.*;
import java.time.*;
import java.util.*;

public class WithJdbc {
    static final boolean POOLED = !System.getenv("POOLED").isEmpty();
    static final String PIVOT = """
        SELECT * FROM ppl($ppl$ source=logs | stats count() as hits, avg(latency) as ms by url, status
                                | xyseries url status in ("200", "500") hits, ms $ppl$)""";

    interface Test {
        void run(Connection db) throws SQLException;
    }

    /** Each test has a new connection, so that a call of ppl() is its first statement. */
    public static void main(String[] arguments) throws SQLException {
        String url = "jdbc:postgresql://%s:%s/%s?prepareThreshold=%d".formatted(
            System.getenv("PGHOST"), System.getenv("PGPORT"), System.getenv("PGDATABASE"), POOLED ? 0 : 5);
        for (Test test : List.<Test>of(WithJdbc::metadataBeforeExecuting, WithJdbc::parametersBeforeValues,
                                       WithJdbc::repeatedRuns, WithJdbc::wrapped, WithJdbc::daysAreUtc,
                                       WithJdbc::fetchSize, WithJdbc::textAtRunTime, WithJdbc::errorPosition)) {
            try (Connection db = DriverManager.getConnection(url, System.getenv("PGUSER"), System.getenv("PGPASSWORD"))) {
                db.setAutoCommit(false);
                db.setReadOnly(true);
                test.run(db);
            }
        }
    }

    static void expect(Object wanted, Object got) {
        if (!wanted.toString().equals(got.toString()))
            throw new AssertionError("expected " + wanted + ", got " + got);
    }

    static List<List<Object>> rows(PreparedStatement statement, Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++)
            statement.setObject(i + 1, values[i]);
        List<List<Object>> rows = new ArrayList<>();
        try (ResultSet result = statement.executeQuery()) {
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++)
                    row.add(result.getObject(i) instanceof Timestamp time ? time.toInstant() : result.getObject(i));
                rows.add(row);
            }
        }
        return rows;
    }

    static void metadataBeforeExecuting(Connection db) throws SQLException {
        PreparedStatement statement = db.prepareStatement(PIVOT);
        ResultSetMetaData shape = statement.getMetaData();
        List<String> columns = new ArrayList<>();
        for (int i = 1; i <= shape.getColumnCount(); i++)
            columns.add(shape.getColumnLabel(i) + " " + JDBCType.valueOf(shape.getColumnType(i)));
        expect("[url VARCHAR, hits: 200 BIGINT, hits: 500 BIGINT, ms: 200 DOUBLE, ms: 500 DOUBLE]", columns);
        for (int run = 0; run < 7; run++)
            expect("[[/cart, 2, 1, 21.25, 950.0], [/login, 1, null, 8.5, null]]", rows(statement));
    }

    static void parametersBeforeValues(Connection db) throws SQLException {
        PreparedStatement statement = db.prepareStatement(
            "SELECT * FROM ppl('source=logs | where bytes > $1 and url = $2 and @timestamp > $3 | fields status', ?, ?, ?)");
        ParameterMetaData parameters = statement.getParameterMetaData();
        expect("[int8, text, text]", List.of(parameters.getParameterTypeName(1), parameters.getParameterTypeName(2),
                                             parameters.getParameterTypeName(3)));
        for (int run = 0; run < 7; run++)
            expect("[[200]]", rows(statement, 200, "/cart", Timestamp.from(Instant.parse("2025-03-01T09:10:00Z"))));
    }

    static void repeatedRuns(Connection db) throws SQLException {
        PreparedStatement statement = db.prepareStatement("""
            SELECT * FROM ppl($$ source=logs | where @timestamp >= $1 and status = $2
                                 | rex field=message "^(?<verb>[A-Z]{3,4})" | stats count(verb), max(@timestamp) $$, ?, ?)""");
        Instant since = Instant.parse("2025-03-01T09:10:00Z");
        for (Object time : List.of(Timestamp.from(since), since.atOffset(ZoneOffset.ofHours(-5)),
                                   LocalDateTime.ofInstant(since, ZoneOffset.UTC), since.toString())) {
            for (int run = 0; run < 6; run++) {
                expect("[[2, 2025-03-01T10:40:00Z]]", rows(statement, time, 200));
                expect("[[0, null]]", rows(statement, time, 301));
                db.commit();
            }
        }
        expect(POOLED ? "[[0]]" : "[[1]]",
               rows(db.prepareStatement("SELECT count(*) FROM pg_prepared_statements WHERE statement ~ 'rex'")));
    }

    static void wrapped(Connection db) throws SQLException {
        PreparedStatement statement = db.prepareStatement(
            "-- Metabase:: userID: 1 queryType: MBQL\nSELECT \"source\".\"hits: 200\" FROM (" + PIVOT + ") AS \"source\" LIMIT ?");
        expect("[[2]]", rows(statement, 1));
        statement.setMaxRows(1);
        expect("[[2]]", rows(statement, 1000));
    }

    static void daysAreUtc(Connection db) throws SQLException {
        expect("[[3, 2025-03-01T00:00:00Z]]", rows(db.prepareStatement("""
            SELECT * FROM ppl($$ source=logs | where @timestamp BETWEEN '2025-03-01T09:10:00Z' AND '2025-03-01T10:10:00.512Z'
                                 | stats count() by span(@timestamp, 1d) $$)""")));
        expect("[[Asia/Tokyo]]", rows(db.prepareStatement("SHOW TimeZone")));
    }

    static void fetchSize(Connection db) throws SQLException {
        PreparedStatement statement = db.prepareStatement("SELECT * FROM ppl('source=many | stats count() by n | sort - n')");
        statement.setFetchSize(64);
        ResultSet result = statement.executeQuery();
        expect("[[1]]", rows(db.prepareStatement("SELECT count(*) FROM pg_cursors WHERE statement ~ 'many' AND name <> ''")));
        int left = 1000;
        while (result.next())
            expect(left--, result.getInt("n"));
        expect(0, left);
    }

    static void textAtRunTime(Connection db) throws SQLException {
        expect("[[5]]", rows(db.prepareStatement("SELECT * FROM ppl(?) AS t(n int)"), "source=logs | stats count()"));
        expect("[[{\"n\":1}]]", rows(db.prepareStatement("SELECT * FROM ppl.json(?, ?)"),
                                     "source=logs | where status = $1 | stats count() as n", 404));
    }

    static void errorPosition(Connection db) {
        String query = "SELECT * FROM ppl('source=logs | fields stauts')";
        try {
            throw new AssertionError("expected an error, got " + rows(db.prepareStatement(query)));
        } catch (SQLException error) {
            expect("42703", error.getSQLState());
            expect(query.indexOf("stauts") + 1, ((org.postgresql.util.PSQLException) error).getServerErrorMessage().getPosition());
        }
    }
}
