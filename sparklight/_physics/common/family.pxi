# Entities that ride on others. A child's Parent holds its local pose, and its Transform follows from that.
#
# Every walk is breadth first, through a queue, so that parents come first and no depth can overflow a stack.

from libc.string cimport memcmp, memset

from sparklight._physics.graph cimport DYNAMIC, JOINTS, first_edge
from sparklight._physics.numbers cimport VAST
from sparklight._state.memory cimport push, release, reserve
from sparklight._state.region cimport component_of, edit_row, find_row, row_at
from sparklight._state.store cimport slot_of

from .angles cimport turn_of
from .bodies cimport place
from .broad_phase cimport unsettle
from .edits cimport apply_edit
from .parent_rows cimport EFFECT_PARENT, ParentRow, no_rotation, rotation_from, rotation_with
from .rows cimport EFFECT_POSE, EFFECT_SHAPE, BodyRow, TransformRow
from .space cimport body_of, transform_of
from .vectors cimport Pose, Vec, dot, is_same, length_of, pose_of, spin_size, to_inner, to_outer


cdef enum:  # A node's marks, while an edit is worked out.
    MOVED = 1
    QUEUED = 2
    GIVEN_LOCAL = 4
    GIVEN_WORLD = 8


cdef void family_release(Family* family) noexcept:
    cdef Rows* rows = family.rows
    release(family.kin)
    release(family.carriers.items)
    release(family.tops.items)
    release(family.before)
    release(family.queue.items)
    memset(family, 0, sizeof(Family))
    family.rows = rows


# Links

cdef inline ParentRow* parent_row(const Family* family, uint32_t node) noexcept nogil:
    return <ParentRow*>component_of(family.rows, node - 1)


cdef inline uint32_t named_parent(const Space* space, const ParentRow* row) noexcept:
    return slot_of(space.entities, row.entity - 1) + 1 if row != NULL and row.entity else 0


cdef inline uint32_t top_of(const Family* family, uint32_t node) noexcept:
    return family.carriers.items[node] or node


cdef int make_room(Family* family, const Space* space) except -1 nogil:
    cdef uint32_t count = max(family.carriers.count, space.entities.count + 1)
    reserve(&family.kin, &family.kin_capacity, count, sizeof(Kin))
    reserve(&family.carriers.items, &family.carriers.capacity, count, sizeof(uint32_t))
    family.carriers.count = count
    return 0


cdef void link(Family* family, uint32_t node, uint32_t parent) noexcept:
    """Moves a node to another parent's list of children, or with 0 to none."""
    cdef Kin* kin = family.kin
    if kin[node].previous:
        kin[kin[node].previous].next = kin[node].next
    elif kin[node].parent:
        kin[kin[node].parent].first_child = kin[node].next
    if kin[node].next:
        kin[kin[node].next].previous = kin[node].previous
    kin[node].parent, kin[node].previous, kin[node].next = parent, 0, kin[parent].first_child
    if parent:
        kin[parent].first_child = node
    if kin[node].next:
        kin[kin[node].next].previous = node
    family.is_stale = True


cdef inline int queue_children(Family* family, uint32_t node) except -1 nogil:
    cdef uint32_t child = family.kin[node].first_child
    while child:
        push(&family.queue, child)
        child = family.kin[child].next
    return 0


cdef int queue_descendants(Family* family) except -1:
    """Adds those of the nodes that are queued."""
    cdef uint32_t i = 0
    while i < family.queue.count:
        queue_children(family, family.queue.items[i])
        i += 1
    return 0


cdef int queue_tree(Family* family, uint32_t node) except -1:
    family.queue.count = 0
    push(&family.queue, node)
    return queue_descendants(family)


cdef inline bint take_carrier(Family* family, uint32_t node) noexcept:
    """From its parent. Returns whether it is another than before."""
    cdef uint32_t parent = family.kin[node].parent, old = family.carriers.items[node]
    family.carriers.items[node] = top_of(family, parent) if parent else 0
    return family.carriers.items[node] != old


cdef int relink_family(Family* family, Space* space) except -1:
    """Makes the caches anew from the rows."""
    cdef uint32_t node, i, proxy
    make_room(family, space)
    memset(family.kin, 0, family.carriers.count * sizeof(Kin))
    family.queue.count, family.is_stale = 0, True
    for node in range(1, family.carriers.count):
        if parent_row(family, node) != NULL:
            link(family, node, named_parent(space, parent_row(family, node)))
        else:
            push(&family.queue, node)
    queue_descendants(family)
    for i in range(family.queue.count):
        node = family.queue.items[i]
        proxy = space.solids[node].first_proxy if take_carrier(family, node) and node < space.node_count else 0
        while proxy:  # What it may touch has changed.
            unsettle(&space.broad, proxy)
            proxy = space.broad.proxies[proxy].next
    if not family.rows.count:
        family.carriers.count = 0
    return 0


cdef int leave_family(Family* family, uint32_t node) except -1:
    """Before an entity is removed. Its descendants are about to be too."""
    if node < family.carriers.count and (family.kin[node].parent or family.kin[node].first_child):
        link(family, node, 0)
        while family.kin[node].first_child:
            link(family, family.kin[node].first_child, 0)
    if node < family.carriers.count:
        family.carriers.items[node] = 0
    return 0


cdef list descendants_of(Family* family, uint32_t node):
    """Their slots, in entity order."""
    queue_tree(family, node)
    return sorted([family.queue.items[i] - 1 for i in range(1, family.queue.count)])


cdef bint descends_from(const Family* family, uint32_t node, uint32_t ancestor) noexcept:
    if not has_children(family, ancestor) or node >= family.carriers.count:
        return False
    if top_of(family, node) != top_of(family, ancestor):
        return False
    while node and family.kin[node].parent != ancestor:
        node = family.kin[node].parent
    return node != 0


cdef str flaw_in_family(const Family* family, const Space* space):
    """What is wrong with rows from outside. It reads no cache."""
    cdef dict walks = {}  # The row whose walk first came to each node.
    cdef const ParentRow* row
    cdef uint32_t i, node
    for i in range(family.rows.count):
        row = <const ParentRow*>row_at(family.rows, i)
        node = named_parent(space, row)
        if not row.owner:
            continue
        if not node or transform_of(space, node) == NULL or transform_of(space, row.owner) == NULL:
            return f"parent {i} is not there, or it or its child has no Transform"
        if body_of(space, row.owner) != NULL or not (row.has_position and row.has_rotation):
            return f"the child of parent {i} has a Body, or no local pose"
        while node and node not in walks:
            walks[node] = i
            node = named_parent(space, parent_row(family, node))
        if node and walks[node] == i:
            return f"parent {i} leads into a cycle"
    return None


# Poses

cdef inline Placing* placing_of(const Space* space, uint32_t node) noexcept nogil:
    return <Placing*>&transform_of(space, node).position


cdef inline Pose frame_of(const Placing* placing) noexcept nogil:
    return pose_of(placing.position, turn_of(placing.rotation))


cdef inline Vec bounded(Vec position, Vec otherwise) noexcept nogil:
    return position if dot(position, position) < VAST else otherwise


cdef inline Placing carried(const Placing* parent, const Placing* local) noexcept nogil:
    return Placing(bounded(to_outer(frame_of(parent), local.position), parent.position),
                   rotation_with(parent.rotation, local.rotation))


cdef bint take_world_pose(Family* family, Space* space, uint32_t node) noexcept nogil:
    """From the local one. Returns whether it moved."""
    cdef Placing world = carried(placing_of(space, family.kin[node].parent), &parent_row(family, node).local)
    if memcmp(&world, placing_of(space, node), sizeof(Placing)) == 0:
        return False
    cdef TransformRow* row = <TransformRow*>edit_row(space.transforms, find_row(space.transforms, node - 1) - 1)
    row.position, row.rotation = world.position, world.rotation
    return True


cdef void take_local_pose(Family* family, Space* space, uint32_t node) noexcept nogil:
    """From the world's. A part that already leads there keeps its bits."""
    cdef ParentRow* row = <ParentRow*>edit_row(family.rows, find_row(family.rows, node - 1) - 1)
    cdef const Placing* parent = placing_of(space, family.kin[node].parent)
    cdef const Placing* world = placing_of(space, node)
    cdef Placing now = carried(parent, &row.local)
    if not is_same(now.position, world.position):
        row.local.position = bounded(to_inner(frame_of(parent), world.position), row.local.position)
    if memcmp(&now.rotation, &world.rotation, sizeof(now.rotation)):
        row.local.rotation = rotation_from(parent.rotation, world.rotation)


cdef uint32_t complete_row(Family* family, uint32_t node) noexcept nogil:
    """Fills in what an edit left out of a Parent. Returns which of the two poses stands."""
    cdef ParentRow* row = <ParentRow*>edit_row(family.rows, find_row(family.rows, node - 1) - 1)
    cdef uint32_t mark = GIVEN_LOCAL if row.has_position or row.has_rotation else GIVEN_WORLD
    if not row.has_rotation:
        row.local.rotation = no_rotation()
    row.has_position = row.has_rotation = True
    return mark


cdef int move_descendants(Family* family, Space* space, uint32_t node) except -1 nogil:
    """Leaves in the queue those that moved. Below one that stayed, all stay."""
    cdef uint32_t i = 0, moved = 0, child
    family.queue.count = 0
    queue_children(family, node)
    while i < family.queue.count:
        child = family.queue.items[i]
        i += 1
        if take_world_pose(family, space, child):
            place(space, child, False)
            queue_children(family, child)
            family.queue.items[moved] = child
            moved += 1
    family.queue.count = moved
    return 0


cdef int disturb_around(Family* family, Space* space, Workshop workshop) except -1 nogil:
    """Wakes what the queued nodes, which are all in place, touch or hold."""
    cdef uint32_t i, node
    for i in range(family.queue.count):
        node = family.queue.items[i]
        if space.solids[node].first_proxy or first_edge(&space.graph, JOINTS, node):
            apply_edit(space, workshop, node, EFFECT_POSE)
    return 0


# Edits

cdef list change_parent(Family* family, Space* space, uint32_t node):
    """Links a node as its row says. Returns the descendants with colliders that now have another carrier."""
    cdef uint32_t parent = named_parent(space, parent_row(family, node)), i
    if parent == family.kin[node].parent:
        return None
    link(family, node, parent)
    if not take_carrier(family, node):
        return None
    queue_tree(family, node)
    for i in range(1, family.queue.count):
        take_carrier(family, family.queue.items[i])
    return [family.queue.items[i] for i in range(family.queue.count) if space.solids[family.queue.items[i]].first_proxy]


cdef int edit_in_family(Family* family, Space* space, Workshop workshop, uint32_t node, uint32_t effects) except -1:
    """`apply_edit`, and what follows from it for the node's two poses and its descendants."""
    make_room(family, space)
    cdef list refiltered = change_parent(family, space, node) if effects & EFFECT_PARENT else None
    move_in_family(family, space, workshop, node, effects)
    if refiltered:
        for each in sorted(refiltered):  # Contacts may end, and their events have an order.
            apply_edit(space, workshop, each, EFFECT_SHAPE)
    return 0


cdef int move_in_family(Family* family, Space* space, Workshop workshop, uint32_t node,
                        uint32_t effects) except -1 nogil:
    """The same for a node that keeps its parent."""
    make_room(family, space)
    if family.kin[node].parent:
        if effects & EFFECT_PARENT and complete_row(family, node) == GIVEN_LOCAL:
            effects |= EFFECT_POSE if take_world_pose(family, space, node) else 0
        elif effects & (EFFECT_PARENT | EFFECT_POSE):
            take_local_pose(family, space, node)
    family.queue.count = 0
    if effects & EFFECT_POSE:
        move_descendants(family, space, node)
    apply_edit(space, workshop, node, effects)
    return disturb_around(family, space, workshop)


cdef bint settle_node(Family* family, Space* space, uint32_t node) noexcept:
    """Brings a node's two poses in line, once its parent's are. Returns whether it moved."""
    cdef uint32_t mark = family.kin[node].mark, parent = family.kin[node].parent
    cdef Placing given
    if not parent:
        return mark & GIVEN_WORLD != 0
    if not mark & GIVEN_WORLD:
        return (mark & GIVEN_LOCAL or family.kin[parent].mark & MOVED) and take_world_pose(family, space, node)
    given = placing_of(space, node)[0]
    if is_same(given.position, space.poses[node].position) and family.kin[parent].mark & MOVED:
        take_world_pose(family, space, node)  # Only its rotation was written, so its position follows.
        placing_of(space, node).rotation = given.rotation
    take_local_pose(family, space, node)
    return True


cdef int edit_all_in_family(Family* family, Space* space, Workshop workshop, list nodes, uint32_t effects) except -1:
    """A column of world poses or of local ones was written. It walks each tree once, however many of its nodes were."""
    cdef uint32_t node, top, i, moved = 0
    make_room(family, space)
    family.queue.count = 0
    for node in nodes:
        top = top_of(family, node)
        family.kin[node].mark |= GIVEN_LOCAL if effects & EFFECT_PARENT else GIVEN_WORLD
        if not family.kin[top].mark & QUEUED:
            family.kin[top].mark |= QUEUED
            push(&family.queue, top)
    queue_descendants(family)
    for i in range(family.queue.count):
        node = family.queue.items[i]
        family.kin[node].mark |= MOVED if settle_node(family, space, node) else 0
    for i in range(family.queue.count):
        node = family.queue.items[i]
        if family.kin[node].mark & MOVED:
            place(space, node, False)
            family.queue.items[moved] = node
            moved += 1
        family.kin[node].mark = 0
    for i in range(moved):
        apply_edit(space, workshop, family.queue.items[i], EFFECT_POSE)
    return 0


# Steps

cdef int note_carriers(Family* family, const Space* space) except -1 nogil:
    """Before a step."""
    cdef uint32_t i, node
    if family.is_stale:
        family.tops.count, family.is_stale = 0, False
        for node in range(1, family.carriers.count):
            if family.kin[node].first_child and not family.kin[node].parent:
                push(&family.tops, node)
        reserve(&family.before, &family.before_capacity, family.tops.count, sizeof(Placing))
    for i in range(family.tops.count):
        family.before[i] = placing_of(space, family.tops.items[i])[0]
    return 0


cdef inline bint is_settling(const Space* space, uint32_t node) noexcept nogil:
    """The children of a body that is about to sleep wake nothing, or a pile with one in it could never rest."""
    cdef const BodyRow* body = body_of(space, node)
    if space.graph.nodes[node].motion != DYNAMIC:
        return False
    cdef float speed = length_of(body.velocity) + spin_size(body.angular_velocity) * space.solids[node].core
    return speed < space.scale.sleep_speed


cdef int follow_carriers(Family* family, Space* space, Workshop workshop) except -1 nogil:
    """After a step."""
    cdef uint32_t i, node
    for i in range(family.tops.count):
        node = family.tops.items[i]
        if memcmp(&family.before[i], placing_of(space, node), sizeof(Placing)):
            move_descendants(family, space, node)
            if not is_settling(space, node):
                disturb_around(family, space, workshop)
    return 0
