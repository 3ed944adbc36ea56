//! Shoots down what its sensors find: ships with the gun, and missiles with the beam. It weaves as it closes.

mod arena;
use arena::*;

const STANDOFF: f32 = 450.0;
const LOST_TICKS: u32 = 1500;

/// An estimate of one ship, smoothed over its contacts.
#[derive(Clone, Copy)]
struct Track {
    id: u32,
    tick: u32,
    position: Vec3,
    velocity: Vec3,
    acceleration: Vec3,
    error: f32,
}

impl Track {
    fn of(contact: &Contact) -> Track {
        let (position, velocity) = (Vec3(contact.position), Vec3(contact.velocity));
        Track { id: contact.id, tick: contact.tick, position, velocity, acceleration: Vec3::default(), error: contact.error }
    }

    fn position_at(&self, tick: u32, later: f32) -> Vec3 {
        let time = tick.wrapping_sub(self.tick) as f32 / 1000.0 + later;
        self.position + self.velocity * time + self.acceleration * (0.5 * time * time)
    }

    /// The rougher the contact, the less it moves the estimate.
    fn update(&mut self, contact: &Contact) {
        let time = (contact.tick - self.tick) as f32 / 1000.0;
        let gain = (6.0 * time / (contact.error + 6.0 * time)).max(0.3);
        let (position, velocity) = (self.position_at(contact.tick, 0.0), self.velocity + self.acceleration * time);
        let surprise = Vec3(contact.velocity) - velocity;
        self.position = position + (Vec3(contact.position) - position) * gain;
        self.velocity = velocity + surprise * gain;
        self.acceleration = self.acceleration * 0.9 + surprise * (gain * gain * 0.6 / time.max(0.2));
        (self.tick, self.error) = (contact.tick, contact.error);
    }
}

struct Seeker {
    random: Random,
    track: Option<Track>,
    weave: Vec3,
    next_weave: u32,
    wary_until: u32,
}

/// Within 5 km, for a bearing.
fn offset_of(view: &View, contact: &Contact) -> Vec3 {
    if contact.tier == BEARING { Vec3(contact.bearing) * 5000.0 } else { view.reckon(contact) - Vec3(view.position) }
}

fn nearest<'a>(view: &'a View, wanted: impl Fn(&Contact) -> bool) -> Option<&'a Contact> {
    let distance = |contact: &&Contact| offset_of(view, contact).length() as u32;
    view.enemies().filter(|each| wanted(each)).min_by_key(distance)
}

impl Seeker {
    fn follow(&mut self, view: &View, ship: Option<&Contact>) {
        match (ship.filter(|each| each.tier >= FIX), &mut self.track) {
            (Some(contact), Some(track)) if track.id == contact.id && view.tick - track.tick < LOST_TICKS => {
                if contact.tick > track.tick {
                    track.update(contact);
                }
            }
            (contact, _) => self.track = contact.map(Track::of),
        }
    }

    /// A new sideways push, at moments that no gunner can foresee.
    fn weave(&mut self, view: &View, way: Vec3) -> Vec3 {
        if view.tick >= self.next_weave {
            let mut any = || self.random.random() as f32 - 0.5;
            self.weave = way.cross(Vec3([any(), any(), any()])).unit();
            self.next_weave = view.tick + 700 + (self.random.u64() % 900) as u32;
        }
        self.weave
    }
}

impl Bot for Seeker {
    fn new(setup: &Setup) -> Self {
        Seeker { random: Random::of(setup), track: None, weave: Vec3::default(), next_weave: 0, wary_until: 0 }
    }

    fn decide(&mut self, setup: &Setup, view: &View, decision: &mut Decision) {
        let (rules, position, velocity) = (&setup.rules, Vec3(view.position), Vec3(view.velocity));
        let ship = nearest(view, |each| each.kind != MISSILE);
        self.follow(view, ship);
        let offset = ship.map_or(position * -1.0, |each| offset_of(view, each));
        let (distance, way) = (offset.length(), offset.unit());
        let (mut aim, mut actions) = (offset, 0);
        let mut wanted = way * ((distance - STANDOFF) * 0.2).max(-50.0).min(140.0);

        if let Some(track) = self.track {
            wanted = wanted + track.velocity * 0.7;
            for _ in 0..3 {
                let flight = aim.length() / rules.round_speed;
                aim = track.position_at(view.tick, flight) - position - velocity * flight;
            }
            let can_hit = track.error < 1.5 * rules.ship_radius && aim.length() < 1.5 * rules.round_speed;
            // While missiles are about, some heat is kept in hand for the beam.
            if can_hit && (view.tick >= self.wary_until || view.heat < 0.7 * rules.heat_capacity) {
                actions |= GUN;
            }
        }
        // A ping tells everyone where it is, so it pings only while listening is not enough.
        if self.track.map_or(true, |track| track.error > 3.0 || view.tick - track.tick > 400) {
            actions |= PING;
        }
        if (position + velocity * 8.0).length() > 0.9 * rules.arena_radius {
            wanted = position * -0.03;
        }
        let mut push = (wanted - velocity) * 0.03;
        if distance < 1300.0 {
            push = push * 0.4 + self.weave(view, way) * 0.8;
        }

        let command = &mut decision.commands[0];
        (command.thrust, command.torque) = (view.to_own_frame(push).0, view.face(aim).0);
        if let Some(missile) = nearest(view, |each| each.kind == MISSILE && view.tick - each.tick < 350) {
            let threat = offset_of(view, missile);
            self.wary_until = view.tick + 2000;
            if threat.length() < 1.5 * rules.beam_range {
                actions |= PING;
            }
            if threat.length() < rules.beam_range && missile.tier == TRACK {
                (aim, actions) = (threat, PING | BEAM);
            }
        }
        (command.aim, command.actions) = (aim.0, actions);
        decision.command_count = 1;
        decision.note(if actions & BEAM != 0 { "defending" } else if self.track.is_some() { "hunting" } else { "searching" });
    }
}

arena_bot!(Seeker);
