# Written by tools/arena_reference.py, from abi.py and tables.py.

cdef enum:
    ABI_VERSION = 1
    MOST_ARGS = 8
    MOST_COMMANDS = 8
    MOST_CONTACTS = 16
    MOST_MESSAGES = 4
    MESSAGE_WORDS = 6
    SHIP = 1
    MISSILE = 2
    BEARING = 1
    FIX = 2
    TRACK = 3
    FRIEND = 1
    ECHO = 2
    PINGING = 4
    GUN = 1
    BEAM = 2
    LAUNCH = 4
    PING = 8
    DETONATE = 16
    MOST_TICKS = 10000000
    MOST_PLAYERS = 8
    MOST_ENTITIES = 136
    MOST_SIGNALS = 2048
    THROTTLE_STEPS = 100
    AIM_STEPS = 4096
    PLAYERS = 0
    PROGRAMS = 1
    ENTITIES = 2
    ROUNDS = 3
    SIGNALS = 4
    KNOWLEDGE = 5
    EVENTS = 6
    CLOCK = 7
    OUTCOME_RUNNING = 0
    OUTCOME_WIN = 1
    OUTCOME_DRAW = 2
    FAULT_RUBBISH = 1
    FAULT_TRAP = 2
    FAULT_CYCLES = 3
    FAULT_STACK = 4
    FAULT_MEMORY = 5
    EVENT_HIT = 0
    EVENT_BLAST = 1
    EVENT_COLLISION = 2
    EVENT_LAUNCHED = 3
    EVENT_DETONATED = 4
    EVENT_DESTROYED = 5
    EVENT_EXPIRED = 6
    EVENT_FAULT = 7
    EVENT_ENDED = 8
    PILOT_IDLE = 0
    PILOT_CONSTANT_THRUST = 1
    PILOT_PULSE = 2
    PILOT_SPINNER = 3
    PILOT_GUNNER = 4
    PILOT_PINGER = 5
    TABLE_COUNT = 8

cdef struct Vec:
    double x
    double y
    double z

cdef struct Quat:
    double x
    double y
    double z
    double w

cdef struct Contact:
    uint32_t id
    uint32_t tier
    uint32_t flags
    uint32_t kind
    uint32_t tick
    float[3] bearing
    float[3] position
    float[3] velocity
    float error
    float hull

cdef struct Message:
    uint32_t tick
    uint32_t player
    uint32_t kind
    uint32_t[6] words

cdef struct View:
    uint32_t tick
    uint32_t kind
    uint32_t last_cycles
    float[3] position
    float[3] velocity
    float[4] rotation
    float[3] spin
    float reaction_mass
    float heat
    float hull
    uint32_t rounds
    uint32_t missiles
    uint32_t gun_wait
    uint32_t launch_wait
    uint32_t ping_wait
    uint32_t radio_wait
    uint32_t message_count
    uint32_t contact_count
    Message[4] messages
    Contact[16] contacts

cdef struct Command:
    uint32_t ticks
    uint32_t actions
    float[3] thrust
    float[3] torque
    float[3] aim

cdef struct Decision:
    uint32_t command_count
    uint32_t sleep
    uint32_t send
    uint32_t[6] words
    uint32_t note_address
    uint32_t note_length
    Command[8] commands

cdef struct ExactRules:
    int64_t tick_cap
    double arena_radius
    double outside_damage
    double start_radius
    double max_speed
    int64_t cycles_per_tick
    int64_t cycle_limit
    int64_t min_decision_ticks
    int64_t memory_pages
    double ship_radius
    double ship_hull
    double ship_dry_mass
    double ship_reaction_mass
    double exhaust_speed
    double max_thrust_accel
    double side_thrust
    double max_turn_accel
    double max_spin
    double restitution
    double collision_damage
    double heat_capacity
    double cooling
    double thrust_heat
    int64_t rounds
    double round_speed
    double round_damage
    double round_heat
    double round_spread
    int64_t round_ticks
    int64_t gun_ticks
    double gun_arc
    double beam_range
    double beam_radius
    double beam_damage
    double beam_heat
    int64_t missiles
    int64_t launch_ticks
    double launch_speed
    double missile_radius
    double missile_hull
    double missile_dry_mass
    double missile_reaction_mass
    double missile_thrust_accel
    double missile_turn_accel
    int64_t missile_ticks
    double fuse_radius
    double blast_radius
    double blast_damage
    double light_speed
    int64_t scan_ticks
    double passive_range
    double cold_signature
    double missile_signature
    double missile_sensors
    double ping_range
    int64_t ping_ticks
    double ping_exposure
    double fix_share
    double track_share
    double bearing_error
    double fix_error
    double track_error
    int64_t contact_hold_ticks
    int64_t contact_ticks
    double radio_range
    int64_t radio_ticks
    double radio_loss

cdef struct Step:
    int32_t ticks
    int32_t actions
    int32_t[3] thrust
    int32_t[3] torque
    int32_t[3] aim

cdef struct Player:
    int64_t team
    int64_t signals

cdef struct Program:
    int32_t count
    int32_t cycles
    int32_t fault
    int32_t sleep
    int32_t send
    uint32_t[6] words
    Step[8] steps

cdef struct Entity:
    int64_t decided
    int64_t next_decision
    int64_t decisions
    int64_t last_cycles
    int64_t total_cycles
    int64_t fault
    int64_t rubbish
    int64_t kind
    int64_t player
    int64_t team
    int64_t alive
    int64_t born
    Vec position
    Vec velocity
    Quat rotation
    Vec spin
    double reaction_mass
    double heat
    double throttle
    double beam_length
    Vec beam_direction
    double hull
    int64_t rounds
    int64_t missiles
    int64_t gun_ready
    int64_t launch_ready
    int64_t ping_ready
    int64_t radio_ready
    uint64_t random

cdef struct Round:
    int64_t shooter
    int64_t ends
    Vec position
    Vec velocity

cdef struct Signal:
    int32_t arrives
    int32_t receiver
    int32_t subject
    int32_t payer
    Contact contact
    Message message

cdef struct Knowledge:
    int32_t message_count
    int32_t contact_count
    Message[4] messages
    Contact[16] contacts
    int32_t[16] subjects

cdef struct Event:
    int64_t kind
    int64_t subject
    int64_t other
    double amount

cdef struct Clock:
    int64_t frame
    int64_t tick
    int64_t outcome
    int64_t winner
    uint64_t seed
    uint64_t rules_hash
    uint64_t chain
