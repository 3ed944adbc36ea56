"""A* and flow fields over a byte of cost for each cell, in integers. A cell is its index, row by row."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from sparklight._state.memory cimport release, reserve

include "_lattice.pxi"


cdef enum:
    STRAIGHT = 10  # A step costs one of these, times the cost of the cell that it enters.
    SLANTED = 14
    NO_STEP = 8
    IS_GOAL = 16
    CELL_BITS = 24

MOST_CELLS = 1 << CELL_BITS

# Right, up, left and down, and then what lies between each of those and the next. Ties go to the first.
cdef int32_t[8] ACROSS = [1, 0, -1, 0, 1, -1, -1, 1]
cdef int32_t[8] DOWN = [0, -1, 0, 1, -1, -1, 1, 1]

cdef struct Maze:
    const uint8_t* costs
    int32_t width, height
    int32_t strides[8]
    bint has_diagonals

cdef struct Entry:
    uint64_t rank
    uint64_t tie  # It ends in the cell, so no two entries are equal and the heap's shape reaches no result.

cdef struct Heap:
    Entry* entries
    uint32_t count, capacity

cdef struct Target:  # The box round the goals.
    int32_t left, right, top, bottom
    uint64_t cheapest


cdef inline bint precedes(Entry a, Entry b) noexcept:
    return (a.rank < b.rank) | ((a.rank == b.rank) & (a.tie < b.tie))


cdef inline void rise(Heap* heap, uint32_t at, Entry entry) noexcept:
    while at and precedes(entry, heap.entries[(at - 1) // 2]):
        heap.entries[at] = heap.entries[(at - 1) // 2]
        at = (at - 1) // 2
    heap.entries[at] = entry


cdef inline int push(Heap* heap, uint64_t rank, uint64_t tie) except -1:
    reserve(&heap.entries, &heap.capacity, heap.count + 1, sizeof(Entry))
    heap.count += 1
    rise(heap, heap.count - 1, Entry(rank, tie))
    return 0


cdef inline Entry pop(Heap* heap) noexcept:
    """Sinks the hole to a leaf before it looks at the last entry, which saves a hard branch on each level."""
    cdef Entry first = heap.entries[0]
    cdef uint32_t at = 0, child = 1
    heap.count -= 1
    while child < heap.count:
        child += child + 1 < heap.count and precedes(heap.entries[child + 1], heap.entries[child])
        heap.entries[at] = heap.entries[child]
        at, child = child, 2 * child + 1
    rise(heap, at, heap.entries[heap.count])
    return first


def overlay(bytes below not None, bytes above not None):
    """The costs of two layers: 0 where either blocks, and elsewhere the higher."""
    assert len(below) == len(above)
    cdef bytes both = PyBytes_FromStringAndSize(NULL, len(below))
    cdef uint8_t* costs = <uint8_t*>PyBytes_AS_STRING(both)
    cdef const uint8_t* first = <const uint8_t*>PyBytes_AS_STRING(below)
    cdef const uint8_t* second = <const uint8_t*>PyBytes_AS_STRING(above)
    cdef Py_ssize_t i
    for i in range(len(below)):
        costs[i] = max(first[i], second[i]) if (first[i] != 0) & (second[i] != 0) else 0
    return both


cdef Maze maze_of(bytes costs, int32_t width, bint has_diagonals, tuple cells) except *:
    assert 0 < width <= len(costs) <= MOST_CELLS and len(costs) % width == 0
    assert all([0 <= cell < len(costs) and costs[cell] for cell in cells])
    cdef Maze maze
    cdef int step
    maze.costs, maze.has_diagonals = <const uint8_t*>PyBytes_AS_STRING(costs), has_diagonals
    maze.width, maze.height = width, len(costs) // width
    for step in range(8):
        maze.strides[step] = ACROSS[step] + DOWN[step] * width
    return maze


cdef inline uint32_t open_steps(const Maze* maze, int32_t cell) noexcept:
    """A bit for each step that leads out of the cell. A diagonal one needs both cells beside it open."""
    cdef int32_t column = cell % maze.width, row = cell // maze.width, step
    cdef const uint8_t* here = maze.costs + cell
    cdef uint32_t steps = (
        (column + 1 < maze.width and here[1] != 0) | (row > 0 and (here - maze.width)[0] != 0) << 1
        | (column > 0 and (here - 1)[0] != 0) << 2 | (row + 1 < maze.height and here[maze.width] != 0) << 3
    )
    for step in range(4 if maze.has_diagonals else 0):
        if steps >> step & steps >> (step + 1) % 4 & 1 and here[maze.strides[4 + step]]:
            steps |= 16 << step
    return steps


cdef inline int64_t length_of(int step) noexcept:
    return STRAIGHT if step < 4 else SLANTED


def flood(bytes costs not None, int32_t width, bint has_diagonals, tuple goals not None):
    """Each cell's cost to a goal, as int64 or −1, and its first step. One more of each stands for "outside"."""
    cdef Maze maze = maze_of(costs, width, has_diagonals, goals)
    cdef int32_t cell, count = len(costs)
    cdef bytes packed = PyBytes_FromStringAndSize(NULL, <Py_ssize_t>8 * (count + 1))
    cdef bytes steps = PyBytes_FromStringAndSize(NULL, count + 1)
    cdef uint64_t* distances = <uint64_t*>PyBytes_AS_STRING(packed)
    cdef Heap heap = Heap(NULL, 0, 0)
    memset(distances, 0xFF, len(packed))
    memset(PyBytes_AS_STRING(steps), NO_STEP, len(steps))
    try:
        for cell in goals:
            distances[cell] = 0
            push(&heap, 0, cell)
        spread(&maze, &heap, distances, <uint8_t*>PyBytes_AS_STRING(steps))
    finally:
        release(heap.entries)
    return packed, steps


cdef int spread(const Maze* maze, Heap* heap, uint64_t* distances, uint8_t* steps) except -1:
    """Dijkstra's search, outward from the goals."""
    cdef Entry entry
    cdef int32_t cell, other, step, back
    cdef uint32_t allowed
    cdef uint64_t distance
    while heap.count:
        entry = pop(heap)
        cell = <int32_t>entry.tie
        if entry.rank != distances[cell]:
            continue
        allowed = open_steps(maze, cell)
        for step in range(8):
            if allowed >> step & 1:
                other, back = cell + maze.strides[step], step ^ 2
                distance = entry.rank + length_of(step) * maze.costs[cell]
                if distance < distances[other]:
                    distances[other], steps[other] = distance, back
                    push(heap, distance, other)
                elif distance == distances[other] and back < steps[other]:
                    steps[other] = back
    return 0


cdef Target target_of(const Maze* maze, tuple goals) except *:
    cdef Target target = Target(maze.width, 0, maze.height, 0, 0)
    cdef uint8_t least = 0xFF
    cdef int32_t cell
    for cell in range(maze.width * maze.height):
        least = min(least, <uint8_t>(maze.costs[cell] - 1))  # A blocked cell wraps round to the top.
    target.cheapest = least + 1
    for cell in goals:
        target.left, target.right = min(target.left, cell % maze.width), max(target.right, cell % maze.width)
        target.top, target.bottom = min(target.top, cell // maze.width), max(target.bottom, cell // maze.width)
    return target


cdef inline uint64_t estimate(const Maze* maze, const Target* target, int32_t cell) noexcept:
    """No more than it costs to reach a goal."""
    cdef int32_t column = cell % maze.width, row = cell // maze.width
    cdef uint64_t across = max(0, target.left - column, column - target.right)
    cdef uint64_t down = max(0, target.top - row, row - target.bottom)
    cdef uint64_t saved = (2 * STRAIGHT - SLANTED) * min(across, down) if maze.has_diagonals else 0
    return target.cheapest * (STRAIGHT * (across + down) - saved)


def search(bytes costs not None, int32_t width, bint has_diagonals, int32_t start, tuple goals not None):
    """The cost and the cells of a cheapest way to any goal, or None."""
    cdef Maze maze = maze_of(costs, width, has_diagonals, (start, *goals))
    cdef Target target = target_of(&maze, goals)
    cdef Heap heap = Heap(NULL, 0, 0)
    cdef int32_t cell
    # Fresh zeros cost nothing until they are touched, so a short search of a large grid stays cheap.
    cdef uint64_t* spent = <uint64_t*>calloc(len(costs), 9)
    if spent == NULL:
        raise MemoryError()
    cdef uint8_t* marks = <uint8_t*>(spent + len(costs))
    try:
        for cell in goals:
            marks[cell] = IS_GOAL
        cell = explore(&maze, &target, &heap, start, spent, marks)
        if cell < 0:
            return None
        cost, cells = spent[cell] - 1, [cell]
        while cell != start:
            cell -= maze.strides[marks[cell] & 7]
            cells.append(cell)
        return cost, tuple(reversed(cells))
    finally:
        free(spent)
        release(heap.entries)


cdef int32_t explore(const Maze* maze, const Target* target, Heap* heap, int32_t start, uint64_t* spent,
                     uint8_t* marks) except -2:
    """A*. It gives the goal that it reached, or −1. `spent` is one more than each cell's cost from the start."""
    cdef Entry entry
    cdef int32_t cell, other, step
    cdef uint32_t allowed
    cdef uint64_t cost, rest
    spent[start] = 1
    push(heap, 1, start)
    while heap.count:
        entry = pop(heap)
        cell = entry.tie & ((1 << CELL_BITS) - 1)
        if entry.rank != spent[cell] + (entry.tie >> CELL_BITS):
            continue
        if marks[cell] & IS_GOAL:
            return cell
        allowed = open_steps(maze, cell)
        for step in range(8):
            if allowed >> step & 1:
                other = cell + maze.strides[step]
                cost = spent[cell] + length_of(step) * maze.costs[other]
                if not spent[other] or cost < spent[other]:
                    spent[other], marks[other] = cost, marks[other] & IS_GOAL | step
                    rest = estimate(maze, target, other)
                    push(heap, cost + rest, rest << CELL_BITS | <uint64_t>other)
    return -1
