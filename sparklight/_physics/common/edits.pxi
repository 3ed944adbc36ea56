# What follows from an edit of the state: masses, ended contacts, colours, and waking what it affects.

from libc.stdint cimport uint64_t
from libc.string cimport memset

from sparklight._physics.graph cimport (
    ABSENT,
    CONTACTS,
    DYNAMIC,
    IS_UNANNOUNCED,
    JOINTS,
    KEEPS_APART,
    KINEMATIC,
    STATIC,
    Link,
    change_link,
    edge_link,
    edge_row,
    edge_side,
    first_edge,
    next_edge,
)
from sparklight._physics.numbers cimport ZERO
from sparklight._state.memory cimport push, reserve, sort_keys
from sparklight._state.region cimport edit_row, find_row

from .angles cimport angle_in_plane
from .bodies cimport (
    change_motion,
    motion_of,
    place,
    reserve_nodes_for,
    take_mass,
    wake,
    wake_neighbours,
    wake_overlapping,
)
from .broad_phase cimport Proxy, may_touch
from .fastening cimport fasten, take_readings
from .geometry cimport Geometry
from .joints cimport color_joint, describe_joint, unlink_joint
from .ledger cimport add_touch, close_contact, contact_at, send_endings, sort_touches, touch_at, touch_count
from .parts cimport measure_solid, weigh_body
from .rows cimport EFFECT_ANCHOR, EFFECT_POSE, EFFECT_SHAPE, EFFECT_WAKE, ManifoldRow, TransformRow
from .space cimport body_of, contact_flags, edit_body, joint_at, transform_of
from .vectors cimport Pose


cdef enum Closing:
    ALL
    RENUMBERED  # Those on a part that is about to vanish, or to belong to another collider.
    FORBIDDEN  # Those that filters, joints or a sensor's flag no longer allow.


cdef inline bint must_close(const Space* space, uint32_t edge, Closing which,
                            const IndexList* colliders) noexcept nogil:
    cdef const Link* link = edge_link(&space.graph, CONTACTS, edge)
    cdef const Proxy* proxies = space.broad.proxies
    cdef const Proxy* own = &proxies[link.proxies[edge_side(edge)]]
    if which == RENUMBERED:
        return own.part >= colliders.count or colliders.items[own.part] != own.collider
    return which == ALL or not may_touch(&space.broad, link.proxies[0], link.proxies[1]) or (
        (proxies[link.proxies[0]].is_sensor or proxies[link.proxies[1]].is_sensor)
        != (contact_at(&space.ledger, edge_row(edge)).points == 0)
    )


cdef int close_contacts(Space* space, uint32_t node, Closing which, const IndexList* colliders) except -1 nogil:
    cdef IndexList* closing = &space.benches[0].closing
    cdef uint32_t edge = first_edge(&space.graph, CONTACTS, node), i
    cdef const Link* link
    closing.count = 0
    while edge:
        link = edge_link(&space.graph, CONTACTS, edge)
        if must_close(space, edge, which, colliders):
            add_touch(closing, link.proxies[0], link.proxies[1], edge_row(edge))
        edge = next_edge(&space.graph, CONTACTS, edge)
    sort_touches(&space.ledger, closing)
    for i in range(touch_count(closing)):
        close_contact(&space.ledger, touch_at(closing, i).tag)
    return send_endings(&space.ledger)


cdef int expire_manifolds(Space* space, uint32_t node) except -1 nogil:
    """The contacts go on, without new events, but on the new shapes and materials."""
    cdef uint32_t edge = first_edge(&space.graph, CONTACTS, node)
    cdef const Link* link
    while edge:
        link = edge_link(&space.graph, CONTACTS, edge)
        memset(&(<ManifoldRow*>edit_row(space.manifolds, edge_row(edge))).pose, 0, sizeof(Pose))
        change_link(&space.graph, CONTACTS, edge_row(edge), link.kernel,
                    link.flags & IS_UNANNOUNCED | contact_flags(space, link.proxies[0], link.proxies[1]))
        edge = next_edge(&space.graph, CONTACTS, edge)
    return 0


cdef int list_joints(Space* space, uint32_t node, IndexList* rows) except -1 nogil:
    """The rows of the joints that hold a node, in the order of their entities."""
    cdef uint32_t edge = first_edge(&space.graph, JOINTS, node), count = 0, i
    reserve(&space.ledger.keys, &space.ledger.key_capacity, space.graph.nodes[node].degrees[<int>JOINTS],
            sizeof(uint64_t))
    while edge:
        space.ledger.keys[count] = <uint64_t>joint_at(space, edge_row(edge)).owner << 32 | edge_row(edge)
        count += 1
        edge = next_edge(&space.graph, JOINTS, edge)
    sort_keys(space.ledger.keys, count)
    rows.count = 0
    for i in range(count):
        push(rows, <uint32_t>space.ledger.keys[i])
    return 0


cdef int switch_motion(Space* space, uint32_t node, uint32_t motion) except -1 nogil:
    """Colours depend on what is dynamic, so contacts end and joints, left in `space.nodes`, need new ones."""
    cdef uint32_t i
    close_contacts(space, node, ALL, NULL)
    list_joints(space, node, &space.nodes)
    for i in range(space.nodes.count):
        unlink_joint(space, space.nodes.items[i])
    return change_motion(space, node, motion)


cdef int reshape(Space* space, Workshop workshop, uint32_t node, uint32_t motion, uint32_t effects) except -1:
    cdef list geometries = workshop.geometries_of(space, node)
    cdef bint keeps_parts = (not effects & ~(EFFECT_SHAPE | EFFECT_WAKE) and motion == space.graph.nodes[node].motion
                             and workshop.recoat(space, node, geometries))
    cdef IndexList* colliders = &space.benches[0].changed
    cdef uint32_t index, i, _
    wake_neighbours(space, node)
    space.nodes.count = 0
    if motion != space.graph.nodes[node].motion:
        switch_motion(space, node, motion)
    if first_edge(&space.graph, CONTACTS, node) and not keeps_parts:
        colliders.count = 0
        for index in range(len(geometries)):
            for _ in range((<Geometry>geometries[index]).count):
                push(colliders, index)
        close_contacts(space, node, RENUMBERED, colliders)
    weigh_body(space, node, geometries)
    take_mass(space, node)
    if not keeps_parts:
        workshop.build_parts(space, node, geometries)
    measure_solid(space, node)
    place(space, node, not keeps_parts)
    close_contacts(space, node, FORBIDDEN, NULL)
    expire_manifolds(space, node)
    for i in range(space.nodes.count):
        color_joint(space, space.nodes.items[i])
    if body_of(space, node) != NULL:
        edit_body(space, node).awake = motion >= KINEMATIC
    return 0


cdef int drop_joint(Space* space, uint32_t node) except -1 nogil:
    """Takes the joint that lives on a node out of the graph."""
    cdef uint32_t row = space.solids[node].joint_row
    space.solids[node].joint_row = 0
    if row and space.graph.links[<int>JOINTS][row - 1].in_use:
        wake(space, space.graph.links[<int>JOINTS][row - 1].nodes[0])
        wake(space, space.graph.links[<int>JOINTS][row - 1].nodes[1])
        unlink_joint(space, row - 1)
    return 0


cdef int edit_joint(Space* space, uint32_t node, uint32_t effects) except -1 nogil:
    cdef uint32_t row = find_row(space.joints, node - 1), side
    cdef Link wanted
    cdef const Link* link
    if not row or not describe_joint(space, joint_at(space, row - 1), &wanted):
        return drop_joint(space, node)
    row -= 1
    link = &space.graph.links[<int>JOINTS][row] if space.solids[node].joint_row == row + 1 else NULL
    if link == NULL or effects & EFFECT_ANCHOR or not link.in_use or (link.flags ^ wanted.flags) & KEEPS_APART:
        drop_joint(space, node)
        if link == NULL or effects & EFFECT_ANCHOR:
            fasten(space, row, &wanted)
        color_joint(space, row)
        link = NULL
    else:
        change_link(&space.graph, JOINTS, row, wanted.kernel, wanted.flags)
    for side in range(2):
        if space.graph.nodes[wanted.nodes[side]].motion == DYNAMIC:
            wake(space, wanted.nodes[side])
    if link == NULL and wanted.flags & KEEPS_APART and wanted.nodes[0]:
        close_contacts(space, wanted.nodes[space.graph.nodes[wanted.nodes[1]].motion == DYNAMIC], FORBIDDEN, NULL)
    return 0


cdef inline bint is_bare(const Space* space, uint32_t node) noexcept nogil:
    """Whether it is a mere place, as the members of a crowd are, which nothing touches or holds."""
    return (space.graph.nodes[node].motion == STATIC and not space.solids[node].first_proxy
            and not first_edge(&space.graph, JOINTS, node))


cdef inline int place_bare(Space* space, uint32_t node) except -1 nogil:
    cdef const TransformRow* transform = transform_of(space, node)
    cdef float angle = angle_in_plane(transform.rotation)
    if angle != space.angles[node] or angle == ZERO:  # Zero has two signs, and in 3D it stands for any rotation.
        return place(space, node, False)
    space.poses[node].position = transform.position
    return 0


cdef int apply_edit(Space* space, Workshop workshop, uint32_t node, uint32_t effects) except -1 nogil:
    if space.node_count <= space.entities.count:
        reserve_nodes_for(space, space.entities.count + 1)
    cdef uint32_t motion = motion_of(space, node), edge
    if motion == STATIC and not effects & EFFECT_SHAPE and is_bare(space, node):
        return place_bare(space, node)
    if effects & EFFECT_SHAPE or motion != space.graph.nodes[node].motion:
        with gil:
            reshape(space, workshop, node, motion, effects)
        effects |= EFFECT_POSE
    elif effects & EFFECT_POSE:
        place(space, node, False)
    if motion >= KINEMATIC:
        wake(space, node)
    elif motion == STATIC and effects & EFFECT_POSE:
        wake_neighbours(space, node)
        wake_overlapping(space, node, ZERO)
    edge = first_edge(&space.graph, JOINTS, node)
    while edge:
        take_readings(space, edge_row(edge))
        edge = next_edge(&space.graph, JOINTS, edge)
    if space.solids[node].joint_row or find_row(space.joints, node - 1):
        edit_joint(space, node, effects)
    return 0


cdef int retire(Space* space, Workshop workshop, uint32_t node) except -1:
    """Takes an entity out of physics, just before its rows go."""
    if node >= space.node_count:
        return 0
    drop_joint(space, node)
    wake_neighbours(space, node)
    switch_motion(space, node, ABSENT)
    workshop.build_parts(space, node, [])
    space.solids[node].collider_row = 0
    return 0


cdef int wake_everything(Space* space) except -1 nogil:
    cdef uint32_t node
    for node in range(1, space.node_count):
        wake(space, node)
    return 0
