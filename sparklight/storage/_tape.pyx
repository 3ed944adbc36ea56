"""The part of a recording that runs for every frame and every command."""

from libc.stdint cimport int64_t, uint64_t

cdef enum:
    MOST_EVENTS = 20_000  # In one span.


cdef class Tape:
    """Gathers a span's hashes and events. Its subclass has `attend()`, which is called from the frame `due` on."""

    cdef public uint64_t frame, due
    cdef public object events_of
    cdef readonly list hashes, events
    cdef Py_ssize_t event_count

    def rewind(self):
        self.hashes, self.events, self.event_count = [], [], 0

    @property
    def is_full(self):
        return self.event_count > MOST_EVENTS

    def stepped(self, digest):
        self.frame += 1
        self.hashes.append(digest)
        events = self.events_of()
        if events:
            self.events.append((self.frame, events))
            self.event_count += len(events)
        if self.frame >= self.due or self.event_count > MOST_EVENTS:
            self.attend()


def as_commands(list entries not None, lead, expand, list numbers not None):
    """A journal's entries, `lead` frames later. Only those that may not be plain JSON go through `expand`.

    One that only gives the one before another float is (frame, float). Where that happens in frame after frame, as
    with a stick or a mouse, they are one (first frame, count), and their floats go to `numbers`.
    """
    cdef list commands = []
    cdef tuple entry, before = None
    cdef int64_t frame, last = 0, streak = 0
    cdef bint is_number, is_repeat
    for entry in entries:
        frame, is_number = entry[0], len(entry) == 4 and type(entry[3]) is float
        is_repeat = is_number and before is not None and entry[1] == before[1] and entry[2] == before[2]
        if is_repeat and frame == last + 1:
            numbers.append(entry[3])
            streak += 1
        else:
            if streak:
                commands.append((last + 1 - streak + lead, streak))
            commands.append((entry[0] + lead, entry[3]) if is_repeat else (entry[0] + lead, *expand(entry[1:])))
            before, streak = entry if is_number else None, 0
        last = frame
    if streak:
        commands.append((last + 1 - streak + lead, streak))
    return commands
