"""Islands: dynamic bodies that push on each other, and so sleep and wake together.

They are not stored. Each is found from the graph when it is needed, so there is nothing to merge, split or save.
"""

from sparklight._physics.graph cimport (
    DYNAMIC,
    KEEPS_AWAKE,
    KERNEL_COUNT,
    Batch,
    Family,
    edge_link,
    far_node,
    first_edge,
    is_asleep,
    is_solved,
    next_edge,
    set_awake,
)
from sparklight._physics.tuning cimport OVERFLOW_COLOR
from sparklight._state.memory cimport push, reserve


cdef int wake_island(Graph* graph, uint32_t node, IndexList* woken) except -1 nogil:
    """Wakes a sleeping body and the dynamic bodies that it can push, and appends them all to `woken`."""
    cdef uint32_t visited = woken.count, edge, other, family
    if not is_asleep(graph, node):
        return 0
    set_awake(graph, node, True)
    push(woken, node)
    while visited < woken.count:
        node = woken.items[visited]
        visited += 1
        for family in range(2):
            edge = first_edge(graph, <Family>family, node)
            while edge:
                other = far_node(graph, <Family>family, edge)
                if (graph.nodes[other].motion == DYNAMIC and not graph.awake_index[other]
                        and is_solved(edge_link(graph, <Family>family, edge))):
                    set_awake(graph, other, True)
                    push(woken, other)
                edge = next_edge(graph, <Family>family, edge)
    return 0


cdef inline uint32_t find_root(uint32_t* parents, uint32_t index) noexcept nogil:
    while parents[index] != index:
        parents[index] = parents[parents[index]]
        index = parents[index]
    return index


cdef inline void join(uint32_t* parents, uint32_t a, uint32_t b) noexcept nogil:
    a, b = find_root(parents, a), find_root(parents, b)
    parents[max(a, b)] = min(a, b)


cdef int find_resting(const Graph* graph, uint8_t* is_idle, IndexList* parents, IndexList* resting) except -1 nogil:
    """Lists the awake nodes whose whole island is idle. `is_idle` goes by awake index."""
    cdef uint32_t index, a, b, color, kernel, i
    cdef const Batch* batch
    reserve(&parents.items, &parents.capacity, graph.awake.count + 1, sizeof(uint32_t))
    parents.items[0] = 0  # Stands for every island that must stay awake.
    for index in range(1, graph.awake.count + 1):
        parents.items[index] = index if is_idle[index] else 0
    for color in range(OVERFLOW_COLOR + 1):
        for kernel in range(<int>KERNEL_COUNT):
            batch = &graph.batches[color][kernel]
            for i in range(batch.count):
                a, b = graph.awake_index[batch.items[i].node_a], graph.awake_index[batch.items[i].node_b]
                if batch.items[i].flags & KEEPS_AWAKE:
                    join(parents.items, 0, a if graph.nodes[batch.items[i].node_a].motion == DYNAMIC else b)
                if not (a and b) or parents.items[a] == parents.items[b]:
                    continue
                # A moving platform keeps its riders awake, but they do not keep it so.
                if graph.nodes[batch.items[i].node_a].motion != DYNAMIC:
                    a = b if is_idle[a] else 0
                elif graph.nodes[batch.items[i].node_b].motion != DYNAMIC:
                    b = a if is_idle[b] else 0
                join(parents.items, a, b)
    resting.count = 0
    for index in range(1, graph.awake.count + 1):
        if find_root(parents.items, index):
            push(resting, graph.awake.items[index - 1])
    return 0
