// node-postgres, which sends every value as untyped text.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { Client, types } = require('pg');
const Cursor = require('pg-cursor');

const PIVOT = `SELECT * FROM ppl($ppl$ source=logs | stats count() as hits, avg(latency) as ms by url, status
                                       | xyseries url status in ("200", "500") hits, ms $ppl$)`;

// A new connection, so that a call of ppl() is its first query.
function connected(name, body) {
  test(name, async () => {
    const db = new Client();
    await db.connect();
    try {
      await db.query('BEGIN READ ONLY');
      await body(db);
    } finally {
      await db.end();
    }
  });
}

connected('names and types', async (db) => {
  const { TEXT, INT8, FLOAT8 } = types.builtins;
  const { fields, rows } = await db.query({ text: PIVOT, rowMode: 'array' });
  assert.deepEqual(fields.map((field) => [field.name, field.dataTypeID]),
    [['url', TEXT], ['hits: 200', INT8], ['hits: 500', INT8], ['ms: 200', FLOAT8], ['ms: 500', FLOAT8]]);
  assert.deepEqual(rows, [['/cart', '2', '1', 21.25, 950], ['/login', '1', null, 8.5, null]]);
});

connected('values in a named statement', async (db) => {
  const text = `SELECT * FROM ppl('source=logs | where @timestamp >= $1 and status = $2 and latency > $3 and host != $4
                                   | stats max(@timestamp) as last', $1, $2, $3, $4)`;
  for (let run = 0; run < 7; run++) {
    for (const [status, last] of [[500, new Date('2025-03-01T10:10:00Z')], [404, null]]) {
      const { rows } = await db.query({ name: 'last', text, values: [new Date('2025-03-01T10:00:00Z'), status, 0.5, "it's"] });
      assert.deepEqual(rows, [{ last }]);
    }
  }
});

connected('as a BI tool wraps it', async (db) => {
  const { rows } = await db.query(`/* panel 7 */ SELECT "hits: 200" FROM (${PIVOT}) AS q LIMIT $1`, [1]);
  assert.deepEqual(rows, [{ 'hits: 200': '2' }]);
});

connected('a time range in the text', async (db) => {
  const { rows } = await db.query(`SELECT * FROM ppl($$ source=logs
    | where @timestamp BETWEEN '2025-03-01T09:10:00Z' AND '2025-03-01T10:10:00.512Z' | timechart span=1h count() $$)`);
  assert.deepEqual(rows.map(Object.values), [[new Date('2025-03-01T09:00:00Z'), '2'], [new Date('2025-03-01T10:00:00Z'), '1']]);
});

connected('a cursor', async (db) => {
  const cursor = db.query(new Cursor("SELECT * FROM ppl('source=many | where n > $1 | sort - n', $1)", [995]));
  assert.deepEqual(await cursor.read(3), [{ n: 1000 }, { n: 999 }, { n: 998 }]);
  assert.deepEqual(await cursor.read(3), [{ n: 997 }, { n: 996 }]);
  await cursor.close();
});

connected('text at run time', async (db) => {
  const { rows } = await db.query('SELECT * FROM ppl.json($1, $2::int)', ['source=logs | where status = $1 | fields tags', 404]);
  assert.deepEqual(rows, [{ json: { tags: ['auth'] } }]);
  assert.deepEqual((await db.query('SELECT * FROM ppl($1::text) AS t(n int)', ['source=logs | stats count()'])).rows, [{ n: 5 }]);
});

connected('the position of an error', async (db) => {
  const query = "SELECT * FROM ppl('source=logs | fields stauts')";
  await assert.rejects(db.query(query), { code: '42703', position: String(query.indexOf('stauts') + 1) });
});
