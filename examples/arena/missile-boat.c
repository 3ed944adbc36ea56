/* Keeps its distance, launches its missiles, and guides them by radio. With none left, it closes with the gun.
 * The one module flies both the ship and the missiles. */
#include "arena.h"

typedef struct Target {
    int is_known, is_placed; /* A bearing gives no place. */
    uint32_t age;
    ArenaVec position, velocity;
} Target;

static ArenaRandom dice;
static ArenaVec weave;
static uint32_t next_weave;

static float clamp(float x, float low, float high) { return x < low ? low : x > high ? high : x; }

static Target nearest_enemy(const ArenaView *view, uint32_t kind) {
    Target best = {0};
    ArenaVec here = arena_read(view->position);
    for (uint32_t k = 0; k < view->contact_count; k++) {
        const ArenaContact *contact = &view->contacts[k];
        if (contact->flags & ARENA_FRIEND || (contact->kind ? contact->kind : ARENA_SHIP) != kind) continue;
        Target each = {1, contact->tier >= ARENA_FIX, view->tick - contact->tick, arena_reckon(view, contact),
                       arena_read(contact->velocity)};
        if (kind == ARENA_MISSILE && each.age > 350) continue;
        if (!each.is_placed) each.position = arena_add(here, arena_scale(arena_read(contact->bearing), 5000));
        if (!best.is_known || arena_length(arena_sub(each.position, here)) < arena_length(arena_sub(best.position, here)))
            best = each;
    }
    return best;
}

/* A message is the target's position and velocity. */
static void write_words(uint32_t *words, Target target) {
    float values[ARENA_MESSAGE_WORDS];
    arena_write(values, target.position);
    arena_write(values + 3, target.velocity);
    for (uint32_t k = 0; k < ARENA_MESSAGE_WORDS; k++) words[k] = arena_word_of(values[k]);
}

static Target told(const ArenaSetup *setup, const ArenaView *view) {
    Target target = {0};
    for (uint32_t k = 0; k < view->message_count && !target.is_known; k++) {
        const ArenaMessage *message = &view->messages[k];
        if (message->player != setup->player) continue;
        float values[ARENA_MESSAGE_WORDS];
        for (uint32_t w = 0; w < ARENA_MESSAGE_WORDS; w++) values[w] = arena_float_of(message->words[w]);
        target = (Target){1, 1, view->tick - message->tick, arena_read(values), arena_read(values + 3)};
        target.position = arena_add(target.position, arena_scale(target.velocity, (float)target.age / 1000));
    }
    return target;
}

/* It stays silent until it is near, and steers out whatever it would miss by. */
static void fly_missile(const ArenaSetup *setup, const ArenaView *view, ArenaCommand *command) {
    Target target = nearest_enemy(view, ARENA_SHIP);
    if (!target.is_placed || target.age > 500) target = told(setup, view);
    ArenaVec offset = arena_sub(target.position, arena_read(view->position)), way = arena_unit(offset);
    ArenaVec drift = arena_sub(target.velocity, arena_read(view->velocity));
    float distance = arena_length(offset), closing = -arena_dot(drift, way);
    float time = clamp(distance / clamp(closing, 100, 2000), 0.2f, 3);
    ArenaVec sideways = arena_add(drift, arena_scale(way, closing));
    ArenaVec push = arena_scale(sideways, 4 / time / setup->rules.missile_thrust_accel);
    if (closing < 550 && view->reaction_mass > 0.25f * setup->rules.missile_reaction_mass) push = arena_add(push, way);
    arena_write(command->thrust, arena_to_own_frame(view, push));
    arena_write(command->torque, arena_face(view, arena_add(push, way)));
    if (distance < 800 || target.age > 1500) command->actions = ARENA_PING;
}

static void fly_ship(const ArenaSetup *setup, const ArenaView *view, ArenaDecision *decision) {
    const ArenaRules *rules = &setup->rules;
    ArenaCommand *command = &decision->commands[0];
    Target enemy = nearest_enemy(view, ARENA_SHIP), threat = nearest_enemy(view, ARENA_MISSILE);
    ArenaVec position = arena_read(view->position), velocity = arena_read(view->velocity);
    ArenaVec offset = arena_sub(enemy.position, position), way = arena_unit(offset), aim = offset;
    float distance = arena_length(offset), standoff = view->missiles ? 1800 : 500;

    for (int k = 0; k < 3; k++)
        aim = arena_add(offset, arena_scale(arena_sub(enemy.velocity, velocity), arena_length(aim) / rules->round_speed));
    if (view->tick >= next_weave) {
        float x = (float)arena_random(&dice), y = (float)arena_random(&dice), z = (float)arena_random(&dice);
        weave = arena_unit(arena_cross(way, arena_vec(x - 0.5f, y - 0.5f, z - 0.5f)));
        next_weave = view->tick + 1000 + (uint32_t)arena_random_below(&dice, 1500);
    }
    ArenaVec wanted = arena_scale(way, clamp((distance - standoff) * 0.1f, -60, 80));
    if (arena_length(arena_add(position, arena_scale(velocity, 8))) > 0.9f * rules->arena_radius)
        wanted = arena_scale(position, -0.03f);
    ArenaVec push = arena_scale(arena_sub(wanted, velocity), 0.015f);
    if (distance < 1200) push = arena_add(push, arena_scale(weave, 0.7f));
    arena_write(command->thrust, arena_to_own_frame(view, push));
    arena_write(command->torque, arena_face(view, aim));
    arena_write(command->aim, aim);

    if (!enemy.is_placed || enemy.age > 400 || threat.is_known) command->actions |= ARENA_PING;
    if (enemy.is_placed && view->missiles && arena_to_own_frame(view, way).x > 0.95f) command->actions |= ARENA_LAUNCH;
    /* Once a second is enough to guide by, until the last missile is spent. */
    static uint32_t last_launch, last_message;
    if (command->actions & ARENA_LAUNCH && !view->launch_wait) last_launch = view->tick;
    decision->send = enemy.is_placed && view->tick - last_launch < rules->missile_ticks && view->tick - last_message >= 1000;
    if (decision->send) last_message = view->tick;
    if (view->launch_wait) command->actions &= ~ARENA_LAUNCH;
    write_words(decision->words, enemy);

    ArenaVec incoming = arena_sub(threat.position, position);
    if (threat.is_known && arena_length(incoming) < rules->beam_range) {
        command->actions |= ARENA_BEAM;
        arena_write(command->aim, incoming);
    } else if (enemy.is_placed && distance < 1.4f * rules->round_speed) {
        command->actions |= ARENA_GUN;
    }
}

static void decide(const ArenaSetup *setup, const ArenaView *view, ArenaDecision *decision) {
    if (!dice.state) dice = arena_random_of(setup);
    decision->command_count = 1;
    if (view->kind == ARENA_MISSILE) fly_missile(setup, view, &decision->commands[0]);
    else fly_ship(setup, view, decision);
}

ARENA_BOT(decide)
