"""Random specs, and what the manual says becomes of their rows, worked out the slow way."""

import itertools
import operator
import random
from dataclasses import dataclass, field

# spelling: (identity, size), on LP64
TYPES = {"char": (1, 1), "short": (2, 2), "int": (3, 4), "i32": (3, 4), "long": (4, 8),
         "i64": (4, 8), "long long": (5, 8)}

HEADER = """\
using i32 = int;
using i64 = long;
template <class T> constexpr long id = 0;
template <> constexpr long id<char> = 1;
template <> constexpr long id<short> = 2;
template <> constexpr long id<int> = 3;
template <> constexpr long id<long> = 4;
template <> constexpr long id<long long> = 5;
template <long N> struct number;
template <long N> constexpr long id<number<N>> = N;
template <class... Ts> long code() {
    long sum = 0;
    ((sum = sum * 37 + id<Ts>), ...);
    return sum;
}
""".replace("template <> ", "template <> inline ")

OPERATORS = {"<": operator.lt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}


class BadSpec(Exception):
    """The generator must refuse the spec, with this text in its message."""


@dataclass
class Axis:
    name: str
    cases: dict  # label: {variable: value}, in the axis's order
    json: dict
    key: str = ""  # the variable that callers ask by, if it is a number
    settings: dict = field(default_factory=dict)

    def matches(self, request, moves):
        """The labels that a request may take, best first."""
        if not self.key:
            return [request] if request in self.cases else []
        labels = {case[self.key]: label for label, case in self.cases.items()}
        match, otherwise = self.settings.get("match"), self.settings.get("otherwise")
        if request <= 0:
            found = [request] if request in labels else []
        else:
            found = {"at_least": sorted(v for v in labels if v >= request),
                     "divides": sorted((v for v in labels if v > 0 and request % v == 0), reverse=True),
                     }.get(match, [v for v in labels if v == request])
            found += [otherwise] if otherwise is not None else []
        return [labels[value] for value in found][:None if self.settings.get(moves) else 1]


def random_axis(rng, name):
    form = rng.choice(["types", "values", "values", "range", "booleans", "cases", "keyed"])
    count = rng.randint(1, 4)
    numbers = rng.sample(rng.choice([[0, 1, 2, 4, 8, 16], [-2, 0, 1, 3, 4, 6, 12]]), count)
    if form == "types":
        types = rng.sample(sorted(TYPES), count)
        return Axis(name, {t: {name: t} for t in types}, {"types": types})
    if form == "booleans":
        return Axis(name, {"true": {name: True}, "false": {name: False}}, {"values": [True, False]}, name)
    if form in ("cases", "keyed"):
        cases = {f"c{i}": {f"{name}t": rng.choice(sorted(TYPES)),
                           f"{name}n": n if form == "keyed" else n % 2} for i, n in enumerate(numbers)}
        axis = Axis(name, cases, {"cases": dict(reversed(cases.items()))})
        if form == "cases":
            return axis
        axis.key = axis.json["key"] = f"{name}n"
    else:
        numbers = list(range(numbers[0], numbers[0] + count)) if form == "range" else numbers
        axis = Axis(name, {str(n): {name: n} for n in numbers},
                    {form: [numbers[0], numbers[-1]] if form == "range" else numbers}, name)
    axis.settings = {"match": rng.choice(["exact", "at_least", "divides"]),
                     "skip_invalid": rng.random() < 0.5}
    if rng.random() < 0.4:
        axis.settings["otherwise"] = rng.choice(numbers)
    if axis.settings["match"] != "exact" or "otherwise" in axis.settings:
        axis.settings["fallback"] = rng.random() < 0.5
    return axis


def random_condition(rng, axes, depth=1):
    """An expression's text, and a function that evaluates it on a row's variables."""
    if depth and rng.random() < 0.5:
        (a, f), (b, g) = (random_condition(rng, axes, depth - 1) for _ in range(2))
        return rng.choice([(f"{a} && {b}", lambda row: f(row) and g(row)),
                           (f"{a} || !({b})", lambda row: f(row) or not g(row))])
    name, value = rng.choice(list(rng.choice(list(rng.choice(axes).cases.values())).items()))
    symbol, compare = rng.choice(list(OPERATORS.items()))
    if not isinstance(value, str):
        return f"{name} % 5 {symbol} {int(value) % 5}", lambda row: compare(
            row[name] % 5 if row[name] >= 0 else -(-row[name] % 5), value % 5)
    return rng.choice([
        (f"{name} != '{value}'", lambda row: row[name] != value),
        (f"is_same({name}, '{value}')", lambda row: TYPES[row[name]] == TYPES[value]),
        (f"sizeof({name}) {symbol} 4", lambda row: compare(TYPES[row[name]][1], 4))])


class Model:
    """A row is a tuple of labels."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.axes = [random_axis(rng, name) for name in "ABCD"[:rng.randint(2, 4)]]
        self.rules = [self.random_rule(rng, f"r{i}") for i in range(rng.randint(0, 4))]
        self.only = random_condition(rng, self.axes) if rng.random() < 0.3 else None
        self.rows = list(itertools.product(*(axis.cases for axis in self.axes)))

    def random_rule(self, rng, name):
        rule = {"name": name, "when": random_condition(rng, self.axes)}
        if rng.random() < 0.5:
            return {**rule, "require": random_condition(rng, self.axes)}
        axis = rng.choice(self.axes)
        return {**rule, "use": {axis.name: rng.choice(list(axis.cases))}, "force": True}

    def spec(self):
        holes = [f"@{name}@" if isinstance(value, str) else f"number<@{name}@>"
                 for name, value in self.variables(self.rows[0]).items()]
        return {"function": f"code<{', '.join(holes)}>",
                "axes": [{"name": axis.name, **axis.json, **axis.settings} for axis in self.axes],
                "rules": [{key: value[0] if isinstance(value, tuple) else value
                           for key, value in rule.items()} for rule in self.rules]}

    def variables(self, row):
        return {name: value for axis, label in zip(self.axes, row)
                for name, value in axis.cases[label].items()}

    def entity(self, row):
        return tuple(TYPES[v][0] if isinstance(v, str) else int(v) for v in self.variables(row).values())

    def code(self, row):
        """What the row's function returns."""
        return sum(value * 37 ** place for place, value in enumerate(reversed(self.entity(row))))

    def failed_rule(self, row):
        values = self.variables(row)
        return next((rule["name"] for rule in self.rules if "require" in rule
                     and rule["when"][1](values) and not rule["require"][1](values)), None)

    def replace(self, row):
        for rule in self.rules:
            if "use" in rule and rule["when"][1](self.variables(row)):
                row = tuple(rule["use"].get(axis.name, label) for axis, label in zip(self.axes, row))
        return row

    def decide(self):
        """Maps each row to its state and its target."""
        targets = {row: self.replace(row) for row in self.rows if not self.failed_rule(row)}
        if any(targets.get(target) != target for target in targets.values()):
            raise BadSpec("serves the row")
        if not targets:
            raise BadSpec("no row is left")
        firsts = {}
        for row, target in targets.items():
            if row == target:
                firsts.setdefault(self.entity(row), row)
        targets = {row: firsts[self.entity(target)] for row, target in targets.items()}
        kept = {target for row, target in targets.items()
                if not self.only or self.only[1](self.variables(row))}
        if not kept:
            raise BadSpec("matches no valid row")
        return {row: ("invalid" if row not in targets else "omitted" if targets[row] not in kept
                      else "built" if targets[row] == row else "served", targets.get(row))
                for row in self.rows}

    def locate(self, request):
        """The row that a request reaches, or None."""
        rows = list(itertools.product(*(axis.matches(value, "skip_invalid")
                                        for axis, value in zip(self.axes, request))))
        return next((row for row in rows if not self.failed_rule(row)), rows[0] if rows else None)

    def fall_back(self, request, row, states):
        """The row that runs in place of the one that a request reaches."""
        choices = [axis.matches(value, "fallback") if axis.settings.get("fallback") else [label]
                   for axis, value, label in zip(self.axes, request, row)]
        rows = itertools.product(*choices) if states[row][0] == "omitted" else []
        return next((other for other in rows if states[other][0] in ("built", "served")), row)
