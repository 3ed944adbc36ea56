"""The graph of bodies and constraints: who touches whom, in which colour, and what is awake."""

from libc.string cimport memset

from sparklight._physics.tuning cimport FIRST_ANCHORED_COLOR
from sparklight._state.memory cimport grow, lowest_bit, push, release, reserve, resize


cdef int reserve_nodes(Graph* graph, uint32_t count) except -1 nogil:
    cdef uint32_t capacity = graph.node_capacity
    if count > capacity:
        grow(&graph.nodes, &capacity, count, sizeof(Node))
        resize(&graph.awake_index, graph.node_capacity * sizeof(uint32_t), capacity * sizeof(uint32_t))
        graph.node_capacity = capacity
        graph.nodes[WORLD].motion = STATIC
    return 0


cdef uint8_t choose_color(const Graph* graph, uint32_t a, uint32_t b) noexcept nogil:
    """The first colour that neither dynamic body has."""
    cdef uint32_t taken = 0, anchored = 0xFFFFFFFFU << FIRST_ANCHORED_COLOR, dynamic_count = 0, node, side
    for side in range(2):
        node = b if side else a
        if graph.nodes[node].motion == ABSENT:
            return NO_COLOR
        if graph.nodes[node].motion == DYNAMIC:
            taken |= graph.nodes[node].colors
            dynamic_count += 1
    if dynamic_count == 0:
        return NO_COLOR
    cdef uint32_t free_colors = ~taken & (anchored if dynamic_count == 1 else ~anchored)
    return lowest_bit(free_colors) if free_colors else OVERFLOW_COLOR


cdef inline int enlist(Graph* graph, Family family, uint32_t row) except -1 nogil:
    cdef Link* link = &graph.links[<int>family][row]
    cdef Batch* batch = &graph.batches[link.color][link.kernel]
    reserve(&batch.items, &batch.capacity, batch.count + 1, sizeof(Item))
    batch.items[batch.count] = Item(row, link.nodes[0], link.nodes[1], link.flags)
    batch.count += 1
    link.position = batch.count
    graph.color_sizes[link.color] += 1
    graph.busy_colors |= 1ULL << link.color
    graph.awake_links[<int>family] += 1
    return 0


cdef inline void delist(Graph* graph, Family family, uint32_t row) noexcept nogil:
    cdef Link* link = &graph.links[<int>family][row]
    cdef Batch* batch = &graph.batches[link.color][link.kernel]
    batch.count -= 1
    batch.items[link.position - 1] = batch.items[batch.count]
    graph.links[<int>family][batch.items[batch.count].row].position = link.position
    link.position = 0
    graph.color_sizes[link.color] -= 1
    if not graph.color_sizes[link.color]:
        graph.busy_colors &= ~(1ULL << link.color)
    graph.awake_links[<int>family] -= 1


cdef inline bint has_awake_end(const Graph* graph, const Link* link) noexcept nogil:
    return graph.awake_index[link.nodes[0]] or graph.awake_index[link.nodes[1]]


cdef int add_link(Graph* graph, Family family, uint32_t row, const Link* wanted) except -1 nogil:
    """Links two different nodes. Of `wanted`, the nodes, proxies, colour, kernel and flags count."""
    reserve(&graph.links[<int>family], &graph.link_capacity[<int>family], row + 1, sizeof(Link))
    cdef Link* link = &graph.links[<int>family][row]
    cdef uint32_t side, edge, following
    cdef Node* node
    link[0] = wanted[0]
    link.in_use, link.position = True, 0
    for side in range(2):
        node, edge = &graph.nodes[link.nodes[side]], 2 * row + side + 1
        following = node.first_edges[<int>family]
        link.next_edges[side], link.previous_edges[side] = following, 0
        if following:
            edge_link(graph, family, following).previous_edges[edge_side(following)] = edge
        node.first_edges[<int>family] = edge
        node.degrees[<int>family] += 1
        if link.color < OVERFLOW_COLOR:
            node.colors |= 1U << link.color
    return enlist(graph, family, row) if has_awake_end(graph, link) else 0


cdef void remove_link(Graph* graph, Family family, uint32_t row) noexcept nogil:
    cdef Link* link = &graph.links[<int>family][row]
    cdef uint32_t side, previous, following
    cdef Node* node
    if link.position:
        delist(graph, family, row)
    for side in range(2):
        node = &graph.nodes[link.nodes[side]]
        previous, following = link.previous_edges[side], link.next_edges[side]
        if previous:
            edge_link(graph, family, previous).next_edges[edge_side(previous)] = following
        else:
            node.first_edges[<int>family] = following
        if following:
            edge_link(graph, family, following).previous_edges[edge_side(following)] = previous
        node.degrees[<int>family] -= 1
        if link.color < OVERFLOW_COLOR:
            node.colors &= ~(1U << link.color)
    link.in_use = False


cdef int change_link(Graph* graph, Family family, uint32_t row, uint8_t kernel, uint8_t flags) except -1 nogil:
    cdef Link* link = &graph.links[<int>family][row]
    link.flags = flags
    if link.position and link.kernel != kernel:
        delist(graph, family, row)
        link.kernel = kernel
        return enlist(graph, family, row)
    link.kernel = kernel
    if link.position:
        graph.batches[link.color][kernel].items[link.position - 1].flags = flags
    return 0


cdef int set_awake(Graph* graph, uint32_t node, bint awake) except -1 nogil:
    """Puts a body that can move on the list of the awake or takes it off, and its constraints with it."""
    cdef uint32_t index = graph.awake_index[node], edge, last, family
    cdef Link* link
    if awake == (index != 0):
        return 0
    if awake:
        push(&graph.awake, node)
        graph.awake_index[node] = graph.awake.count
        graph.sleeper_count -= 1
    else:
        graph.awake.count -= 1
        last = graph.awake.items[graph.awake.count]
        graph.awake.items[index - 1], graph.awake_index[last] = last, index
        graph.awake_index[node] = 0
        graph.sleeper_count += 1
    for family in range(2):
        edge = first_edge(graph, <Family>family, node)
        while edge:
            link = edge_link(graph, <Family>family, edge)
            if awake and not link.position:
                enlist(graph, <Family>family, edge_row(edge))
            elif link.position and not has_awake_end(graph, link):
                delist(graph, <Family>family, edge_row(edge))
            edge = link.next_edges[edge_side(edge)]
    return 0


cdef int set_motion(Graph* graph, uint32_t node, uint32_t motion) except -1 nogil:
    """Changes what moves a node, which has no links. It starts asleep."""
    set_awake(graph, node, False)
    graph.sleeper_count += (motion >= KINEMATIC) - (graph.nodes[node].motion >= KINEMATIC)
    graph.nodes[node].motion, graph.nodes[node].colors = motion, 0
    return 0


cdef void graph_release(Graph* graph) noexcept nogil:
    cdef int color, kernel
    for color in range(COLOR_COUNT):
        for kernel in range(<int>KERNEL_COUNT):
            release(graph.batches[color][kernel].items)
    release(graph.nodes)
    release(graph.awake_index)
    release(graph.links[<int>CONTACTS])
    release(graph.links[<int>JOINTS])
    release(graph.awake.items)
    memset(graph, 0, sizeof(Graph))
