"""Seeded random specs, held against naive_model.py."""

import collections
import json
import operator
import random

import pytest

import driver
from naive_model import HEADER, BadSpec, Model
from support import write

STATUSES = {"built": driver.OK, "served": driver.OK, "invalid": driver.INVALID, "omitted": driver.OMITTED}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One folder for all seeds, so that they share libclang's facts."""
    return write(tmp_path_factory.mktemp("random") / "code.hpp", HEADER).parent


def arguments(model, folder):
    spec = write(folder / "demo.json", driver.host_spec(**model.spec()))
    return [spec, *(["--only", model.only[0]] if model.only else [])]


def test_the_plan_agrees_with_the_model(instgen, folder):
    seen = collections.Counter()
    for seed in range(80):
        model = Model(seed)
        try:
            expected = model.decide()
        except BadSpec as fault:
            assert str(fault) in instgen("plan", *arguments(model, folder), status=2).stderr, seed
            seen["refused"] += 1
            continue
        plan = json.loads(instgen("plan", *arguments(model, folder), "--json", "--rows").stdout)
        assert [tuple(row["key"].values()) for row in plan["rows"]] == model.rows, seed
        states = collections.Counter(row["state"] for row in plan["rows"])
        assert +collections.Counter(plan["counts"]) == states + collections.Counter(product=len(model.rows))
        assert sum(unit["rows"] for unit in plan["units"]) == states["built"]
        for labels, row in zip(model.rows, plan["rows"]):
            state, target = expected[labels]
            assert row["state"] == state, (seed, row)
            if state == "served":
                assert tuple(row["target"].values()) == target and expected[target][0] == "built"
            if state == "invalid":
                assert row["rule"] == model.failed_rule(labels)
        seen.update(states.keys())
    assert min(seen[kind] for kind in ["refused", *STATUSES]) >= 3, seen


def skips(model, request, states, asked, taken):
    return states[asked][0] != "invalid" and any(
        axis.matches(value, None) not in ([], [label]) for axis, value, label in zip(model.axes, request, asked))


def falls_back(model, request, states, asked, taken):
    return taken != asked


def takes_a_later_candidate(model, request, states, asked, taken):
    return states[taken][0] == "built" and any(
        axis.keys and axis.matches(axis.request_for(label), None) != [label] for axis, label in zip(model.axes, taken))


def rounds_two_keys(model, request, states, asked, taken):
    return states[taken][0] == "built" and any(
        len(axis.keys) > 1 and all(map(operator.ne, value, axis.request_for(label)))
        for axis, value, label in zip(model.axes, request, taken))


def has_a_second_enumerator(model, request, states, asked, taken):
    return model.condition and any(axis.enumerators.get(value) and value != axis.request_for(label)
                                   for axis, value, label in zip(model.axes, request, taken))


def ignores_an_unknown_value(model, request, states, asked, taken):
    return states[taken][0] == "built" and not all(
        axis.matches(value, None) for axis, value in zip(model.axes, request))


def rich_models(count, feature):
    """The first models that have rows in three states, and a request that shows the feature."""
    for seed in range(1000, 5000):
        model = Model(seed)
        try:
            states = model.decide()
        except BadSpec:
            continue
        reached = ((request, *model.reach(request, states)) for request in requests_for(model))
        if len({state for state, _ in states.values()}) >= 3 and any(
                asked and feature(model, request, states, asked, taken) for request, asked, taken in reached):
            count -= 1
            yield pytest.param(model, id=f"{feature.__name__}-{seed}")
        if not count:
            return
    pytest.fail(f"too few models show {feature.__name__}")


def requests_for(model):
    """Every row, and then requests between and beyond the values."""
    exact = [tuple(axis.request_for(label) for axis, label in zip(model.axes, row)) for row in model.rows]
    rng = random.Random(len(exact))

    def near(axis, value):
        if axis.settings:
            return tuple(rng.choice([*range(-3, 20), 24, 48, 1 << 40, *[own] * 8]) for own in value)
        if axis.enumerators:
            return rng.choice([*axis.enumerators, 1])
        return value if axis.keys or rng.random() < 0.9 else None

    return exact + [tuple(map(near, model.axes, rng.choice(exact))) for _ in range(300)]


def fields(axis, request):
    """A request's fields, as C; None leaves a constant unset."""
    if axis.keys:
        return dict(zip(axis.keys, request))
    if axis.enumerators:
        return {axis.name: request}
    return {axis.name: f"demo_{axis.name}_{request.replace(' ', '_')}" if request else 0}


def read_back(model, row):
    """The expressions over a resolved key, with the values that they have for a row."""
    values = {"actual.Level": level for level in model.level(row)}
    for axis, label in zip(model.axes, row):
        if axis.keys or axis.enumerators:
            values.update({f"actual.{name}": value for name, value in fields(axis, axis.request_for(label)).items()})
        else:
            first = fields(axis, next(iter(axis.cases)))[axis.name]
            values[f"(long long)actual.{axis.name} - {first}"] = list(axis.cases).index(label)
    return values


FEATURES = [skips, falls_back, takes_a_later_candidate, rounds_two_keys, has_a_second_enumerator,
            ignores_an_unknown_value]


@pytest.mark.parametrize("model", [model for feature in FEATURES for model in rich_models(2, feature)])
def test_the_compiled_table_agrees_with_the_model(instgen, folder, tmp_path, model):
    output = folder / tmp_path.name
    instgen("generate", *arguments(model, folder), "-o", output, "--units", 1)
    requests = requests_for(model)
    keys = [{name: value for axis, own in zip(model.axes, request) for name, value in fields(axis, own).items()}
            for request in requests]
    show = read_back(model, model.rows[0])
    answers = driver.ask(output, "demo", keys, show, ["-fsanitize=undefined", "-fno-sanitize-recover"])
    expected = model.decide()
    for request, answer in zip(requests, answers):
        row, taken = model.reach(request, expected)
        if row is None:
            assert answer.status == driver.UNKNOWN_VALUE, answer
            continue
        state, target = expected[taken]
        assert ("falls back" in answer.text) == (taken != row), answer
        assert answer.status == STATUSES[state] and f": {state}" in answer.text, answer
        if answer.status == driver.OK:
            assert answer.result == model.code(target), answer
            assert answer.origin == (driver.BUILT if state == "built" and taken == row else driver.SERVED)
            assert answer.actual == list(read_back(model, target).values())
