/* The Sparklight arena's ABI, for C11 and C++11. Written by `sparklight arena abi-header`.
 *
 *     static void decide(const ArenaSetup *setup, const ArenaView *view, ArenaDecision *decision) { ... }
 *     ARENA_BOT(decide)
 */
#ifndef SPARKLIGHT_ARENA_H
#define SPARKLIGHT_ARENA_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define ARENA_CHECK(claim) static_assert(claim, "the ABI's layout")
#define ARENA_LINKAGE extern "C"
#else
#define ARENA_CHECK(claim) _Static_assert(claim, "the ABI's layout")
#define ARENA_LINKAGE
#endif

#define ARENA_ABI_VERSION 1u /* Of these structs. */
#define ARENA_MOST_ARGS 8u /* Of a player. */
#define ARENA_MOST_COMMANDS 8u /* In a decision. */
#define ARENA_MOST_CONTACTS 16u /* In a view. */
#define ARENA_MOST_MESSAGES 4u /* In a view. */
#define ARENA_MESSAGE_WORDS 6u /* In a message. */
#define ARENA_SHIP 1u /* A kind. */
#define ARENA_MISSILE 2u /* A kind. */
#define ARENA_BEARING 1u /* A tier: only the direction is known. */
#define ARENA_FIX 2u /* A tier: the kind, and a rough position and velocity. */
#define ARENA_TRACK 3u /* A tier: a close position and velocity, and the hull. */
#define ARENA_FRIEND 1u /* A contact's flag: it is of your team. */
#define ARENA_ECHO 2u /* A contact's flag: your ping found it. */
#define ARENA_PINGING 4u /* A contact's flag: its own ping gave it away. */
#define ARENA_GUN 1u /* An action: fire rounds along `aim`. */
#define ARENA_BEAM 2u /* An action: fire the beam along `aim`. */
#define ARENA_LAUNCH 4u /* An action: launch a missile. */
#define ARENA_PING 8u /* An action: ping. */
#define ARENA_DETONATE 16u /* An action of a missile: explode. */

/* The match's ruleset. */
typedef struct ArenaRules {
    uint32_t tick_cap; /* The match is a draw after this many ticks. */
    float arena_radius; /* Beyond this distance from the origin, hulls wear away. */
    float outside_damage; /* Hull lost each second out there. */
    float start_radius; /* Teams start this far from the origin. */
    float max_speed; /* No ship or missile goes faster. */
    uint32_t cycles_per_tick; /* Each so many cycles of a decision delay the next by a tick. */
    uint32_t cycle_limit; /* A pilot that uses more in one decision is halted. */
    uint32_t min_decision_ticks; /* The shortest wait between decisions. */
    uint32_t memory_pages; /* The most memory of an instance, in pages of 64 KiB. */
    float ship_radius; /* Ships and missiles are spheres. */
    float ship_hull; /* A ship is destroyed when its hull reaches 0. */
    float ship_dry_mass; /* With an empty tank. */
    float ship_reaction_mass; /* In the tank at the start. */
    float exhaust_speed; /* Thrust uses mass × acceleration ÷ this, in kg/s. */
    float max_thrust_accel; /* A ship's acceleration at full forward thrust. */
    float side_thrust; /* The share of that which it has sideways and backwards. */
    float max_turn_accel; /* A ship's angular acceleration about each axis at full torque. */
    float max_spin; /* Nothing turns faster. */
    float restitution; /* Of collisions. */
    float collision_damage; /* Hull lost for each m/s by which a collision changes the velocity. */
    float heat_capacity; /* At this heat, the gun and the beam stop. */
    float cooling; /* Heat shed each second. */
    float thrust_heat; /* Heat each second at full thrust. */
    uint32_t rounds; /* In a ship's magazine. */
    float round_speed; /* Added to the ship's velocity. */
    float round_damage; /* Of a hit. */
    float round_heat; /* Of a shot. */
    float round_spread; /* The most that a shot strays along each axis, for each metre. */
    uint32_t round_ticks; /* A round's life. */
    uint32_t gun_ticks; /* Between shots. */
    float gun_arc; /* The gun fires only if the cosine between the aim and the nose is this or more. */
    float beam_range; /* The beam points any way, and arrives at once. */
    float beam_radius; /* It strikes the first thing that it passes this near to. */
    float beam_damage; /* Each second, point-blank. It falls evenly to half at the beam's range. */
    float beam_heat; /* Each second. */
    uint32_t missiles; /* That a ship carries. */
    uint32_t launch_ticks; /* Between launches. */
    float launch_speed; /* Along the nose, added to the ship's velocity. */
    float missile_radius; /* Of its sphere. */
    float missile_hull; /* One that is shot down does not explode. */
    float missile_dry_mass; /* With an empty tank. */
    float missile_reaction_mass; /* In the tank at launch. */
    float missile_thrust_accel; /* At full forward thrust. */
    float missile_turn_accel; /* At full torque. */
    uint32_t missile_ticks; /* A missile's life. */
    float fuse_radius; /* A missile explodes this near to an enemy ship's surface. */
    float blast_radius; /* A blast's damage falls evenly to 0 at this distance from a surface. */
    float blast_damage; /* At the blast's centre. It spares no friend. */
    float light_speed; /* Of sensor returns and radio. */
    uint32_t scan_ticks; /* Between passive scans. */
    float passive_range; /* A scan reaches this × √signature. */
    float cold_signature; /* A ship's signature is this + throttle + heat ÷ `heat_capacity`. */
    float missile_signature; /* Scales a missile's signature, and its echo's. */
    float missile_sensors; /* Scales the reach of a missile's scans and pings. */
    float ping_range; /* A ping reaches a ship this far away. */
    uint32_t ping_ticks; /* Between pings. */
    float ping_exposure; /* Others sense a ping's sender as if with this × its reach. */
    float fix_share; /* Within this share of a sensor's reach, a contact is a fix. */
    float track_share; /* Within this share, it is a track. */
    float bearing_error; /* A bearing's most error along each axis. */
    float fix_error; /* A fix's, in position and in velocity a second, for each metre of range. */
    float track_error; /* A track's, likewise. */
    uint32_t contact_hold_ticks; /* A contact gives way to a worse one that is this much newer. */
    uint32_t contact_ticks; /* A contact is forgotten at this age. */
    float radio_range; /* A message reaches the ships and missiles of the team within this. */
    uint32_t radio_ticks; /* Between messages. */
    float radio_loss; /* The chance that a receiver misses one. */
} ArenaRules;

/* Written once, before an instance's first decision. */
typedef struct ArenaSetup {
    uint32_t abi_version; /* 1. */
    uint32_t seed[2]; /* This instance's own: the low half, then the high. */
    uint32_t player; /* From 0. */
    uint32_t team; /* From 0. */
    uint32_t players; /* How many there are. */
    float args[8]; /* The player's, from the config; the rest are 0. */
    ArenaRules rules; /* The match's ruleset. */
} ArenaSetup;

/* The best recent news of one ship or missile. What its tier does not give is 0. */
typedef struct ArenaContact {
    uint32_t id; /* The same for as long as you sense that thing. Nobody else uses this number for it. */
    uint32_t tier; /* BEARING, FIX or TRACK. */
    uint32_t flags; /* FRIEND, ECHO and PINGING. */
    uint32_t kind; /* SHIP or MISSILE. */
    uint32_t tick; /* When this was so. It reached you later. */
    float bearing[3]; /* A unit vector, from where you were then. */
    float position[3]; /* In the world. */
    float velocity[3]; /* In the world. */
    float error; /* The most that position and velocity are out by, along each axis. */
    float hull; /* What it had left. */
} ArenaContact;

/* From a ship or missile of your team. */
typedef struct ArenaMessage {
    uint32_t tick; /* When it was sent. */
    uint32_t player; /* The sender's. */
    uint32_t kind; /* The sender's. */
    uint32_t words[6]; /* Whatever the sender likes. */
} ArenaMessage;

/* Written before each decision. */
typedef struct ArenaView {
    uint32_t tick; /* Now. */
    uint32_t kind; /* What you fly: SHIP or MISSILE. */
    uint32_t last_cycles; /* What your last decision used. */
    float position[3]; /* In the world. */
    float velocity[3]; /* In the world. */
    float rotation[4]; /* A quaternion x, y, z, w, from your frame to the world's. Your nose is +x. */
    float spin[3]; /* Angular velocity, in your frame. */
    float reaction_mass; /* What is left. */
    float heat; /* From 0. */
    float hull; /* What is left. */
    uint32_t rounds; /* How many are left. */
    uint32_t missiles; /* How many are left. */
    uint32_t gun_wait; /* Ticks until the gun is ready. */
    uint32_t launch_wait; /* Ticks until a launch is. */
    uint32_t ping_wait; /* Ticks until a ping is. */
    uint32_t radio_wait; /* Ticks until the radio is. */
    uint32_t message_count; /* How many of `messages` count. */
    uint32_t contact_count; /* How many of `contacts` count. */
    ArenaMessage messages[4]; /* The latest to arrive, newest first. */
    ArenaContact contacts[16]; /* In the order that they were first sensed. */
} ArenaView;

/* One step of a program. */
typedef struct ArenaCommand {
    uint32_t ticks; /* How long it lasts. 0 is until the next decision. */
    uint32_t actions; /* GUN, BEAM, LAUNCH, PING and DETONATE. Each happens whenever it is ready. */
    float thrust[3]; /* In your frame, each from -1 to 1. It is rounded to hundredths. */
    float torque[3]; /* Likewise. */
    float aim[3]; /* A direction in the world, of any length; 0 is the nose. It is rounded to 1/4096. */
} ArenaCommand;

/* Zeroed before each decision, and read after it. */
typedef struct ArenaDecision {
    uint32_t command_count; /* How many of `commands` run, in order. After the last, you coast. */
    uint32_t sleep; /* Wait at least this many ticks for the next decision. */
    uint32_t send; /* If not 0, `words` go out by radio, if that is ready. */
    uint32_t words[6]; /* Also the first message of any missile that this program launches. */
    uint32_t note_address; /* Of UTF-8 text for `arena run --notes`. It has no effect on the match. */
    uint32_t note_length; /* In bytes. At most 200 are read. */
    ArenaCommand commands[8]; /* The program, which replaces the last one at once. */
} ArenaDecision;

/* The one block of a bot's memory that the host touches. `arena_io_v1` returns its address. */
typedef struct ArenaIo {
    ArenaDecision decision; /* Yours to write. */
    ArenaView view; /* What you know. */
    ArenaSetup setup; /* What never changes. */
} ArenaIo;

ARENA_CHECK(sizeof(ArenaRules) == 268);
ARENA_CHECK(offsetof(ArenaRules, tick_cap) == 0);
ARENA_CHECK(offsetof(ArenaRules, arena_radius) == 4);
ARENA_CHECK(offsetof(ArenaRules, outside_damage) == 8);
ARENA_CHECK(offsetof(ArenaRules, start_radius) == 12);
ARENA_CHECK(offsetof(ArenaRules, max_speed) == 16);
ARENA_CHECK(offsetof(ArenaRules, cycles_per_tick) == 20);
ARENA_CHECK(offsetof(ArenaRules, cycle_limit) == 24);
ARENA_CHECK(offsetof(ArenaRules, min_decision_ticks) == 28);
ARENA_CHECK(offsetof(ArenaRules, memory_pages) == 32);
ARENA_CHECK(offsetof(ArenaRules, ship_radius) == 36);
ARENA_CHECK(offsetof(ArenaRules, ship_hull) == 40);
ARENA_CHECK(offsetof(ArenaRules, ship_dry_mass) == 44);
ARENA_CHECK(offsetof(ArenaRules, ship_reaction_mass) == 48);
ARENA_CHECK(offsetof(ArenaRules, exhaust_speed) == 52);
ARENA_CHECK(offsetof(ArenaRules, max_thrust_accel) == 56);
ARENA_CHECK(offsetof(ArenaRules, side_thrust) == 60);
ARENA_CHECK(offsetof(ArenaRules, max_turn_accel) == 64);
ARENA_CHECK(offsetof(ArenaRules, max_spin) == 68);
ARENA_CHECK(offsetof(ArenaRules, restitution) == 72);
ARENA_CHECK(offsetof(ArenaRules, collision_damage) == 76);
ARENA_CHECK(offsetof(ArenaRules, heat_capacity) == 80);
ARENA_CHECK(offsetof(ArenaRules, cooling) == 84);
ARENA_CHECK(offsetof(ArenaRules, thrust_heat) == 88);
ARENA_CHECK(offsetof(ArenaRules, rounds) == 92);
ARENA_CHECK(offsetof(ArenaRules, round_speed) == 96);
ARENA_CHECK(offsetof(ArenaRules, round_damage) == 100);
ARENA_CHECK(offsetof(ArenaRules, round_heat) == 104);
ARENA_CHECK(offsetof(ArenaRules, round_spread) == 108);
ARENA_CHECK(offsetof(ArenaRules, round_ticks) == 112);
ARENA_CHECK(offsetof(ArenaRules, gun_ticks) == 116);
ARENA_CHECK(offsetof(ArenaRules, gun_arc) == 120);
ARENA_CHECK(offsetof(ArenaRules, beam_range) == 124);
ARENA_CHECK(offsetof(ArenaRules, beam_radius) == 128);
ARENA_CHECK(offsetof(ArenaRules, beam_damage) == 132);
ARENA_CHECK(offsetof(ArenaRules, beam_heat) == 136);
ARENA_CHECK(offsetof(ArenaRules, missiles) == 140);
ARENA_CHECK(offsetof(ArenaRules, launch_ticks) == 144);
ARENA_CHECK(offsetof(ArenaRules, launch_speed) == 148);
ARENA_CHECK(offsetof(ArenaRules, missile_radius) == 152);
ARENA_CHECK(offsetof(ArenaRules, missile_hull) == 156);
ARENA_CHECK(offsetof(ArenaRules, missile_dry_mass) == 160);
ARENA_CHECK(offsetof(ArenaRules, missile_reaction_mass) == 164);
ARENA_CHECK(offsetof(ArenaRules, missile_thrust_accel) == 168);
ARENA_CHECK(offsetof(ArenaRules, missile_turn_accel) == 172);
ARENA_CHECK(offsetof(ArenaRules, missile_ticks) == 176);
ARENA_CHECK(offsetof(ArenaRules, fuse_radius) == 180);
ARENA_CHECK(offsetof(ArenaRules, blast_radius) == 184);
ARENA_CHECK(offsetof(ArenaRules, blast_damage) == 188);
ARENA_CHECK(offsetof(ArenaRules, light_speed) == 192);
ARENA_CHECK(offsetof(ArenaRules, scan_ticks) == 196);
ARENA_CHECK(offsetof(ArenaRules, passive_range) == 200);
ARENA_CHECK(offsetof(ArenaRules, cold_signature) == 204);
ARENA_CHECK(offsetof(ArenaRules, missile_signature) == 208);
ARENA_CHECK(offsetof(ArenaRules, missile_sensors) == 212);
ARENA_CHECK(offsetof(ArenaRules, ping_range) == 216);
ARENA_CHECK(offsetof(ArenaRules, ping_ticks) == 220);
ARENA_CHECK(offsetof(ArenaRules, ping_exposure) == 224);
ARENA_CHECK(offsetof(ArenaRules, fix_share) == 228);
ARENA_CHECK(offsetof(ArenaRules, track_share) == 232);
ARENA_CHECK(offsetof(ArenaRules, bearing_error) == 236);
ARENA_CHECK(offsetof(ArenaRules, fix_error) == 240);
ARENA_CHECK(offsetof(ArenaRules, track_error) == 244);
ARENA_CHECK(offsetof(ArenaRules, contact_hold_ticks) == 248);
ARENA_CHECK(offsetof(ArenaRules, contact_ticks) == 252);
ARENA_CHECK(offsetof(ArenaRules, radio_range) == 256);
ARENA_CHECK(offsetof(ArenaRules, radio_ticks) == 260);
ARENA_CHECK(offsetof(ArenaRules, radio_loss) == 264);
ARENA_CHECK(sizeof(ArenaSetup) == 324);
ARENA_CHECK(offsetof(ArenaSetup, abi_version) == 0);
ARENA_CHECK(offsetof(ArenaSetup, seed) == 4);
ARENA_CHECK(offsetof(ArenaSetup, player) == 12);
ARENA_CHECK(offsetof(ArenaSetup, team) == 16);
ARENA_CHECK(offsetof(ArenaSetup, players) == 20);
ARENA_CHECK(offsetof(ArenaSetup, args) == 24);
ARENA_CHECK(offsetof(ArenaSetup, rules) == 56);
ARENA_CHECK(sizeof(ArenaContact) == 64);
ARENA_CHECK(offsetof(ArenaContact, id) == 0);
ARENA_CHECK(offsetof(ArenaContact, tier) == 4);
ARENA_CHECK(offsetof(ArenaContact, flags) == 8);
ARENA_CHECK(offsetof(ArenaContact, kind) == 12);
ARENA_CHECK(offsetof(ArenaContact, tick) == 16);
ARENA_CHECK(offsetof(ArenaContact, bearing) == 20);
ARENA_CHECK(offsetof(ArenaContact, position) == 32);
ARENA_CHECK(offsetof(ArenaContact, velocity) == 44);
ARENA_CHECK(offsetof(ArenaContact, error) == 56);
ARENA_CHECK(offsetof(ArenaContact, hull) == 60);
ARENA_CHECK(sizeof(ArenaMessage) == 36);
ARENA_CHECK(offsetof(ArenaMessage, tick) == 0);
ARENA_CHECK(offsetof(ArenaMessage, player) == 4);
ARENA_CHECK(offsetof(ArenaMessage, kind) == 8);
ARENA_CHECK(offsetof(ArenaMessage, words) == 12);
ARENA_CHECK(sizeof(ArenaView) == 1276);
ARENA_CHECK(offsetof(ArenaView, tick) == 0);
ARENA_CHECK(offsetof(ArenaView, kind) == 4);
ARENA_CHECK(offsetof(ArenaView, last_cycles) == 8);
ARENA_CHECK(offsetof(ArenaView, position) == 12);
ARENA_CHECK(offsetof(ArenaView, velocity) == 24);
ARENA_CHECK(offsetof(ArenaView, rotation) == 36);
ARENA_CHECK(offsetof(ArenaView, spin) == 52);
ARENA_CHECK(offsetof(ArenaView, reaction_mass) == 64);
ARENA_CHECK(offsetof(ArenaView, heat) == 68);
ARENA_CHECK(offsetof(ArenaView, hull) == 72);
ARENA_CHECK(offsetof(ArenaView, rounds) == 76);
ARENA_CHECK(offsetof(ArenaView, missiles) == 80);
ARENA_CHECK(offsetof(ArenaView, gun_wait) == 84);
ARENA_CHECK(offsetof(ArenaView, launch_wait) == 88);
ARENA_CHECK(offsetof(ArenaView, ping_wait) == 92);
ARENA_CHECK(offsetof(ArenaView, radio_wait) == 96);
ARENA_CHECK(offsetof(ArenaView, message_count) == 100);
ARENA_CHECK(offsetof(ArenaView, contact_count) == 104);
ARENA_CHECK(offsetof(ArenaView, messages) == 108);
ARENA_CHECK(offsetof(ArenaView, contacts) == 252);
ARENA_CHECK(sizeof(ArenaCommand) == 44);
ARENA_CHECK(offsetof(ArenaCommand, ticks) == 0);
ARENA_CHECK(offsetof(ArenaCommand, actions) == 4);
ARENA_CHECK(offsetof(ArenaCommand, thrust) == 8);
ARENA_CHECK(offsetof(ArenaCommand, torque) == 20);
ARENA_CHECK(offsetof(ArenaCommand, aim) == 32);
ARENA_CHECK(sizeof(ArenaDecision) == 396);
ARENA_CHECK(offsetof(ArenaDecision, command_count) == 0);
ARENA_CHECK(offsetof(ArenaDecision, sleep) == 4);
ARENA_CHECK(offsetof(ArenaDecision, send) == 8);
ARENA_CHECK(offsetof(ArenaDecision, words) == 12);
ARENA_CHECK(offsetof(ArenaDecision, note_address) == 36);
ARENA_CHECK(offsetof(ArenaDecision, note_length) == 40);
ARENA_CHECK(offsetof(ArenaDecision, commands) == 44);
ARENA_CHECK(sizeof(ArenaIo) == 1996);
ARENA_CHECK(offsetof(ArenaIo, decision) == 0);
ARENA_CHECK(offsetof(ArenaIo, view) == 396);
ARENA_CHECK(offsetof(ArenaIo, setup) == 1672);

#ifdef __wasm__
#define ARENA_EXPORT(name) ARENA_LINKAGE __attribute__((export_name(name)))
#else
#define ARENA_EXPORT(name) ARENA_LINKAGE
#endif

/* Use it once. Each ship and missile gets its own instance, and so its own static variables. */
#define ARENA_BOT(decide)                                                           \
    static ArenaIo arena_io;                                                        \
    ARENA_EXPORT("arena_io_v1") ArenaIo *arena_io_v1(void) { return &arena_io; }    \
    ARENA_EXPORT("arena_decide_v1") void arena_decide_v1(void) {                    \
        decide(&arena_io.setup, &arena_io.view, &arena_io.decision);                \
    }

/* The text must outlast the call: a literal, or a static buffer. */
static inline void arena_note(ArenaDecision *decision, const char *text, uint32_t length) {
    decision->note_address = (uint32_t)(uintptr_t)text;
    decision->note_length = length;
}

static inline uint32_t arena_word_of(float value) {
    uint32_t word;
    for (int k = 0; k < 4; k++) ((unsigned char *)&word)[k] = ((unsigned char *)&value)[k];
    return word;
}

static inline float arena_float_of(uint32_t word) {
    float value;
    for (int k = 0; k < 4; k++) ((unsigned char *)&value)[k] = ((unsigned char *)&word)[k];
    return value;
}

/* SplitMix64. From one seed, it gives what the engine's generator does. */
typedef struct ArenaRandom {
    uint64_t state;
} ArenaRandom;

static inline ArenaRandom arena_random_of(const ArenaSetup *setup) {
    ArenaRandom random = {(uint64_t)setup->seed[1] << 32 | setup->seed[0]};
    return random;
}

static inline uint64_t arena_random_u64(ArenaRandom *random) {
    uint64_t word = random->state += 0x9E3779B97F4A7C15ULL;
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9ULL;
    word = (word ^ word >> 27) * 0x94D049BB133111EBULL;
    return word ^ word >> 31;
}

/* In [0, 1). */
static inline double arena_random(ArenaRandom *random) {
    return (double)(arena_random_u64(random) >> 11) / 9007199254740992.0;
}

/* From 0 to count - 1. The count must not be 0. */
static inline uint64_t arena_random_below(ArenaRandom *random, uint64_t count) {
    uint64_t word = arena_random_u64(random);
    while (word < (0 - count) % count) word = arena_random_u64(random);
    return word % count;
}

typedef struct ArenaVec {
    float x, y, z;
} ArenaVec;

static inline ArenaVec arena_vec(float x, float y, float z) {
    ArenaVec a = {x, y, z};
    return a;
}

static inline ArenaVec arena_read(const float *from) { return arena_vec(from[0], from[1], from[2]); }
static inline void arena_write(float *to, ArenaVec a) { to[0] = a.x, to[1] = a.y, to[2] = a.z; }
static inline ArenaVec arena_add(ArenaVec a, ArenaVec b) { return arena_vec(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline ArenaVec arena_sub(ArenaVec a, ArenaVec b) { return arena_vec(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline ArenaVec arena_scale(ArenaVec a, float k) { return arena_vec(a.x * k, a.y * k, a.z * k); }
static inline float arena_dot(ArenaVec a, ArenaVec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline ArenaVec arena_cross(ArenaVec a, ArenaVec b) {
    return arena_vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* A direction in the world, as seen from your own frame, where thrust and torque are given. */
static inline ArenaVec arena_to_own_frame(const ArenaView *view, ArenaVec a) {
    ArenaVec axis = arena_scale(arena_read(view->rotation), -1), twice = arena_scale(arena_cross(axis, a), 2);
    return arena_add(arena_add(a, arena_scale(twice, view->rotation[3])), arena_cross(axis, twice));
}

/* Where a fix or a track is now, if it has not turned. */
static inline ArenaVec arena_reckon(const ArenaView *view, const ArenaContact *contact) {
    float age = (float)(view->tick - contact->tick) / 1000;
    return arena_add(arena_read(contact->position), arena_scale(arena_read(contact->velocity), age));
}

#ifdef __GNUC__
static inline float arena_length(ArenaVec a) { return __builtin_sqrtf(arena_dot(a, a)); }
static inline ArenaVec arena_unit(ArenaVec a) { return arena_scale(a, 1 / (arena_length(a) + 1e-9f)); }

/* A torque that turns the nose towards a direction in the world. */
static inline ArenaVec arena_face(const ArenaView *view, ArenaVec direction) {
    ArenaVec own = arena_to_own_frame(view, arena_unit(direction)), axis = arena_vec(0, -own.z, own.y);
    if (own.x < 0) axis = arena_unit(arena_add(axis, arena_vec(0, 0, 0.001f)));
    return arena_sub(arena_scale(axis, 4), arena_scale(arena_read(view->spin), 1.8f));
}
#endif

#endif
