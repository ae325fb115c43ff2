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
enum class tag : long { e0 = -3, e1 = 0, e2 = 5, e3 = 70000, e4 = 6, e5 = 1L << 40 };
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

ENUMERATORS = {"e0": -3, "e1": 0, "e2": 5, "e3": 70000, "e4": 6, "e5": 1 << 40}
MATCHES = ["exact", "at_least", "at_most", "divides"]
OPERATORS = {"<": operator.lt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}


class BadSpec(Exception):
    """The generator must refuse the spec, with this text in its message."""


def suits(match, value, request):
    return value == request or request > 0 and {
        "exact": False, "at_least": value > request, "at_most": value < request,
        "divides": value > 0 and request % value == 0}[match]


@dataclass
class Axis:
    """A request is a label, an enumerator's number, or a tuple with a number for each key."""

    name: str
    cases: dict  # label: {variable: value}, in the axis's order
    json: dict
    keys: dict = field(default_factory=dict)  # the variables that callers ask by, each with its match
    settings: dict = field(default_factory=dict)
    enumerators: dict = field(default_factory=dict)  # number: label

    def request_for(self, label):
        if self.enumerators:
            return next(number for number, own in self.enumerators.items() if own == label)
        return tuple(self.cases[label][key] for key in self.keys) or label

    def matches(self, request, moves):
        """The labels that a request may take, best first; only the best unless the setting `moves` is on."""
        if not self.keys:
            return [label for label in self.cases if label == self.enumerators.get(request, request)]
        numbers = {label: self.request_for(label) for label in self.cases}
        found = [label for label in self.cases if all(map(suits, self.keys.values(), numbers[label], request))]
        found.sort(key=lambda label: [n if match == "at_least" else -n
                                      for match, n in zip(self.keys.values(), numbers[label])])
        known = (asked > 0 or len(request) > 1 and asked in listed
                 for asked, listed in zip(request, zip(*numbers.values())))
        if "otherwise" in self.settings and all(known):
            found += [label for label in self.cases if numbers[label] == numbers[self.settings["otherwise"]]]
        return found[:None if self.settings.get(moves) else 1]


def random_enum_axis(rng, name, types):
    names = rng.sample(sorted(ENUMERATORS), rng.randint(len(types), 6))
    lists = {label: names[place::len(types)] for place, label in enumerate(types)}
    return Axis(name, {t: {name: t} for t in types}, {"types": types, "enum": "tag", "enumerators": lists},
                enumerators={ENUMERATORS[own]: label for label in types for own in lists[label]})


def random_table(rng, name, numbers):
    """Cases with one or two keys, which may be equal in several."""
    keys = [f"{name}k", f"{name}l"][:rng.randint(1, 2)]
    listed = [{**{key: rng.choice(numbers) for key in keys}, f"{name}n": n} for n in range(rng.randint(2, 5))]
    labels = ["_".join(str(case[key]) for key in keys) for case in listed]
    cases = {f"{label}_{n}" if labels.count(label) > 1 else label: listed[n] for n, label in enumerate(labels)}
    axis = Axis(name, cases, {"cases": listed, "key": keys}, {key: rng.choice(MATCHES) for key in keys})
    axis.settings = {"match": axis.keys, "skip_invalid": rng.random() < 0.5}
    if len(set(labels)) < len(labels):
        axis.settings["fallback"] = not axis.settings["skip_invalid"] or rng.random() < 0.5
    return axis


def random_axis(rng, name):
    form = rng.choice(["types", "enum", "values", "values", "range", "booleans", "cases", "keyed", "table"])
    count = rng.randint(1, 4)
    numbers = rng.sample(rng.choice([[0, 1, 2, 4, 8, 16], [-2, 0, 1, 3, 4, 6, 12]]), count)
    if form in ("types", "enum"):
        types = rng.sample(sorted(TYPES), count)
        return random_enum_axis(rng, name, types) if form == "enum" else Axis(
            name, {t: {name: t} for t in types}, {"types": types})
    if form == "booleans":
        return Axis(name, {"true": {name: True}, "false": {name: False}}, {"values": [True, False]}, {name: "exact"})
    match = rng.choice(MATCHES)
    if form == "table":
        axis = random_table(rng, name, numbers)
    elif form in ("cases", "keyed"):
        cases = {f"c{i}": {f"{name}t": rng.choice(sorted(TYPES)),
                           f"{name}n": n if form == "keyed" else n % 2} for i, n in enumerate(numbers)}
        axis = Axis(name, cases, {"cases": dict(reversed(cases.items()))})
        if form == "cases":
            return axis
        axis.keys, axis.json["key"] = {f"{name}n": match}, f"{name}n"
    else:
        step = rng.randint(1, 3)
        numbers = list(range(numbers[0], numbers[0] + count * step, step)) if form == "range" else numbers
        axis = Axis(name, {str(n): {name: n} for n in numbers},
                    {"range": [numbers[0], numbers[-1]], "step": step} if form == "range" else {form: numbers},
                    {name: match})
    axis.settings = axis.settings or {"match": match, "skip_invalid": rng.random() < 0.5}
    if rng.random() < 0.4:
        axis.settings["otherwise"] = rng.choice(list(axis.cases))
    if set(axis.keys.values()) != {"exact"} or "otherwise" in axis.settings:
        axis.settings.setdefault("fallback", rng.random() < 0.5)
    return axis


def random_blocks(rng, axes):
    """Blocks that differ on the first axis, so that each may ignore another."""
    def part(axis):
        labels = rng.sample(list(axis.cases), rng.randint(1, len(axis.cases)))
        return None if rng.random() < 0.4 else labels

    return {f"b{place}": {axes[0].name: label, **{axis.name: part(axis) for axis in axes[1:] if rng.random() < 0.7}}
            for place, label in enumerate(axes[0].cases) if not place or rng.random() < 0.8}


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
        self.blocks = random_blocks(rng, self.axes) if rng.random() < 0.4 else {}
        self.condition = random_condition(rng, self.axes) if rng.random() < 0.5 else None
        self.rules = [self.random_rule(rng, f"r{i}") for i in range(rng.randint(0, 4))]
        self.only = random_condition(rng, self.axes) if rng.random() < 0.3 else None
        self.rows = list(itertools.product(*(axis.cases for axis in self.axes)))

    def random_rule(self, rng, name):
        rule = {"name": name, "when": random_condition(rng, self.axes)}
        if self.condition and rng.random() < 0.3:
            rule["when"] = ("holds", self.condition[1])
        if rng.random() < 0.5:
            return {**rule, "require": random_condition(rng, self.axes)}
        axis = rng.choice(self.axes)
        first, second = (rng.choice(list(axis.cases)) for _ in range(2))
        text, holds = random_condition(rng, self.axes)
        written, choose = rng.choice([
            (first, lambda label, row: first),
            ({second: first}, lambda label, row: first if label == second else label),
            (f"{text} ? '{first}' : '{second}'", lambda label, row: first if holds(row) else second)])
        return {**rule, "use": ({axis.name: written}, axis.name, choose), "force": True}

    def spec(self):
        holes = [f"@{name}@" if isinstance(value, str) else f"number<@{name}@>"
                 for name, value in self.variables(self.rows[0]).items()]
        holes += ["number<@Level@>"] if self.condition else []
        return {"function": f"code<{', '.join(holes)}>",
                **({"blocks": self.blocks} if self.blocks else {}),
                **({"let": {"Level": "min(max(holds ? 7 : 1, 2), 9, 5)", "holds": self.condition[0]}}
                   if self.condition else {}),
                "axes": [{"name": axis.name, **axis.json, **axis.settings} for axis in self.axes],
                "rules": [{key: value[0] if isinstance(value, tuple) else value
                           for key, value in rule.items()} for rule in self.rules]}

    def variables(self, row):
        return {name: value for axis, label in zip(self.axes, row)
                for name, value in axis.cases[label].items()}

    def level(self, row):
        """The let of that name, as a list of one; or none."""
        return [5 if self.condition[1](self.variables(row)) else 2] if self.condition else []

    def entity(self, row):
        return (*(TYPES[v][0] if isinstance(v, str) else int(v) for v in self.variables(row).values()),
                *self.level(row))

    def block(self, row):
        """The block that has a row, or None."""
        def has(axis, label, wanted):
            return wanted is None or label in ([wanted] if isinstance(wanted, str) else wanted)

        return next((block for block in self.blocks.values() if all(
            has(axis, label, block.get(axis.name)) for axis, label in zip(self.axes, row))), None)

    def ignored(self, row):
        return {name for name, wanted in (self.block(row) or {}).items() if wanted is None}

    def normalize(self, row):
        return tuple(next(iter(axis.cases)) if axis.name in self.ignored(row) else label
                     for axis, label in zip(self.axes, row))

    def code(self, row):
        """What the row's function returns."""
        return sum(value * 37 ** place for place, value in enumerate(reversed(self.entity(row))))

    def failed_rule(self, row):
        if self.blocks and self.block(row) is None:
            return "blocks"
        values = self.variables(self.normalize(row))
        return next((rule["name"] for rule in self.rules if "require" in rule
                     and rule["when"][1](values) and not rule["require"][1](values)), None)

    def replace(self, row):
        row = self.normalize(row)
        for rule in self.rules:
            values = self.variables(row)
            if "use" in rule and rule["when"][1](values):
                _, name, choose = rule["use"]
                row = tuple(choose(label, values) if axis.name == name else label
                            for axis, label in zip(self.axes, row))
        return self.normalize(row)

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

    def reach(self, request, states):
        """The row that a request asks for and the one that it takes, or None twice."""
        unknown = {axis.name for axis, value in zip(self.axes, request) if not axis.matches(value, None)}
        request = [axis.request_for(next(iter(axis.cases))) if axis.name in unknown else value
                   for axis, value in zip(self.axes, request)]
        rows = list(itertools.product(*(axis.matches(value, "skip_invalid")
                                        for axis, value in zip(self.axes, request))))
        asked = next((row for row in rows if not self.failed_rule(row)), rows[0])
        if not unknown <= self.ignored(asked):
            return None, None
        choices = [axis.matches(value, "fallback") if axis.settings.get("fallback") else [label]
                   for axis, value, label in zip(self.axes, request, asked)]
        rows = itertools.product(*choices) if states[asked][0] == "omitted" else []
        taken = next((row for row in rows if states[row][0] in ("built", "served")), asked)
        return asked, taken if unknown <= self.ignored(taken) else asked
