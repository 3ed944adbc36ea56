"""The list of commands, and the help that shows it. Importing click would double the time of that help."""

COMMANDS = {
    "arena": "Play matches between WebAssembly bots, in space.",
    "bridge": "Send one request to a game that is being served.",
    "check": "Show that a game is deterministic, or say why it is not.",
    "diff": "Name the frame and field where two recordings or states differ.",
    "digest": "Print digests that must be the same on every machine.",
    "fuzz": "Play random inputs, and write what fails as a scenario.",
    "gate": "Show that a commit gives the same bits on several architectures.",
    "hunt": "Find state that leaks from one scenario into the next.",
    "lint": "Find what breaks determinism in a game's Python.",
    "mcp": "Let an agent play and test games, over the Model Context Protocol.",
    "new": "Write a small game, with its tests, to start from.",
    "pins": "Check or update the pinned hashes of the built-in cases.",
    "play": "Play a game in a window, or watch a scenario or a replay.",
    "replay": "Verify a recording, seek in it, or turn it into a test or a video.",
    "run": "Play scenarios and report what held.",
    "schemas": "Write or check the JSON Schemas of scenes and scenarios.",
    "serve": "Let other programs play a game, one step at a time.",
    "shot": "Save a picture of a scene.",
    "snapshot": "Verify a snapshot file against its recipe.",
}

HELP = """\
Usage: sparklight [OPTIONS] COMMAND [ARGS]...

  A deterministic game engine that can be tested without looking at it.

Options:
  --version   Show the version.
  -h, --help  Show this message and exit.

Commands:
""" + "".join(f"  {name:10}{summary}\n" for name, summary in COMMANDS.items())
