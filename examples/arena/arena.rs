//! The Sparklight arena's ABI. Written by `sparklight arena abi-header`.
//!
//! Implement `Bot`, and name the type in `arena_bot!`. Each ship and missile gets its own instance.
#![allow(dead_code)]

use core::mem::{offset_of, size_of};
use core::ops::{Add, Mul, Sub};

/// Of these structs.
pub const ABI_VERSION: u32 = 1;
/// Of a player.
pub const MOST_ARGS: u32 = 8;
/// In a decision.
pub const MOST_COMMANDS: u32 = 8;
/// In a view.
pub const MOST_CONTACTS: u32 = 16;
/// In a view.
pub const MOST_MESSAGES: u32 = 4;
/// In a message.
pub const MESSAGE_WORDS: u32 = 6;
/// A kind.
pub const SHIP: u32 = 1;
/// A kind.
pub const MISSILE: u32 = 2;
/// A tier: only the direction is known.
pub const BEARING: u32 = 1;
/// A tier: the kind, and a rough position and velocity.
pub const FIX: u32 = 2;
/// A tier: a close position and velocity, and the hull.
pub const TRACK: u32 = 3;
/// A contact's flag: it is of your team.
pub const FRIEND: u32 = 1;
/// A contact's flag: your ping found it.
pub const ECHO: u32 = 2;
/// A contact's flag: its own ping gave it away.
pub const PINGING: u32 = 4;
/// An action: fire rounds along `aim`.
pub const GUN: u32 = 1;
/// An action: fire the beam along `aim`.
pub const BEAM: u32 = 2;
/// An action: launch a missile.
pub const LAUNCH: u32 = 4;
/// An action: ping.
pub const PING: u32 = 8;
/// An action of a missile: explode.
pub const DETONATE: u32 = 16;

/// The match's ruleset.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Rules {
    /// The match is a draw after this many ticks.
    pub tick_cap: u32,
    /// Beyond this distance from the origin, hulls wear away.
    pub arena_radius: f32,
    /// Hull lost each second out there.
    pub outside_damage: f32,
    /// Teams start this far from the origin.
    pub start_radius: f32,
    /// No ship or missile goes faster.
    pub max_speed: f32,
    /// Each so many cycles of a decision delay the next by a tick.
    pub cycles_per_tick: u32,
    /// A pilot that uses more in one decision is halted.
    pub cycle_limit: u32,
    /// The shortest wait between decisions.
    pub min_decision_ticks: u32,
    /// The most memory of an instance, in pages of 64 KiB.
    pub memory_pages: u32,
    /// Ships and missiles are spheres.
    pub ship_radius: f32,
    /// A ship is destroyed when its hull reaches 0.
    pub ship_hull: f32,
    /// With an empty tank.
    pub ship_dry_mass: f32,
    /// In the tank at the start.
    pub ship_reaction_mass: f32,
    /// Thrust uses mass × acceleration ÷ this, in kg/s.
    pub exhaust_speed: f32,
    /// A ship's acceleration at full forward thrust.
    pub max_thrust_accel: f32,
    /// The share of that which it has sideways and backwards.
    pub side_thrust: f32,
    /// A ship's angular acceleration about each axis at full torque.
    pub max_turn_accel: f32,
    /// Nothing turns faster.
    pub max_spin: f32,
    /// Of collisions.
    pub restitution: f32,
    /// Hull lost for each m/s by which a collision changes the velocity.
    pub collision_damage: f32,
    /// At this heat, the gun and the beam stop.
    pub heat_capacity: f32,
    /// Heat shed each second.
    pub cooling: f32,
    /// Heat each second at full thrust.
    pub thrust_heat: f32,
    /// In a ship's magazine.
    pub rounds: u32,
    /// Added to the ship's velocity.
    pub round_speed: f32,
    /// Of a hit.
    pub round_damage: f32,
    /// Of a shot.
    pub round_heat: f32,
    /// The most that a shot strays along each axis, for each metre.
    pub round_spread: f32,
    /// A round's life.
    pub round_ticks: u32,
    /// Between shots.
    pub gun_ticks: u32,
    /// The gun fires only if the cosine between the aim and the nose is this or more.
    pub gun_arc: f32,
    /// The beam points any way, and arrives at once.
    pub beam_range: f32,
    /// It strikes the first thing that it passes this near to.
    pub beam_radius: f32,
    /// Each second, point-blank. It falls evenly to half at the beam's range.
    pub beam_damage: f32,
    /// Each second.
    pub beam_heat: f32,
    /// That a ship carries.
    pub missiles: u32,
    /// Between launches.
    pub launch_ticks: u32,
    /// Along the nose, added to the ship's velocity.
    pub launch_speed: f32,
    /// Of its sphere.
    pub missile_radius: f32,
    /// One that is shot down does not explode.
    pub missile_hull: f32,
    /// With an empty tank.
    pub missile_dry_mass: f32,
    /// In the tank at launch.
    pub missile_reaction_mass: f32,
    /// At full forward thrust.
    pub missile_thrust_accel: f32,
    /// At full torque.
    pub missile_turn_accel: f32,
    /// A missile's life.
    pub missile_ticks: u32,
    /// A missile explodes this near to an enemy ship's surface.
    pub fuse_radius: f32,
    /// A blast's damage falls evenly to 0 at this distance from a surface.
    pub blast_radius: f32,
    /// At the blast's centre. It spares no friend.
    pub blast_damage: f32,
    /// Of sensor returns and radio.
    pub light_speed: f32,
    /// Between passive scans.
    pub scan_ticks: u32,
    /// A scan reaches this × √signature.
    pub passive_range: f32,
    /// A ship's signature is this + throttle + heat ÷ `heat_capacity`.
    pub cold_signature: f32,
    /// Scales a missile's signature, and its echo's.
    pub missile_signature: f32,
    /// Scales the reach of a missile's scans and pings.
    pub missile_sensors: f32,
    /// A ping reaches a ship this far away.
    pub ping_range: f32,
    /// Between pings.
    pub ping_ticks: u32,
    /// Others sense a ping's sender as if with this × its reach.
    pub ping_exposure: f32,
    /// Within this share of a sensor's reach, a contact is a fix.
    pub fix_share: f32,
    /// Within this share, it is a track.
    pub track_share: f32,
    /// A bearing's most error along each axis.
    pub bearing_error: f32,
    /// A fix's, in position and in velocity a second, for each metre of range.
    pub fix_error: f32,
    /// A track's, likewise.
    pub track_error: f32,
    /// A contact gives way to a worse one that is this much newer.
    pub contact_hold_ticks: u32,
    /// A contact is forgotten at this age.
    pub contact_ticks: u32,
    /// A message reaches the ships and missiles of the team within this.
    pub radio_range: f32,
    /// Between messages.
    pub radio_ticks: u32,
    /// The chance that a receiver misses one.
    pub radio_loss: f32,
}

/// Written once, before an instance's first decision.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Setup {
    /// 1.
    pub abi_version: u32,
    /// This instance's own: the low half, then the high.
    pub seed: [u32; 2],
    /// From 0.
    pub player: u32,
    /// From 0.
    pub team: u32,
    /// How many there are.
    pub players: u32,
    /// The player's, from the config; the rest are 0.
    pub args: [f32; 8],
    /// The match's ruleset.
    pub rules: Rules,
}

/// The best recent news of one ship or missile. What its tier does not give is 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Contact {
    /// The same for as long as you sense that thing. Nobody else uses this number for it.
    pub id: u32,
    /// BEARING, FIX or TRACK.
    pub tier: u32,
    /// FRIEND, ECHO and PINGING.
    pub flags: u32,
    /// SHIP or MISSILE.
    pub kind: u32,
    /// When this was so. It reached you later.
    pub tick: u32,
    /// A unit vector, from where you were then.
    pub bearing: [f32; 3],
    /// In the world.
    pub position: [f32; 3],
    /// In the world.
    pub velocity: [f32; 3],
    /// The most that position and velocity are out by, along each axis.
    pub error: f32,
    /// What it had left.
    pub hull: f32,
}

/// From a ship or missile of your team.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Message {
    /// When it was sent.
    pub tick: u32,
    /// The sender's.
    pub player: u32,
    /// The sender's.
    pub kind: u32,
    /// Whatever the sender likes.
    pub words: [u32; 6],
}

/// Written before each decision.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct View {
    /// Now.
    pub tick: u32,
    /// What you fly: SHIP or MISSILE.
    pub kind: u32,
    /// What your last decision used.
    pub last_cycles: u32,
    /// In the world.
    pub position: [f32; 3],
    /// In the world.
    pub velocity: [f32; 3],
    /// A quaternion x, y, z, w, from your frame to the world's. Your nose is +x.
    pub rotation: [f32; 4],
    /// Angular velocity, in your frame.
    pub spin: [f32; 3],
    /// What is left.
    pub reaction_mass: f32,
    /// From 0.
    pub heat: f32,
    /// What is left.
    pub hull: f32,
    /// How many are left.
    pub rounds: u32,
    /// How many are left.
    pub missiles: u32,
    /// Ticks until the gun is ready.
    pub gun_wait: u32,
    /// Ticks until a launch is.
    pub launch_wait: u32,
    /// Ticks until a ping is.
    pub ping_wait: u32,
    /// Ticks until the radio is.
    pub radio_wait: u32,
    /// How many of `messages` count.
    pub message_count: u32,
    /// How many of `contacts` count.
    pub contact_count: u32,
    /// The latest to arrive, newest first.
    pub messages: [Message; 4],
    /// In the order that they were first sensed.
    pub contacts: [Contact; 16],
}

/// One step of a program.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Command {
    /// How long it lasts. 0 is until the next decision.
    pub ticks: u32,
    /// GUN, BEAM, LAUNCH, PING and DETONATE. Each happens whenever it is ready.
    pub actions: u32,
    /// In your frame, each from -1 to 1. It is rounded to hundredths.
    pub thrust: [f32; 3],
    /// Likewise.
    pub torque: [f32; 3],
    /// A direction in the world, of any length; 0 is the nose. It is rounded to 1/4096.
    pub aim: [f32; 3],
}

/// Zeroed before each decision, and read after it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Decision {
    /// How many of `commands` run, in order. After the last, you coast.
    pub command_count: u32,
    /// Wait at least this many ticks for the next decision.
    pub sleep: u32,
    /// If not 0, `words` go out by radio, if that is ready.
    pub send: u32,
    /// Also the first message of any missile that this program launches.
    pub words: [u32; 6],
    /// Of UTF-8 text for `arena run --notes`. It has no effect on the match.
    pub note_address: u32,
    /// In bytes. At most 200 are read.
    pub note_length: u32,
    /// The program, which replaces the last one at once.
    pub commands: [Command; 8],
}

/// The one block of a bot's memory that the host touches. `arena_io_v1` returns its address.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Io {
    /// Yours to write.
    pub decision: Decision,
    /// What you know.
    pub view: View,
    /// What never changes.
    pub setup: Setup,
}

const _: () = {
    assert!(size_of::<Rules>() == 268);
    assert!(offset_of!(Rules, tick_cap) == 0);
    assert!(offset_of!(Rules, arena_radius) == 4);
    assert!(offset_of!(Rules, outside_damage) == 8);
    assert!(offset_of!(Rules, start_radius) == 12);
    assert!(offset_of!(Rules, max_speed) == 16);
    assert!(offset_of!(Rules, cycles_per_tick) == 20);
    assert!(offset_of!(Rules, cycle_limit) == 24);
    assert!(offset_of!(Rules, min_decision_ticks) == 28);
    assert!(offset_of!(Rules, memory_pages) == 32);
    assert!(offset_of!(Rules, ship_radius) == 36);
    assert!(offset_of!(Rules, ship_hull) == 40);
    assert!(offset_of!(Rules, ship_dry_mass) == 44);
    assert!(offset_of!(Rules, ship_reaction_mass) == 48);
    assert!(offset_of!(Rules, exhaust_speed) == 52);
    assert!(offset_of!(Rules, max_thrust_accel) == 56);
    assert!(offset_of!(Rules, side_thrust) == 60);
    assert!(offset_of!(Rules, max_turn_accel) == 64);
    assert!(offset_of!(Rules, max_spin) == 68);
    assert!(offset_of!(Rules, restitution) == 72);
    assert!(offset_of!(Rules, collision_damage) == 76);
    assert!(offset_of!(Rules, heat_capacity) == 80);
    assert!(offset_of!(Rules, cooling) == 84);
    assert!(offset_of!(Rules, thrust_heat) == 88);
    assert!(offset_of!(Rules, rounds) == 92);
    assert!(offset_of!(Rules, round_speed) == 96);
    assert!(offset_of!(Rules, round_damage) == 100);
    assert!(offset_of!(Rules, round_heat) == 104);
    assert!(offset_of!(Rules, round_spread) == 108);
    assert!(offset_of!(Rules, round_ticks) == 112);
    assert!(offset_of!(Rules, gun_ticks) == 116);
    assert!(offset_of!(Rules, gun_arc) == 120);
    assert!(offset_of!(Rules, beam_range) == 124);
    assert!(offset_of!(Rules, beam_radius) == 128);
    assert!(offset_of!(Rules, beam_damage) == 132);
    assert!(offset_of!(Rules, beam_heat) == 136);
    assert!(offset_of!(Rules, missiles) == 140);
    assert!(offset_of!(Rules, launch_ticks) == 144);
    assert!(offset_of!(Rules, launch_speed) == 148);
    assert!(offset_of!(Rules, missile_radius) == 152);
    assert!(offset_of!(Rules, missile_hull) == 156);
    assert!(offset_of!(Rules, missile_dry_mass) == 160);
    assert!(offset_of!(Rules, missile_reaction_mass) == 164);
    assert!(offset_of!(Rules, missile_thrust_accel) == 168);
    assert!(offset_of!(Rules, missile_turn_accel) == 172);
    assert!(offset_of!(Rules, missile_ticks) == 176);
    assert!(offset_of!(Rules, fuse_radius) == 180);
    assert!(offset_of!(Rules, blast_radius) == 184);
    assert!(offset_of!(Rules, blast_damage) == 188);
    assert!(offset_of!(Rules, light_speed) == 192);
    assert!(offset_of!(Rules, scan_ticks) == 196);
    assert!(offset_of!(Rules, passive_range) == 200);
    assert!(offset_of!(Rules, cold_signature) == 204);
    assert!(offset_of!(Rules, missile_signature) == 208);
    assert!(offset_of!(Rules, missile_sensors) == 212);
    assert!(offset_of!(Rules, ping_range) == 216);
    assert!(offset_of!(Rules, ping_ticks) == 220);
    assert!(offset_of!(Rules, ping_exposure) == 224);
    assert!(offset_of!(Rules, fix_share) == 228);
    assert!(offset_of!(Rules, track_share) == 232);
    assert!(offset_of!(Rules, bearing_error) == 236);
    assert!(offset_of!(Rules, fix_error) == 240);
    assert!(offset_of!(Rules, track_error) == 244);
    assert!(offset_of!(Rules, contact_hold_ticks) == 248);
    assert!(offset_of!(Rules, contact_ticks) == 252);
    assert!(offset_of!(Rules, radio_range) == 256);
    assert!(offset_of!(Rules, radio_ticks) == 260);
    assert!(offset_of!(Rules, radio_loss) == 264);
    assert!(size_of::<Setup>() == 324);
    assert!(offset_of!(Setup, abi_version) == 0);
    assert!(offset_of!(Setup, seed) == 4);
    assert!(offset_of!(Setup, player) == 12);
    assert!(offset_of!(Setup, team) == 16);
    assert!(offset_of!(Setup, players) == 20);
    assert!(offset_of!(Setup, args) == 24);
    assert!(offset_of!(Setup, rules) == 56);
    assert!(size_of::<Contact>() == 64);
    assert!(offset_of!(Contact, id) == 0);
    assert!(offset_of!(Contact, tier) == 4);
    assert!(offset_of!(Contact, flags) == 8);
    assert!(offset_of!(Contact, kind) == 12);
    assert!(offset_of!(Contact, tick) == 16);
    assert!(offset_of!(Contact, bearing) == 20);
    assert!(offset_of!(Contact, position) == 32);
    assert!(offset_of!(Contact, velocity) == 44);
    assert!(offset_of!(Contact, error) == 56);
    assert!(offset_of!(Contact, hull) == 60);
    assert!(size_of::<Message>() == 36);
    assert!(offset_of!(Message, tick) == 0);
    assert!(offset_of!(Message, player) == 4);
    assert!(offset_of!(Message, kind) == 8);
    assert!(offset_of!(Message, words) == 12);
    assert!(size_of::<View>() == 1276);
    assert!(offset_of!(View, tick) == 0);
    assert!(offset_of!(View, kind) == 4);
    assert!(offset_of!(View, last_cycles) == 8);
    assert!(offset_of!(View, position) == 12);
    assert!(offset_of!(View, velocity) == 24);
    assert!(offset_of!(View, rotation) == 36);
    assert!(offset_of!(View, spin) == 52);
    assert!(offset_of!(View, reaction_mass) == 64);
    assert!(offset_of!(View, heat) == 68);
    assert!(offset_of!(View, hull) == 72);
    assert!(offset_of!(View, rounds) == 76);
    assert!(offset_of!(View, missiles) == 80);
    assert!(offset_of!(View, gun_wait) == 84);
    assert!(offset_of!(View, launch_wait) == 88);
    assert!(offset_of!(View, ping_wait) == 92);
    assert!(offset_of!(View, radio_wait) == 96);
    assert!(offset_of!(View, message_count) == 100);
    assert!(offset_of!(View, contact_count) == 104);
    assert!(offset_of!(View, messages) == 108);
    assert!(offset_of!(View, contacts) == 252);
    assert!(size_of::<Command>() == 44);
    assert!(offset_of!(Command, ticks) == 0);
    assert!(offset_of!(Command, actions) == 4);
    assert!(offset_of!(Command, thrust) == 8);
    assert!(offset_of!(Command, torque) == 20);
    assert!(offset_of!(Command, aim) == 32);
    assert!(size_of::<Decision>() == 396);
    assert!(offset_of!(Decision, command_count) == 0);
    assert!(offset_of!(Decision, sleep) == 4);
    assert!(offset_of!(Decision, send) == 8);
    assert!(offset_of!(Decision, words) == 12);
    assert!(offset_of!(Decision, note_address) == 36);
    assert!(offset_of!(Decision, note_length) == 40);
    assert!(offset_of!(Decision, commands) == 44);
    assert!(size_of::<Io>() == 1996);
    assert!(offset_of!(Io, decision) == 0);
    assert!(offset_of!(Io, view) == 396);
    assert!(offset_of!(Io, setup) == 1672);
};

pub trait Bot {
    fn new(setup: &Setup) -> Self;
    fn decide(&mut self, setup: &Setup, view: &View, decision: &mut Decision);
}

#[macro_export]
macro_rules! arena_bot {
    ($bot:ty) => {
        static mut ARENA_IO: $crate::arena::Io = unsafe { core::mem::zeroed() };
        static mut ARENA_BOT: Option<$bot> = None;

        #[unsafe(no_mangle)]
        pub extern "C" fn arena_io_v1() -> *mut $crate::arena::Io {
            &raw mut ARENA_IO
        }

        #[unsafe(no_mangle)]
        pub extern "C" fn arena_decide_v1() {
            // An instance has one thread, and the host calls it once at a time.
            let (io, bot) = unsafe { (&mut *(&raw mut ARENA_IO), &mut *(&raw mut ARENA_BOT)) };
            let bot = bot.get_or_insert_with(|| <$bot as $crate::arena::Bot>::new(&io.setup));
            $crate::arena::Bot::decide(bot, &io.setup, &io.view, &mut io.decision);
        }
    };
}

impl Decision {
    /// The text must outlast the call: a literal, or a field of the bot.
    pub fn note(&mut self, text: &str) {
        (self.note_address, self.note_length) = (text.as_ptr() as u32, text.len() as u32);
    }
}

impl View {
    pub fn enemies(&self) -> impl Iterator<Item = &Contact> {
        self.contacts.iter().take(self.contact_count as usize).filter(|each| each.flags & FRIEND == 0)
    }

    /// Where a fix or a track is now, if it has not turned.
    pub fn reckon(&self, contact: &Contact) -> Vec3 {
        Vec3(contact.position) + Vec3(contact.velocity) * ((self.tick - contact.tick) as f32 / 1000.0)
    }

    /// A direction in the world, as seen from your own frame, where thrust and torque are given.
    pub fn to_own_frame(&self, a: Vec3) -> Vec3 {
        let [x, y, z, w] = self.rotation;
        let axis = Vec3([-x, -y, -z]);
        let twice = axis.cross(a) * 2.0;
        a + twice * w + axis.cross(twice)
    }

    /// A torque that turns the nose towards a direction in the world.
    pub fn face(&self, direction: Vec3) -> Vec3 {
        let [x, y, z] = self.to_own_frame(direction.unit()).0;
        let axis = if x < 0.0 { Vec3([0.0, -z, y + 0.001]).unit() } else { Vec3([0.0, -z, y]) };
        axis * 4.0 - Vec3(self.spin) * 1.8
    }
}

/// SplitMix64. From one seed, it gives what the engine's generator does.
pub struct Random(pub u64);

impl Random {
    pub fn of(setup: &Setup) -> Self {
        Random((setup.seed[1] as u64) << 32 | setup.seed[0] as u64)
    }

    pub fn u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E3779B97F4A7C15);
        let word = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58476D1CE4E5B9);
        let word = (word ^ word >> 27).wrapping_mul(0x94D049BB133111EB);
        word ^ word >> 31
    }

    /// In [0, 1).
    pub fn random(&mut self) -> f64 {
        (self.u64() >> 11) as f64 / 9007199254740992.0
    }
}

#[derive(Clone, Copy, Default)]
pub struct Vec3(pub [f32; 3]);

impl Vec3 {
    pub fn dot(self, other: Vec3) -> f32 {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    pub fn cross(self, other: Vec3) -> Vec3 {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Vec3([b * z - c * y, c * x - a * z, a * y - b * x])
    }

    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    pub fn unit(self) -> Vec3 {
        self * (1.0 / (self.length() + 1e-9))
    }
}

impl Add for Vec3 {
    type Output = Vec3;
    fn add(self, other: Vec3) -> Vec3 {
        Vec3([self.0[0] + other.0[0], self.0[1] + other.0[1], self.0[2] + other.0[2]])
    }
}

impl Sub for Vec3 {
    type Output = Vec3;
    fn sub(self, other: Vec3) -> Vec3 {
        self + other * -1.0
    }
}

impl Mul<f32> for Vec3 {
    type Output = Vec3;
    fn mul(self, k: f32) -> Vec3 {
        Vec3([self.0[0] * k, self.0[1] * k, self.0[2] * k])
    }
}
