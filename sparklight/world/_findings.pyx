"""What queries of physics return. They are immutable, compare by value, and stay valid after later steps."""

cimport cython


cdef dict fields_of(Finding finding):
    return {name: getattr(finding, name) for name in finding.__match_args__}


cdef class Finding:
    def __init__(self, *_, **__):
        raise TypeError(f"a {type(self).__name__} comes from one of the world's queries")

    def __eq__(self, other):
        return fields_of(self) == fields_of(other) if type(other) is type(self) else NotImplemented

    def __hash__(self):
        return hash(tuple(fields_of(self).values()))

    def __copy__(self):
        return self

    def __reduce__(self):
        return rebuilt_finding, (type(self), tuple(fields_of(self).values()))

    def __repr__(self):
        fields = ", ".join([f"{name}={value!r}" for name, value in fields_of(self).items()])
        return f"{type(self).__name__}({fields})"


@cython.final
cdef class Hit(Finding):
    """Where a ray or a cast shape met a collider. `normal` points out of the collider."""

    __match_args__ = ("entity", "collider", "point", "normal", "distance")


@cython.final
cdef class Overlap(Finding):
    """A collider that a point or a shape overlaps. `collider` is its index in the entity's compound."""

    __match_args__ = ("entity", "collider")


@cython.final
cdef class Contact(Finding):
    """Where an entity touches `other`. `normal` points away from `other`, which is the way that `impulse` pushed."""

    __match_args__ = ("other", "collider", "other_collider", "point", "normal", "depth", "impulse")


def rebuilt_finding(cls, tuple values not None):
    cdef Hit hit
    cdef Overlap overlap
    cdef Contact contact
    if cls is Hit:
        hit = Hit.__new__(Hit)
        hit.entity, hit.collider, hit.point, hit.normal, hit.distance = values
        return hit
    if cls is Overlap:
        overlap = Overlap.__new__(Overlap)
        overlap.entity, overlap.collider = values
        return overlap
    contact = Contact.__new__(Contact)
    contact.other, contact.collider, contact.other_collider, contact.point, contact.normal = values[:5]
    contact.depth, contact.impulse = values[5:]
    return contact
