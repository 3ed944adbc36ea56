"""Version 1 of what a bot and the host exchange. It is frozen: a change is a new version."""

from dataclasses import fields

from sparklight.arena.ruleset import Ruleset
from sparklight.arena.structs import Field, Struct

VERSION = 1
IO_EXPORT, DECIDE_EXPORT = "arena_io_v1", "arena_decide_v1"
MOST_ARGS, MOST_COMMANDS, MOST_CONTACTS, MOST_MESSAGES, MESSAGE_WORDS, MOST_NOTE_BYTES = 8, 8, 16, 4, 6, 200

SHIP, MISSILE = 1, 2
BEARING, FIX, TRACK = 1, 2, 3
FRIEND, ECHO, PINGING = 1, 2, 4
GUN, BEAM, LAUNCH, PING, DETONATE = 1, 2, 4, 8, 16

CONSTANTS = {
    "ABI_VERSION": (VERSION, "Of these structs."),
    "MOST_ARGS": (MOST_ARGS, "Of a player."),
    "MOST_COMMANDS": (MOST_COMMANDS, "In a decision."),
    "MOST_CONTACTS": (MOST_CONTACTS, "In a view."),
    "MOST_MESSAGES": (MOST_MESSAGES, "In a view."),
    "MESSAGE_WORDS": (MESSAGE_WORDS, "In a message."),
    "SHIP": (SHIP, "A kind."),
    "MISSILE": (MISSILE, "A kind."),
    "BEARING": (BEARING, "A tier: only the direction is known."),
    "FIX": (FIX, "A tier: the kind, and a rough position and velocity."),
    "TRACK": (TRACK, "A tier: a close position and velocity, and the hull."),
    "FRIEND": (FRIEND, "A contact's flag: it is of your team."),
    "ECHO": (ECHO, "A contact's flag: your ping found it."),
    "PINGING": (PINGING, "A contact's flag: its own ping gave it away."),
    "GUN": (GUN, "An action: fire rounds along `aim`."),
    "BEAM": (BEAM, "An action: fire the beam along `aim`."),
    "LAUNCH": (LAUNCH, "An action: launch a missile."),
    "PING": (PING, "An action: ping."),
    "DETONATE": (DETONATE, "An action of a missile: explode."),
}


def rules_struct(name: str, whole: str, real: str) -> Struct:
    rules = (Field(each.name, whole if each.type is int else real, each.metadata["doc"]) for each in fields(Ruleset))
    return Struct(name, "The match's ruleset.", *rules)


RULES = rules_struct("Rules", "u32", "f32")
SETUP = Struct(
    "Setup",
    "Written once, before an instance's first decision.",
    Field("abi_version", "u32", "1."),
    Field("seed", "u32", "This instance's own: the low half, then the high.", 2),
    Field("player", "u32", "From 0."),
    Field("team", "u32", "From 0."),
    Field("players", "u32", "How many there are."),
    Field("args", "f32", "The player's, from the config; the rest are 0.", MOST_ARGS),
    Field("rules", RULES, "The match's ruleset."),
)
CONTACT = Struct(
    "Contact",
    "The best recent news of one ship or missile. What its tier does not give is 0.",
    Field("id", "u32", "The same for as long as you sense that thing. Nobody else uses this number for it."),
    Field("tier", "u32", "BEARING, FIX or TRACK."),
    Field("flags", "u32", "FRIEND, ECHO and PINGING."),
    Field("kind", "u32", "SHIP or MISSILE."),
    Field("tick", "u32", "When this was so. It reached you later."),
    Field("bearing", "f32", "A unit vector, from where you were then.", 3),
    Field("position", "f32", "In the world.", 3),
    Field("velocity", "f32", "In the world.", 3),
    Field("error", "f32", "The most that position and velocity are out by, along each axis."),
    Field("hull", "f32", "What it had left."),
)
MESSAGE = Struct(
    "Message",
    "From a ship or missile of your team.",
    Field("tick", "u32", "When it was sent."),
    Field("player", "u32", "The sender's."),
    Field("kind", "u32", "The sender's."),
    Field("words", "u32", "Whatever the sender likes.", MESSAGE_WORDS),
)
VIEW = Struct(
    "View",
    "Written before each decision.",
    Field("tick", "u32", "Now."),
    Field("kind", "u32", "What you fly: SHIP or MISSILE."),
    Field("last_cycles", "u32", "What your last decision used."),
    Field("position", "f32", "In the world.", 3),
    Field("velocity", "f32", "In the world.", 3),
    Field("rotation", "f32", "A quaternion x, y, z, w, from your frame to the world's. Your nose is +x.", 4),
    Field("spin", "f32", "Angular velocity, in your frame.", 3),
    Field("reaction_mass", "f32", "What is left."),
    Field("heat", "f32", "From 0."),
    Field("hull", "f32", "What is left."),
    Field("rounds", "u32", "How many are left."),
    Field("missiles", "u32", "How many are left."),
    Field("gun_wait", "u32", "Ticks until the gun is ready."),
    Field("launch_wait", "u32", "Ticks until a launch is."),
    Field("ping_wait", "u32", "Ticks until a ping is."),
    Field("radio_wait", "u32", "Ticks until the radio is."),
    Field("message_count", "u32", "How many of `messages` count."),
    Field("contact_count", "u32", "How many of `contacts` count."),
    Field("messages", MESSAGE, "The latest to arrive, newest first.", MOST_MESSAGES),
    Field("contacts", CONTACT, "In the order that they were first sensed.", MOST_CONTACTS),
)
COMMAND = Struct(
    "Command",
    "One step of a program.",
    Field("ticks", "u32", "How long it lasts. 0 is until the next decision."),
    Field("actions", "u32", "GUN, BEAM, LAUNCH, PING and DETONATE. Each happens whenever it is ready."),
    Field("thrust", "f32", "In your frame, each from -1 to 1. It is rounded to hundredths.", 3),
    Field("torque", "f32", "Likewise.", 3),
    Field("aim", "f32", "A direction in the world, of any length; 0 is the nose. It is rounded to 1/4096.", 3),
)
DECISION = Struct(
    "Decision",
    "Zeroed before each decision, and read after it.",
    Field("command_count", "u32", "How many of `commands` run, in order. After the last, you coast."),
    Field("sleep", "u32", "Wait at least this many ticks for the next decision."),
    Field("send", "u32", "If not 0, `words` go out by radio, if that is ready."),
    Field("words", "u32", "Also the first message of any missile that this program launches.", MESSAGE_WORDS),
    Field("note_address", "u32", "Of UTF-8 text for `arena run --notes`. It has no effect on the match."),
    Field("note_length", "u32", f"In bytes. At most {MOST_NOTE_BYTES} are read."),
    Field("commands", COMMAND, "The program, which replaces the last one at once.", MOST_COMMANDS),
)
IO = Struct(
    "Io",
    f"The one block of a bot's memory that the host touches. `{IO_EXPORT}` returns its address.",
    Field("decision", DECISION, "Yours to write."),
    Field("view", VIEW, "What you know."),
    Field("setup", SETUP, "What never changes."),
)
STRUCTS = (RULES, SETUP, CONTACT, MESSAGE, VIEW, COMMAND, DECISION, IO)
