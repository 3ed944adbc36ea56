import math

import pytest
from arena.arena_support import at, entity, events_of, match_of

from sparklight.arena import Command, Decision, Ruleset, abi

RULES, ORIGIN = Ruleset(), (0, 0, 0)


def test_thrust_is_semi_implicit_and_follows_the_rocket_equation():
    match = match_of(at("a", ORIGIN, flown=Command(thrust=(1, 0, 0)), facing=(0, 0, 1)), max_thrust_accel=10)
    match.step(1000)
    ship = entity(match, "a")
    assert ship["velocity"] == pytest.approx([0, 0, 10]) and ship["position"] == pytest.approx([0, 0, 5.005])
    assert ship["reaction_mass"] == pytest.approx(12_000 * math.exp(-10 / RULES.exhaust_speed) - 8000)


@pytest.mark.parametrize(("thrust", "share"), [((-1, 0, 0), 0.6), ((0, 9, 0), 0.6), ((1, 1, 1), 1)])
def test_no_thrust_passes_the_most(thrust, share):
    match = match_of(at("a", ORIGIN, flown=Command(thrust=thrust)))
    match.step(100)
    assert math.hypot(*entity(match, "a")["velocity"]) == pytest.approx(4 * share)


def test_an_empty_tank_gives_no_thrust():
    match = match_of(at("a", ORIGIN, flown=Command(thrust=(1, 0, 0))), ship_reaction_mass=10)
    match.step(1000)
    assert entity(match, "a")["reaction_mass"] == 0
    assert entity(match, "a")["velocity"][0] == pytest.approx(8000 * math.log(8010 / 8000), rel=1e-4)


def test_torque_turns_the_ship_about_its_own_axis():
    match = match_of(at("a", ORIGIN, flown=Command(torque=(0, 0, 1))))
    match.step(1000)
    half = 1.5015 / 2
    assert entity(match, "a")["rotation"] == pytest.approx([0, 0, math.sin(half), math.cos(half)], abs=1e-6)


@pytest.mark.parametrize(("speed", "radius"), [(20, 8), (1900, 0.25)])
def test_ships_bounce_at_any_speed_and_keep_their_momentum(speed, radius):
    players = at("a", (-30, 0, 0), velocity=(speed, 0, 0)), at("b", ORIGIN)
    match = match_of(*players, ship_radius=radius, collision_damage=0.01)
    assert [each.kind for each in events_of(match, 1000)] == ["collision"]
    assert [entity(match, name)["velocity"][0] for name in "ab"] == pytest.approx([0.3 * speed, 0.7 * speed])
    assert entity(match, "b")["hull"] == pytest.approx(100 - 0.007 * speed)


def test_a_round_hits_the_first_thing_on_its_path_however_fast():
    players = at("a", ORIGIN, flown=Command(gun=True)), at("far", (990, 0, 0)), at("near", (950, 0, 0))
    match = match_of(*players, round_speed=900_000, round_spread=0, rounds=1)
    [hit] = events_of(match, 200)
    assert (hit.kind, hit.target, hit.fields) == ("hit", "near", {"by": "a", "damage": RULES.round_damage})


def test_the_gun_keeps_to_its_arc_and_stops_when_hot():
    sideways, ahead = Command(gun=True, aim=(0, 1, 0)), Command(gun=True)
    match = match_of(at("a", ORIGIN, flown=sideways), at("b", (0, 0, 99), flown=ahead), heat_capacity=10, cooling=0)
    match.step(2000)
    assert [RULES.rounds - entity(match, name)["rounds"] for name in "ab"] == [0, 5]


@pytest.mark.parametrize(("gap", "damage"), [(225, 15), (451, 0)])
def test_the_beam_weakens_with_range(gap, damage):
    match = match_of(at("a", ORIGIN, flown=Command(beam=True, aim=(0, 5, 0))), at("b", (0, gap + 11, 0)))
    match.step(1000)
    assert entity(match, "b")["hull"] == pytest.approx(100 - damage)


def test_a_missile_has_its_own_pilot_which_gets_only_the_briefing():
    views = []

    def fly(view):
        if view.kind == abi.SHIP:
            return Decision([Command(launch=view.tick >= 200)], words=[7, 8])
        views.append(view)
        return Command(thrust=(1, 0, 0))

    match = match_of(at("a", ORIGIN, flown=fly), at("b", (300, 0, 0)), missiles=1)
    events = [(each.kind, each.target) for each in events_of(match, 3000)]
    assert events == [("launched", "a#1"), ("detonated", "a#1"), ("blast", "b")]
    assert views[0].contacts == [] and views[0].messages[0].words == [7, 8, 0, 0, 0, 0] and views[-1].contacts
    assert entity(match, "b")["hull"] == pytest.approx(80, abs=0.2)


def test_ships_that_kill_each_other_in_one_tick_draw():
    players = at("a", ORIGIN, flown=Command(gun=True)), at("b", (200, 0, 0), flown=Command(gun=True), facing=(-1, 0, 0))
    match = match_of(*players, round_spread=0)
    match.play()
    assert match.result().outcome == "draw" and match.entity_names() == []


def test_a_team_wins_together_and_then_nothing_moves():
    players = at("a", ORIGIN, team="x", velocity=(1, 0, 0)), at("b", (9000, 0, 0), team="x"), at("c", (0, 9000, 0))
    match = match_of(*players, outside_damage=1000)
    match.play()
    result, state = match.result(), match.state()
    assert (result.outcome, result.winner, result.winners) == ("win", 0, ["a", "b"])
    match.step(50)
    assert match.state() == state and match.frame == result.ticks + 50


def test_the_cap_is_a_draw():
    match = match_of(at("a", ORIGIN), at("b", (99, 0, 0)), tick_cap=123)
    match.play()
    assert (match.result().outcome, match.tick) == ("draw", 123)


@pytest.mark.parametrize(("cycles", "sleep", "wait"), [(0, 0, 10), (20_001, 0, 11), (100_000, 0, 50), (0, 70, 70)])
def test_cycles_set_the_wait_and_nothing_else(cycles, sleep, wait):
    ticks, command = [], Command(thrust=(1, 0, 0), torque=(0, 1, 0))

    def fly(view):
        ticks.append(view.tick)
        return Decision([command], cycles=cycles, sleep=sleep)

    slow, quick = match_of(at("a", ORIGIN, flown=fly)), match_of(at("a", ORIGIN, flown=command))
    slow.step(200), quick.step(200)
    assert ticks == list(range(0, 200, wait))
    assert all(entity(slow, "a")[key] == entity(quick, "a")[key] for key in ("position", "heat", "reaction_mass"))


def test_no_limit_of_cycles_halts_a_built_in():
    (match := match_of(at("a", ORIGIN), cycle_limit=5)).step()
    assert (entity(match, "a")["fault"], entity(match, "a")["last_cycles"]) == (None, 5)


def test_a_program_runs_in_order_while_its_pilot_waits():
    program = [Command(ticks=100, thrust=(1, 0, 0)), Command(ticks=50), Command(ticks=100, thrust=(0, 1, 0))]
    match = match_of(at("a", ORIGIN, flown=lambda view: Decision(program, sleep=5000)))
    match.step(1000)
    assert entity(match, "a")["velocity"] == pytest.approx([4, 2.4, 0])


def first_news(match, name, most=1000):
    while match.tick < most and not match.knowledge(name)["contacts"]:
        match.step()
    return next(iter(match.knowledge(name)["contacts"]), None)


@pytest.mark.parametrize(("distance", "tier"), [(250, "track"), (500, "fix"), (1000, "bearing"), (1200, None)])
def test_a_cold_ship_is_sensed_late_and_by_its_range(distance, tier):
    match = match_of(at("a", ORIGIN), at("b", (distance, 0, 0)), light_speed=1999)
    contact = first_news(match, "a")
    assert (contact and contact["tier"]) == tier
    if contact:
        assert (contact["tick"], match.tick) == (0, distance // 2 + 1)
        assert (contact["position"] is None, contact["hull"] is None) == (tier == "bearing", tier != "track")
    if tier == "fix":
        assert 0 < abs(contact["position"][0] - distance) <= contact["error"] == 7.5


def test_thrust_shows_a_ship_from_further():
    match = match_of(at("a", ORIGIN), at("b", (3000, 0, 0), flown=Command(thrust=(1, 0, 0))))
    assert first_news(match, "a")["tier"] == "bearing" and first_news(match, "b") is None


def test_a_ping_gives_its_sender_away_before_its_echo_returns():
    match = match_of(at("a", ORIGIN, flown=Command(ping=True)), at("b", (2000, 0, 0)), light_speed=19_999)
    heard = first_news(match, "b")
    assert (match.tick, heard["tier"], heard["pinging"]) == (101, "track", True)
    echo = first_news(match, "a")
    assert (match.tick, echo["tier"], echo["echo"]) == (201, "fix", True)


def test_radio_is_late_lossy_and_for_the_team_alone():
    heard = {}

    def listen(view):
        for message in view.messages:
            heard.setdefault(message.tick, view.tick - message.tick)

    speaker = at("a", ORIGIN, team=1, flown=lambda view: Decision(send=True, words=[view.tick]))
    others = at("b", (1500, 0, 0), team=1, flown=listen), at("enemy", (99, 0, 0)), at("far", (0, 3100, 0), team=1)
    match = match_of(speaker, *others, radio_loss=0.5, radio_range=3000)
    match.step(10_000)
    assert 30 < len(heard) < 70 and set(heard.values()) == {60}
    assert match.knowledge("enemy")["messages"] == match.knowledge("far")["messages"] == []


def test_a_flood_of_pings_crowds_out_nobody_elses_news():
    players = at("loud", ORIGIN, flown=Command(ping=True)), at("a", (0, 900, 0)), at("b", (0, 1000, 0))
    match = match_of(*players, ping_ticks=1, light_speed=300)
    match.step(2000)
    [contact] = match.knowledge("a")["contacts"]
    assert match.get("/players/0/signals") == 2048 and contact["subject"] == "b" and contact["tick"] == 1600
