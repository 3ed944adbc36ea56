"""Routes and flow fields in plain Python, from the rules in docs/crowds.md."""

import heapq

STEPS = [(1, 0), (0, -1), (-1, 0), (0, 1), (1, -1), (-1, -1), (-1, 1), (1, 1)]  # In the order of the ties.


def moves(rows, cell, diagonal):
    """Each cell that one step reaches, with what the step costs."""

    def cost(x, y):
        return rows[y][x] if 0 <= x < len(rows[0]) and 0 <= y < len(rows) else 0

    x, y = cell
    return {
        (x + dx, y + dy): cost(x + dx, y + dy) * (14 if dx and dy else 10)
        for dx, dy in STEPS[: 8 if diagonal else 4]
        if cost(x, y) and cost(x + dx, y + dy) and cost(x + dx, y) and cost(x, y + dy)
    }


def distances(rows, goals, diagonal):
    """Each cell's cost to a goal, if it has a way. It lowers costs until none falls, so it shares no search's order."""
    onward = {(x, y): moves(rows, (x, y), diagonal) for y in range(len(rows)) for x in range(len(rows[0]))}
    known, before = {(x, y): 0 for x, y in goals if rows[y][x]}, None
    while known != before:
        before = dict(known)
        for cell, steps in onward.items():
            if ways := [cost + known[other] for other, cost in steps.items() if other in known]:
                known[cell] = min(*ways, known.get(cell, ways[0]))
    return known


def next_cell(rows, known, cell, diagonal):
    """Where a flow field leads, which is nowhere from a goal and from a cell with no way."""
    steps = moves(rows, cell, diagonal) if known.get(cell) else {}
    return next((other for other, cost in steps.items() if cost + known[other] == known[cell]), cell)


def route(rows, start, goals, diagonal):
    """The cells that A* takes, or None."""
    goals = [(x, y) for x, y in goals if rows[y][x]]
    if not goals or not rows[start[1]][start[0]]:
        return None
    cheapest, sides = min(cost for row in rows for cost in row if cost), list(zip(*goals, strict=True))

    def estimate(cell):
        short, long = sorted(max(0, min(side) - at, at - max(side)) for at, side in zip(cell, sides, strict=True))
        return cheapest * (10 * long + (4 if diagonal else 10) * short)

    ways, waiting = {start: (0, [start])}, [(0, 0, start[::-1])]
    while waiting:
        cell = heapq.heappop(waiting)[2][::-1]
        spent, way = ways[cell]
        if cell in goals:
            return way
        for other, cost in moves(rows, cell, diagonal).items():
            if other not in ways or spent + cost < ways[other][0]:
                ways[other] = spent + cost, [*way, other]
                heapq.heappush(waiting, (spent + cost + estimate(other), estimate(other), other[::-1]))
    return None


def check(grid, rows, goals, diagonal):
    """From every cell, the grid's route and its field agree with those here."""
    known, ends = distances(rows, goals, diagonal), [grid.center(goal) for goal in goals]
    field = grid.flow_field(ends)
    assert grid.costs.tolist() == rows
    for cell in [(x, y) for y in range(len(rows)) for x in range(len(rows[0]))]:
        here = grid.center(cell)
        found = grid.route(here, ends)
        assert field.distance(here) == (found and found.cost) == known.get(cell)
        assert (found and found.cells) == route(rows, cell, goals, diagonal)
        assert not found or found.points == [grid.center(each) for each in found.cells]
        heading = (grid.center(next_cell(rows, known, cell, diagonal)) - here).normalized()
        assert (field.direction(here) - heading).length() < 1e-9
