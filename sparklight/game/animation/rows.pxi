# The rows of layouts.py.

cdef enum Mode:
    ONCE
    LOOP
    PING_PONG


cdef struct AnimationRow:
    uint32_t owner
    uint8_t while_paused
    uint8_t finished
    uint64_t clips
    uint64_t clip
    double speed
    double time
    double fade
    uint64_t last_clip
    double last_time
    uint64_t fading_clip
    double fading_time
    double fade_time
    double fade_length  # 0 unless a fade is under way.


cdef struct SheetRow:  # It follows an AnimationRow, in 2D.
    int32_t frame
    int32_t frame_size[2]
    int32_t columns
    int32_t origin[2]
    int32_t spacing[2]
    uint8_t has_frame_size


cdef struct TweenRow:
    uint32_t header[3]
    uint8_t in_list
    uint8_t has_start
    uint8_t ease
    uint8_t mode
    uint64_t path
    uint64_t to
    uint64_t start
    double duration
    double delay
    double time
    uint64_t end_event
    uint8_t relative
    uint8_t remove
    uint8_t while_paused


cdef struct TimerRow:
    uint32_t header[3]
    uint8_t in_list
    double duration
    double time
    uint64_t event
    uint64_t fields
    uint8_t repeat
    uint8_t running
    uint8_t remove
    uint8_t while_paused


cdef struct SteeredRow:
    uint64_t entity
    uint32_t axis  # Of the velocity, or SPIN.


assert [each.row_size for each in layouts.COMPONENTS[3][:3]] == [
    sizeof(AnimationRow), sizeof(TweenRow), sizeof(TimerRow)
]
assert layouts.COMPONENTS[2][0].offsets["_has_frame_size"] == sizeof(AnimationRow) + sizeof(SheetRow) - 4
assert layouts.STEERED.row_size == sizeof(SteeredRow)
