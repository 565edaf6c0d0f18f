import inspect
import pickle

import pytest

import purtree as pt
from purtree import curried
from purtree.curried import grow, id3, pipe, predict, prune, simplify, to_rules

TABLE = {"sky": list("ssrrc") * 9, "wind": list("abb") * 15, "play": list("yynny") * 9}


@pytest.fixture
def train():
    return pt.dataset(TABLE, target="play")


def test_a_pipe_gives_what_nested_calls_give(train):
    piped = pipe(train, grow(recipe=id3()), prune(alpha=10), simplify, to_rules)
    assert piped == pt.to_rules(pt.simplify(pt.prune(pt.grow(train, pt.id3()), alpha=10)))


def test_either_argument_may_come_last(train):
    tree = grow(train)
    assert (
        list(pipe(TABLE, predict(tree))) == list(pipe(tree, predict(rows=TABLE))) == TABLE["play"]
    )


def test_a_misspelt_option_fails_at_once():
    with pytest.raises(TypeError, match="Did you mean 'alpha'"):
        prune(alpah=10)
    with pytest.raises(TypeError, match="max_depth"):
        id3(max_dpeth=2)


def test_a_forgotten_option_fails_instead_of_waiting(train):
    with pytest.raises(TypeError, match="alpha"):
        pipe(train, grow, prune)


def test_every_public_name_is_there_with_its_help():
    for name, value in vars(pt).items():
        if inspect.isclass(value):
            assert getattr(curried, name) is value
        elif inspect.isfunction(value):
            assert getattr(curried, name).__doc__ == value.__doc__
            assert inspect.signature(getattr(curried, name)) == inspect.signature(value)
    assert "grow" in dir(curried)
    assert {"pipe", "compose_left"} <= set(curried.__all__)


def test_a_step_can_be_sent_to_another_process(train):
    assert pickle.loads(pickle.dumps(prune(alpha=1e9)))(grow(train)).n_leaves == 1
