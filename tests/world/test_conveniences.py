"""What someone who comes from another engine reaches for first: it works, or the error says what does."""

from collections import Counter
from dataclasses import dataclass, field

import pytest

import sparklight as sl


def test_an_action_is_released_in_one_step_and_for_its_own_player():
    seen = []

    @sl.system
    def watch(world):
        seen.append((world.released("draw", 1), world.released("draw")))

    world = sl.World(systems=[watch])
    for value in (0, 1, -0.5, 0, 0):
        world.set_action("draw", value, 1)
        before = world.snapshot()
        world.restore(before)
        world.step()
    assert seen == [(False, False)] * 3 + [(True, False), (False, False)]


def test_a_world_contains_its_living_entities():
    world = sl.World()
    ball, nameless = world.spawn("Ball"), world.spawn(None)
    assert all(each in world for each in ("Ball", ball, nameless, f"#{nameless.id}"))
    world.remove(ball)
    world.spawn("Other")
    assert not any(each in world for each in ("Ball", ball, f"#{ball.id}", "Never"))
    with pytest.raises(sl.SparklightError, match="expected an entity"):
        _ = sl.Body in world


def test_every_choice_and_order_is_as_likely_as_the_others():
    dice, orders = sl.Random(1), Counter()
    for _ in range(6000):
        dice.shuffle(items := [0, 1, 2])
        orders[tuple(items)] += 1
    choices = Counter(dice.choice("abcdef") for _ in range(6000))
    for counts in (orders, choices):
        assert len(counts) == 6 and all(880 < each < 1120 for each in counts.values())


def test_a_live_list_is_shuffled_as_a_plain_one_is():
    @dataclass
    class Card:
        rank: int

    plain = [Card(rank) for rank in range(20)]

    @sl.resource
    class Table:
        deck: list[Card] = field(default_factory=plain.copy)

    deck = sl.World(components=[Table]).resource(Table).deck
    sl.Random(5).shuffle(deck)
    sl.Random(5).shuffle(plain)
    assert [card.rank for card in deck] == [card.rank for card in plain] != list(range(20))
    assert sl.Random(2).choice(deck) == plain[sl.Random(2).below(20)]


@pytest.mark.parametrize(
    ("method", "items"), [("choice", []), ("choice", {1, 2}), ("choice", {0: 1}), ("shuffle", (1, 2)), ("shuffle", {1})]
)
def test_what_has_no_order_or_cannot_change_is_refused(method, items):
    with pytest.raises(sl.SparklightError, match=rf"E_BAD_VALUE: {method}\(\): expected a list"):
        getattr(sl.Random(0), method)(items)


@pytest.mark.parametrize(
    ("guess", "advice"),
    [
        (lambda world, _: setattr(world, "gravity", (0, 0, 0)), 'the path "/gravity"'),
        (lambda world, _: world.random.randint, r"stream\(0\) or of\(entity\)"),
        (lambda _, ball: setattr(ball[sl.Transform].position, "x", 1), "assign a whole new one"),
        (lambda _, ball: setattr(ball[sl.Transform], "rotation", (0, 45, 0)), "Quat.from_euler"),
        (lambda world, _: world.spawn([sl.Transform()]), "an entity's name is a string"),
        (lambda world, ball: world.tween(ball, "position/1", 2, 1), '"Transform/position/1"'),
        (lambda *_: sl.World({"version": 1, "input": {"jump": ["Space"]}}), '"positive"'),
    ],
)
def test_a_likely_guess_is_answered_with_what_works(guess, advice):
    world = sl.World({"version": 1, "dimensions": 3})
    with pytest.raises((AttributeError, sl.SparklightError), match=advice):
        guess(world, world.spawn("Ball", [sl.Transform()]))


def test_a_subclass_may_name_its_attributes_as_it_likes():
    class Mine(sl.World):
        pass

    world = Mine()
    world.camera = "mine"
    assert world.clone().camera == "mine"
