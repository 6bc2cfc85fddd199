"""A random use of each command, over the fields that the pipeline has so far."""

from collections.abc import Callable

from pipelines.expressions import FORMATS, PATHS, RATES, REGEXES, STRINGS, Expressions

SPANS = ["1h", "30m", "1d", "2w", "1M", "1q", "1y", "500ms", "7s", "100000y"]
GROKS = ["'%{WORD:verb} %{URIPATHPARAM:path} took %{INT:ms:int}ms from %{IP:client}'", "'%{NUMBER:x:float}'",
         "'%{GREEDYDATA:rest}'", "'%{TIMESTAMP_ISO8601:at}'", "'%{COMMONAPACHELOG}'"]
SEDS = ["'s/a/b/g'", r"'s/(\\d+)/<\\1>/2'", "'y/aé/éa/'", "'s/x*/-/g'"]
TERMS = ["a", "web*", '"took 3ms"', "200", "n=200", "n>=404", "s=a", "s!=a*", "n IN (200, 404)", "doc.n=1", "absent=1",
         "earliest=-1d@d", "latest='2025-03-30 08:00:00'", "ip=10.0.0.1", "flag=true", 'line="GET /item"', "x<2.5"]
NEEDS = {"flatten": "struct", "nomv": "array", "expand": "array", "mvexpand": "array", "timechart": "time",
         "regex": "string"}


class Commands(Expressions):
    """make_NAME gives what follows the name of that command."""

    times_are_tame = False

    def stage(self, name: str) -> str:
        self.used.add(name)
        make: Callable[[], str] = getattr(self, "make_" + name)
        return f"{name} {make()}".strip()

    def suits(self, name: str) -> bool:
        """Whether the command has a chance on these fields."""
        kinds = list(self.fields.values())
        if name == "timewrap":
            return kinds[0] == "time" and len(kinds) < 5
        return name not in NEEDS or NEEDS[name] in kinds

    def name(self) -> str:
        return self.one("a", "b", "c", "d", "a", "b", "n", "s", "`two words`", "doc.n", "`" + "é" * 40 + "`")

    def count(self) -> str:
        return self.one("1", "2", "3", "5", "1", "2", "20", "0", "2147483647")

    def flags(self, *names: str) -> str:
        return "".join(self.maybe(f"{name}={self.one('true', 'false')} ") for name in names)

    def counts(self, *names: str) -> str:
        return "".join(self.maybe(f"{name}={self.count()} ") for name in names)

    def names(self, *names: str) -> str:
        return "".join(self.maybe(f"{name}='{self.one('a', 'n', 'Two words')}' ") for name in names)

    def some_fields(self, *kinds: str, most: int = 3) -> str:
        return self.several(lambda: self.field(*kinds), most)

    def key(self) -> str:
        return self.field(*self.one("string integer boolean", "").split())

    def by(self, probability: float = 0.7) -> str:
        span = self.one(f"span({self.field('time')}, {self.one(*SPANS)})",
                        f"span({self.field('number')}, {self.one('1', '100', '0.5')})")
        keys = self.several(self.key, 2)
        return self.maybe(" by " + self.one(keys, keys, span, f"{span}, {keys}"), probability)

    def measures(self, most: int = 3, *also: str) -> str:
        return self.several(lambda: self.aggregate(*also) + self.maybe(" as " + self.name(), 0.6), most)

    def small_table(self) -> str:
        return self.one("hosts", "hosts", "few", "nothing")

    def subsearch(self) -> str:
        rest = self.one("", "| where n > 0", "| fields s, n", "| stats count() as n by s", "| eval s = n, n = s",
                        "| sort - id | head 3", "| eval n = n / 3.0")
        return f"[source={self.one(self.small_table(), self.small_table(), 'edges')} {rest}]"

    def subpipeline(self) -> str:
        return f"[{self.stage(self.one('stats', 'where', 'eval', 'head', 'sort', 'top', 'dedup', 'eventstats'))}]"

    def subquery_test(self) -> str:
        table, negation = self.small_table(), self.maybe("not ")
        number, string = self.field("integer"), self.field("string")
        return self.one(f"{number} {negation}in [source={table} | fields n]",
                        f"({number}, {string}) {negation}in [source={table} | fields n, s]",
                        f"{negation}exists [source=hosts | where peer = {self.field('number')}]",
                        f"{self.field('number')} > [source=hosts | where dc != {self.field('string')} | stats max(n)]")

    def terms(self) -> str:
        return self.several(lambda: self.maybe("NOT ", 0.2) + self.one(*TERMS), 3, self.one(" ", " OR ", " AND "))

    def make_search(self) -> str:
        return self.terms()

    def make_describe(self) -> str:
        return self.one("edges", "parts")

    def make_show(self) -> str:
        return "datasources"

    def make_makeresults(self) -> str:
        return self.one("", "count=3", "format=csv data='s,n:int\na,1\n,2'",
                        """format=json data='[{"n": 1, "doc": {"n": 2}}, {"n": 2.5, "s": "a"}]'""")

    def make_multisearch(self) -> str:
        return f"{self.subsearch()} {self.subsearch()}"

    def make_union(self) -> str:
        return f"{self.counts('maxout')}{self.subsearch()}, {self.small_table()}"

    def make_where(self) -> str:
        return self.subquery_test() if self.chance(0.15) else self.condition()

    def make_head(self) -> str:
        return self.count() + self.maybe(" from " + self.count())

    def make_tail(self) -> str:
        return self.count()

    def make_reverse(self) -> str:
        return ""

    def make_dedup(self) -> str:
        return f"{self.maybe(self.count())} {self.several(self.key, 2)} {self.flags('keepempty', 'consecutive')}"

    def make_fields(self) -> str:
        return self.maybe("- ") + self.one(self.some_fields(most=6), self.some_fields(most=6), "*s*, i*")

    def make_eval(self) -> str:
        return self.several(lambda: f"{self.name()} = {self.value('any', self.random.randint(1, 3))}", 2)

    make_table = make_fields
    make_fieldformat = make_eval

    def make_rename(self) -> str:
        return self.one(f"{self.field()} as {self.name()}", f"{self.field()} as {self.name()}", "*a* as *_*")

    def make_convert(self) -> str:
        function = self.one(*"auto ctime dur2sec memk mktime mstime none num rmcomma rmunit".split())
        return (f"{self.maybe('timeformat=' + self.one(*FORMATS))} {function}({self.field('string', 'number', 'time')})"
                + self.maybe(" as " + self.name()))

    def make_fillnull(self) -> str:
        kind = self.one("integer", "string", "number", "time", "any")
        return self.one(f"with {self.literal(kind)} in {self.some_fields(kind)}", f"value={self.literal(kind)}",
                        f"using {self.field(kind)} = {self.value(kind, 1)}")

    def binned(self) -> str:
        if self.chance(0.4):
            align = self.maybe(" aligntime=" + self.one("earliest", "latest", "'@d+3h'", "1500000000"))
            return f"{self.field('time')} {self.one('span=' + self.one(*SPANS) + align, 'bins=5')}"
        return f"{self.field('number')} " + self.one("", "span=10", "span=0.25", "span=log10", "span=2log2", "bins=4",
                                                     "minspan=3", "start=0 end=1000", "span=9223372036854775807")

    def make_bin(self) -> str:
        return self.binned() + self.maybe(" as " + self.name())

    def make_regex(self) -> str:
        return f"{self.field('string')}{self.one('=', '!=')}{self.one(*REGEXES)}"

    def make_parse(self) -> str:
        return f"{self.field('string')} {self.one(*REGEXES)}"

    def make_rex(self) -> str:
        extract = f"{self.one(*REGEXES)} {self.counts('max_match')}{self.maybe('offset_field=at')}"
        return f"field={self.field('string')} {self.one(extract, extract, 'mode=sed ' + self.one(*SEDS))}"

    def make_replace(self) -> str:
        pair = self.one("'a' with 'é'", "'*e*' with '*-*'", "'' with 'x'", "'*' with ''")
        return f"{pair} in {self.some_fields('string')}"

    def make_grok(self) -> str:
        return f"{self.field('string')} {self.one(*GROKS)}"

    def make_patterns(self) -> str:
        return (f"{self.field('string')}{self.maybe(' by ' + self.key())} method={self.one('simple_pattern', 'brain')} "
                f"mode={self.one('label', 'aggregation')} {self.counts('max_sample_count')}"
                + self.flags("show_numbered_token"))

    def make_sort(self) -> str:
        def key() -> str:
            return self.one("", "- ") + self.one(*[self.field()] * 6, f"num({self.field()})", f"str({self.field()})")
        return f"{self.maybe(self.count(), 0.2)} {self.several(key)}{self.maybe(', id', 0.7 * ('id' in self.fields))}"

    def make_stats(self) -> str:
        return self.flags("bucket_nullable") + self.measures() + self.by()

    def make_eventstats(self) -> str:
        return self.flags("bucket_nullable") + self.measures(3, "row_number") + self.by()

    def make_streamstats(self) -> str:
        resets = "".join(self.maybe(f"{name}=({self.condition()}) ", 0.15) for name in ("reset_before", "reset_after"))
        return self.flags("current", "global") + self.counts("window") + resets + self.make_eventstats()

    def make_top(self) -> str:
        return (f"{self.maybe(self.count(), 0.6)} {self.flags('showcount', 'showperc', 'usenull')}"
                f"{self.names('countfield')}{self.several(self.key, 2)}{self.maybe(' by ' + self.key(), 0.5)}")

    make_rare = make_top

    def series_options(self) -> str:
        return self.counts("limit") + self.flags("useother", "usenull") + self.names("otherstr", "nullstr")

    def make_timechart(self) -> str:
        # The spans between the earliest and the latest of all times would be too many.
        span = self.one(*SPANS, *["1000y cont=true"] * 2, *["1d cont=true"] * 3 * self.times_are_tame)
        return (f"span={span} {self.maybe('timefield=' + self.field('time'))} {self.series_options()}"
                f"{self.measures(2, *RATES)}{self.maybe(' by ' + self.key(), 0.6)}")

    def make_chart(self) -> str:
        over, by = (self.one(self.key(), self.key(), self.binned()) for _ in range(2))
        return f"{self.series_options()}{self.measures(2)} {self.one(f'over {over} by {by}', f'by {by}', '')}"

    def make_timewrap(self) -> str:
        return (self.one("1h", "1d", "6h", "1w") + self.maybe(" align=end") +
                self.maybe(" series=" + self.one("relative", "short", "exact")))

    def make_addcoltotals(self) -> str:
        return f"{self.maybe(self.some_fields('number'), 0.6)} {self.names('labelfield', 'label')}"

    def make_addtotals(self) -> str:
        return self.make_addcoltotals() + self.flags("row", "col") + self.names("fieldname")

    def make_transpose(self) -> str:
        return f"{self.maybe(self.count(), 0.6)} {self.names('column_name')}"

    def make_trendline(self) -> str:
        return self.maybe(f"sort {self.field()} ") + self.several(
            lambda: f"{self.one('sma', 'wma')}({self.count()}, {self.field('number')})", 2, " ")

    def make_filldown(self) -> str:
        return self.maybe(self.some_fields(), 0.8)

    def make_accum(self) -> str:
        return self.field("number") + self.maybe(" as " + self.name())

    def make_delta(self) -> str:
        return f"{self.field('number', 'time')}{self.maybe(' as ' + self.name())} {self.counts('p')}"

    def make_xyseries(self) -> str:
        values = self.several(lambda: self.one(*STRINGS, "'404'", "'TRUE'"), 5)
        return (f"{self.names('sep')}{self.field()} {self.key()} {self.maybe(f'in ({values})', 0.7)} "
                + self.some_fields(most=2))

    def make_untable(self) -> str:
        return f"{self.field()} {self.name()} {self.name()}"

    def make_expand(self) -> str:
        return self.field("array", "struct") + self.maybe(" as " + self.name())

    def make_flatten(self) -> str:
        return self.field("struct")

    def make_mvexpand(self) -> str:
        return f"{self.field('array', 'struct')} {self.counts('limit')}"

    def make_mvcombine(self) -> str:
        return self.field()

    def make_nomv(self) -> str:
        return self.field("array")

    def make_spath(self) -> str:
        return (f"input={self.field('string', 'struct')} {self.maybe('output=' + self.name())} "
                + self.maybe("path=" + self.one(*PATHS), 0.7))

    def make_foreach(self) -> str:
        if self.chance(0.5):
            target = self.one("*", "*s", self.field(), self.field("number"))
            value = self.one("<<FIELD>> * 2", "isnull(<<FIELD>>)", "concat('<<MATCHSTR>>', <<FIELD>>)", self.value())
            return f"{target} [eval {self.one('', 'new_')}<<FIELD>> = {value}]"
        total = self.field("number", "string")
        return (f"mode={self.one('multivalue', 'json_array', 'auto_collections')} {self.field('array', 'string')} "
                f"[eval {total} = {total} + {self.one('<<ITEM>>', '<<ITER>>', '<<ITEM>>.n')}]")

    def make_join(self) -> str:
        kind = self.one("inner", "left", "right", "full", "semi", "anti")
        test = f"l.{self.field('number')} {self.one('=', '=', '<')} r.n"
        test += self.maybe(" and r.s = l." + self.field("string"))
        keys = self.one(f"left=l right=r on {test}", self.one("n", "s", "n, s", "id"))
        return (f"type={kind} {self.counts('max')}{self.flags('overwrite')}{keys} "
                + self.one(self.small_table(), self.subsearch()))

    def make_lookup(self) -> str:
        key = self.one(f"id as {self.field('number')}", f"s as {self.field('string')}")
        output = f"{self.one('replace', 'append')} {self.one('dc', 'n')} as {self.name()}"
        return f"hosts {key} {self.maybe(output, 0.7)}"

    def make_graphlookup(self) -> str:
        return (f"hosts start={self.field('integer', 'array')} edge=peer{self.one('-->', '<->')}id "
                f"{self.counts('maxDepth')}{self.maybe('depthField=hops ')}{self.flags('supportArray', 'batchMode')}"
                f"{self.maybe('filter=(n > 0) ')}as {self.name()}")

    def make_append(self) -> str:
        return self.subsearch()

    def make_appendpipe(self) -> str:
        return self.subpipeline()

    def make_appendcol(self) -> str:
        return self.flags("override") + self.subpipeline()

    def make_kmeans(self) -> str:
        return self.counts("centroids") + self.maybe("distance_type=" + self.one("l1", "cosine"))

    def make_ad(self) -> str:
        timed = f"time_field='@timestamp' {self.counts('shingle_size')}"
        return f"number_of_trees=2 {self.counts('sample_size', 'output_after')}{self.maybe(timed)}"

    def make_ml(self) -> str:
        return "action='trainandpredict' " + self.one("algorithm='kmeans'", "algorithm='rcf' number_of_trees=2")
