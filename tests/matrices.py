"""cuVS's matrices: a naive model of their rows, and seeded random documents."""

import itertools

from support import SHARED

SHARED_MATRICES = sorted((SHARED / "cuvs-matrices").glob("*_matrix.json"))


def model_rows(value, key=None):
    if isinstance(value, list):
        return [row for element in value for row in model_rows(element, key)]
    if isinstance(value, dict):
        members = [model_rows(value[k], k) for k in sorted(value, key=str.encode)]
        return [{name: v for part in parts for name, v in part.items()}
                for parts in itertools.product(*members)]
    return [{key: value}]


def random_matrix(rng, keys, scalars, depth=3):
    """Objects and lists inside each other, with some that are empty and some keys that repeat."""

    def value(depth):
        draw = rng.random()
        if depth == 0 or draw < 0.3:
            return rng.choice(scalars)
        if draw < 0.7:
            return [value(depth - 1) for _ in range(rng.choice([0] + [1, 2, 3] * 6))]
        return members(depth - 1)

    def members(depth):
        return {key: value(depth) for key in rng.sample(keys, rng.choice([0] + [1, 2, 3] * 4))}

    return members(depth) if rng.random() < 0.7 else [members(depth), [members(depth)]]
