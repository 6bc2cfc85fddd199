"""Random expressions over the fields of a relation, built from the signatures in ppl.functions."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

# What a field or a parameter is, as far as choosing arguments goes.
KINDS = {
    "boolean": "boolean", "int": "integer", "integer": "integer", "bigint": "integer", "smallint": "integer",
    "number": "number", "double": "number", "decimal": "number", "float": "number", "string": "string",
    "datetime": "time", "timestamp": "time", "date": "time", "time": "time", "interval": "interval", "ip": "ip",
    "array": "array", "string[]": "array", "struct": "struct", "variant": "any", "any": "any", "same": "any",
}
TIME_UNITS = "microsecond millisecond second minute hour day week month quarter year".split()
CAST_TYPES = "int long float double string boolean date time timestamp ip json".split()
TIMES = ["'2025-03-30 02:30:00'", "'2025-03-01'", "'09:05:00'", "'2025-03-30T09:05:00.5+01:00'",
         "'0001-01-01 00:00:00'", "'9999-12-31 23:59:59.999999'"]
REGEXES = ["'(?<word>[a-z]+)'", r"'(?<num>\\d+)(?<unit>ms)?'", "'(?<all>.*)'", r"'\\b'", "'(?i)(?<s>é|a)$'", "''",
           "'(?<none>x*)'", "'^(?<verb>[A-Z]+) (?<line>.+?) .*'"]
PATHS = ["'a'", "'a.b'", "'a{}'", "'a{1}.b'", "'n'", "'{0}'", "''"]
FORMATS = ["'%Y-%m-%d %H:%i:%s'", "'%W %D %M %j %U %u %X %x %f %p %r'", "'%F %T.%3N %Z %s'", "'yyyy-MM-dd'", "'%'",
           "'commas'", "'hex'", "'binary'", "'duration'", "'duration_millis'"]
ZONES = ["'+02:00'", "'-13:59'", "'Europe/Berlin'", "'UTC'"]
STRINGS = ["''", "'a'", "'A'", "'200'", "'web-1'", "'%a_'", "'é😀'", "'it''s'", "','", "'1e400'", "'10.0.0.1'", "'$1'",
           """'{"a": [1, {"b": 2}]}'"""]
INTEGERS = ["0", "1", "2", "3", "7", "-1", "200", "256", "2147483647", "-2147483648", "9223372036854775807",
            "-9223372036854775808"]
LITERALS = {
    "boolean": ["true", "false"],
    "integer": INTEGERS[:7] * 3 + INTEGERS,
    "number": ["0", "2", "0.5", "-1.5", "50", "2.5f", "1e308", "-1e-320", "99999999999999999999.5", "1740819900.25"],
    "string": STRINGS,
    "time": TIMES,
    "ip": ["'10.0.0.1'", "'10.0.0.0/16'", "'::ffff:10.0.0.1'", "'::/0'"],
    "array": ["array()", "array(1, 2)", "array('a', 'b')", "array(array(1), array(2.5))"],
}
# Strings that have a language of their own, by the name of the parameter.
LANGUAGES = {
    "pattern": REGEXES + ["'a%'", "'%1_'"], "regex": REGEXES, "path": PATHS, "path_and_value": PATHS, "format": FORMATS,
    "zone": ZONES, "from": ZONES, "to": ZONES, "time": ["'-1d@d'", "'@w1-1h'", "'+99999999y'", "'now'"],
    "replacement": ["'$1'", "'<$0>'", "''"], "fields": ["'city_name'"], "key_and_value": STRINGS,
}
QUERIES = ["'a'", "'get item'", "'took 3m'", "''", "'É'", "'200'", "'10.0.0.1'"]
LUCENE = ["'\"get item\"~2'", "'a* OR (web AND NOT 1)'", "'n:[200 TO *]'", "'tok~1 +get -a'", "'/i.e[a-z]+/'",
          "'s:a^2 | ?'", "'_exists_:x'", "'*'"]
MATCH_OPTIONS = ["operator=and", "fuzziness=auto", "slop=2", "minimum_should_match='50%'", "lenient=true",
                 "analyzer=keyword", "zero_terms_query=all", "default_operator=and", "type=phrase"]
RATES = ["per_second", "per_minute", "per_hour", "per_day"]
PARTICULAR = [*RATES, "row_number"]
INFIX = {"+", "-", "*", "/", "%", "=", "!=", "<", "<=", ">", ">=", "and", "or", "xor", "contains"}


@dataclass
class Parameter:
    name: str
    kind: str
    optional: bool
    repeats: bool


@dataclass
class Function:
    name: str
    aliases: list[str]
    parameters: list[Parameter]
    result: str

    @staticmethod
    def from_registry(name: str, aliases: list[str], signature: str, result: str) -> "Function":
        written = re.findall(r"(\w+) ([\w\[\]]+)(\.\.\.)?(\?)?[,)]", signature)
        parameters = [Parameter(label, KINDS.get(kind, "any"), bool(optional), bool(repeats))
                      for label, kind, repeats, optional in written]
        return Function(name, aliases, parameters, KINDS.get(result, "any"))


def quoted(name: str) -> str:
    return name if re.fullmatch(r"@?[a-z_]\w*", name) else "`" + name.replace("`", "``") + "`"


class Expressions:
    """Most of what these methods give is well typed; a little is not, on purpose."""

    def __init__(self, random: Random, scalars: list[Function], aggregates: list[Function]) -> None:
        self.random = random
        self.aggregates = aggregates
        self.giving = {kind: [f for f in scalars if kind in ("any", f.result) or f.result == "any" or
                              {kind, f.result} == {"number", "integer"}] for kind in KINDS.values()}
        self.fields: dict[str, str] = {}
        self.used: set[str] = set()

    def one(self, *choices: str) -> str:
        return self.random.choice(choices)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def maybe(self, text: str, probability: float = 0.3) -> str:
        return text if self.chance(probability) else ""

    def several(self, make: Callable[[], str], most: int = 3, separator: str = ", ") -> str:
        return separator.join(dict.fromkeys(make() for _ in range(self.random.randint(1, most))))

    def field(self, *kinds: str) -> str:
        wanted = {*kinds, "integer"} if "number" in kinds else set(kinds)
        names = [name for name, kind in self.fields.items() if kind in wanted]
        if not names or self.chance(0.05):
            names = list(self.fields) or ["id"]
        name = self.random.choice(names)
        if self.fields.get(name) == "struct" and "struct" not in kinds and self.chance(0.7):
            return quoted(name) + self.one(*((".city", ".zip", ".tags") if name == "place" else (".n", ".a.b", ".a")))
        return quoted(name)

    def literal(self, kind: str) -> str:
        if kind == "interval":
            return f"interval {self.literal('integer')} {self.one(*TIME_UNITS)}"
        return self.random.choice(LITERALS.get(kind) or self.random.choice(list(LITERALS.values())))

    def value(self, kind: str = "any", depth: int = 2) -> str:
        if self.chance(0.03):
            kind = "any"
        if depth > 0 and self.chance(0.9 if kind == "boolean" else 0.6):
            return self.call(self.random.choice(self.giving[kind]), kind, depth - 1)
        if self.chance(0.02):
            return "null"
        if self.chance(0.75) and (kind in ("any", "number") or kind in self.fields.values()):
            return self.field(kind)
        return self.literal(kind)

    def condition(self) -> str:
        if self.chance(0.5):
            return self.value("boolean")
        kind = self.one("integer", "number", "string", "time", "ip")
        return f"{self.field(kind)} {self.one('=', '!=', '<', '>=', '>')} {self.literal(kind)}"

    def arguments(self, function: Function, wanted: str, depth: int) -> list[str]:
        alike = wanted if function.result == "any" and wanted != "any" else self.one(*LITERALS, "any")
        arguments = []
        for parameter in function.parameters:
            if parameter.optional and self.chance(0.4):
                break
            paired = "_and_" in parameter.name
            for _ in range(self.random.randint(1, 3) if parameter.repeats else 1):
                if (paired or parameter.kind == "string") and parameter.name in LANGUAGES and self.chance(0.9):
                    arguments.append(self.one(*LANGUAGES[parameter.name]))
                elif parameter.name == "json" and self.chance(0.8):
                    arguments.append(self.field("string", "struct"))
                else:
                    arguments.append(self.value(alike if parameter.kind == "any" else parameter.kind, depth))
                if paired:
                    arguments.append(self.value("any", depth))
        return arguments

    def body(self, kind: str, depth: int, *variables: str) -> str:
        """The body of a lambda, which sees its variables besides the fields."""
        fields = self.fields
        self.fields = dict(list(fields.items())[:2]) | {name: self.one("number", "string") for name in variables}
        try:
            return self.value(kind, depth + 1)
        finally:
            self.fields = fields

    def call(self, function: Function, wanted: str, depth: int) -> str:
        name, unit = function.name, self.one(*TIME_UNITS)
        self.used.add(name)
        if name in ("forall", "exists", "filter"):
            return f"{name}({self.value('array', depth)}, e -> {self.body('boolean', depth, 'e')})"
        if name == "transform":
            return f"transform({self.value('array', depth)}, (e, i) -> {self.body('any', depth, 'e', 'i')})"
        if name == "reduce":
            steps = f"(t, e) -> {self.body(wanted, depth, 't', 'e')}{self.maybe(', t -> ' + self.body(wanted, 0, 't'))}"
            return f"reduce({self.value('array', depth)}, {self.value(wanted, 0)}, {steps})"
        if name == "case":
            branches = self.several(lambda: f"{self.value('boolean', depth)}, {self.value(wanted, depth)}")
            return f"case({branches}{self.maybe(' else ' + self.value(wanted, depth), 0.6)})"
        if name == "interval":
            return f"interval {self.value('number', 0)} {unit}"
        if name == "get_format":
            return f"get_format({self.one('date', 'time', 'timestamp')}, '{self.one('usa', 'iso', 'eur')}')"
        if function.parameters and function.parameters[-1].name == "option":
            return self.relevance(function)
        if name == "mvmap":
            array = self.field("array")
            return f"mvmap({array}, {self.one(f'upper({array})', f'{array} + 1', self.value('any', depth))})"
        first, *rest = self.arguments(function, wanted, depth) or [""]
        if name == "contains":
            rest = [self.literal("string")]
        if name in INFIX:
            return f"({first} {name} {rest[0]})" if rest else f"({name} {first})"
        special = {
            "in": f"({first} {self.maybe('not ')}in ({', '.join(rest)}))",
            "between": f"({first} between {' and '.join(rest)})",
            "not": f"(not {first})",
            "position": f"position({first} in {''.join(rest)})",
            "cast": f"cast({first} as {self.one(*CAST_TYPES)})",
            "extract": f"extract({self.one(unit, 'year_month', 'day_microsecond')} from {''.join(rest)})",
        }
        if name in ("timestampadd", "timestampdiff"):
            first = unit
        spelling = self.one(name, name, *(alias for alias in function.aliases if alias.isidentifier()))
        return special.get(name) or f"{spelling}({', '.join([first, *rest])})"

    def relevance(self, function: Function) -> str:
        fields = self.field("string", "struct", "array") + ", "
        if function.parameters[0].name == "fields":
            fields = self.maybe(f"[{self.several(self.field)}], ", 0.7)
        query = self.one(*QUERIES, *LUCENE * function.name.endswith("query_string"))
        return f"{function.name}({fields}{query}{self.maybe(', ' + self.one(*MATCH_OPTIONS))})"

    def aggregate(self, *also: str) -> str:
        """The arguments name aggregates that only the command at hand takes."""
        function = self.random.choice([f for f in self.aggregates if f.name in also or f.name not in PARTICULAR])
        if self.chance(0.3):
            return self.one("count()", f"sum({self.field('number')})", f"avg({self.field('number')})",
                            f"max({self.field()})", f"dc({self.field()})", f"count(eval({self.condition()}))")
        self.used.add(function.name)
        arguments = [self.one("0", "50", "99.9", "100") if parameter.name == "percent" else
                     self.one("1", "3", "100") if parameter.name in ("count", "compression") else
                     self.field("time", "number") if parameter.name == "time" else
                     self.field(parameter.kind) if self.chance(0.8) else self.value(parameter.kind, 1)
                     for parameter in function.parameters if not parameter.optional or self.chance(0.7)]
        return f"{self.one(function.name, *function.aliases)}({', '.join(arguments)})"
