"""Seeded random specs, held against naive_model.py."""

import collections
import json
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


def skips(model, request, states):
    row = model.locate(request)
    return row and states[row][0] != "invalid" and any(
        axis.matches(value, None) != [label] for axis, value, label in zip(model.axes, request, row))


def falls_back(model, request, states):
    row = model.locate(request)
    return row and model.fall_back(request, row, states) != row


def rich_models(count, feature):
    """The first models that have rows in three states, and a request that shows the feature."""
    for seed in range(1000, 5000):
        model = Model(seed)
        try:
            states = model.decide()
        except BadSpec:
            continue
        if len({state for state, _ in states.values()}) >= 3 and any(
                feature(model, request, states) for request in requests_for(model)):
            count -= 1
            yield pytest.param(model, id=f"{feature.__name__}-{seed}")
        if not count:
            return
    pytest.fail(f"too few models show {feature.__name__}")


def requests_for(model):
    """Every row, and then requests between and beyond the values."""
    exact = [tuple(axis.cases[label][axis.key] if axis.key else label
                   for axis, label in zip(model.axes, row)) for row in model.rows]
    rng = random.Random(len(exact))
    return exact + [tuple(rng.choice([*range(-3, 20), 24, 48, 1 << 40]) if axis.settings else value
                          for axis, value in zip(model.axes, rng.choice(exact))) for _ in range(300)]


def constant(axis, label):
    return f"demo_{axis.name}_{label.replace(' ', '_')}"


@pytest.mark.parametrize("model", [*rich_models(5, skips), *rich_models(4, falls_back)])
def test_the_compiled_table_agrees_with_the_model(instgen, folder, tmp_path, model):
    output = folder / tmp_path.name
    instgen("generate", *arguments(model, folder), "-o", output, "--units", 1)
    requests = requests_for(model)
    keys = [{axis.name: value if axis.key else constant(axis, value)
             for axis, value in zip(model.axes, request)} for request in requests]
    show = [f"actual.{axis.key}" if axis.key else
            f"(long long)actual.{axis.name} - {constant(axis, next(iter(axis.cases)))}" for axis in model.axes]
    answers = driver.ask(output, "demo", keys, show, ["-fsanitize=undefined", "-fno-sanitize-recover"])
    expected = model.decide()
    for request, answer in zip(requests, answers):
        row = model.locate(request)
        if row is None:
            assert answer.status == driver.UNKNOWN_VALUE, answer
            continue
        taken = model.fall_back(request, row, expected)
        state, target = expected[taken]
        assert ("falls back" in answer.text) == (taken != row), answer
        assert answer.status == STATUSES[state] and f": {state}" in answer.text, answer
        if answer.status == driver.OK:
            assert answer.result == model.code(target), answer
            assert answer.origin == (driver.BUILT if state == "built" and taken == row else driver.SERVED)
            assert answer.actual == [axis.cases[label][axis.key] if axis.key else list(axis.cases).index(label)
                                     for axis, label in zip(model.axes, target)]
