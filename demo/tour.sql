\set query 'SELECT * FROM ppl($ppl$\n  source=weblogs\n  | stats count(host) as host_cnt, count(method) as method_cnt by url, response\n  | xyseries url response in ("200", "404", "500") host_cnt, method_cnt $ppl$)'

\echo
\echo :query;
\echo
:query;

\echo 'PostgreSQL plans the pipeline like any other query:'
\echo
EXPLAIN (COSTS OFF) :query;

\echo 'The tables are weblogs, hosts and deploys.  Where did the 500s come from?  Start with:'
\echo
\echo '  SELECT * FROM ppl(''source=weblogs | where response = 500 | stats count() as errors by host | sort - errors'');'
\echo
