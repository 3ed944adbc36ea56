"""The ABI as source: a header for C and C++, and a module for Rust. Each asserts its own layout as it compiles."""

from pathlib import Path

from sparklight.arena import abi
from sparklight.arena.structs import Field, Struct

C_TYPES = {"u32": "uint32_t", "i32": "int32_t", "f32": "float", "u64": "uint64_t", "i64": "int64_t", "f64": "double"}
STARTERS = Path(__file__).with_name("starters")


def _around(name: str, marker: str, lines: list[str]) -> str:
    return (STARTERS / name).read_text("utf-8").replace(marker, "\n".join(lines))


def _c_member(field: Field) -> str:
    kind = f"Arena{field.type.name}" if isinstance(field.type, Struct) else C_TYPES[field.type]
    return f"    {kind} {field.name}{f'[{field.length}]' * (field.length > 1)}; /* {field.doc} */"


def c_header() -> str:
    lines = [f"#define ARENA_{name} {value}u /* {doc} */" for name, (value, doc) in abi.CONSTANTS.items()]
    for each in abi.STRUCTS:
        name = f"Arena{each.name}"
        lines += ["", f"/* {each.doc} */", f"typedef struct {name} {{", *map(_c_member, each.fields), f"}} {name};"]
    lines.append("")
    for each in abi.STRUCTS:
        lines.append(f"ARENA_CHECK(sizeof(Arena{each.name}) == {each.size});")
        lines += [f"ARENA_CHECK(offsetof(Arena{each.name}, {name}) == {at});" for name, at in each.offsets.items()]
    return _around("header.txt", "/* ABI */", lines)


def _rust_member(field: Field) -> str:
    kind = field.type.name if isinstance(field.type, Struct) else field.type
    return f"    /// {field.doc}\n    pub {field.name}: {f'[{kind}; {field.length}]' if field.length > 1 else kind},"


def rust_module() -> str:
    lines = [f"/// {doc}\npub const {name}: u32 = {value};" for name, (value, doc) in abi.CONSTANTS.items()]
    for each in abi.STRUCTS:
        head = f"/// {each.doc}\n#[repr(C)]\n#[derive(Clone, Copy)]\npub struct {each.name} {{"
        lines += ["", head, *map(_rust_member, each.fields), "}"]
    lines += ["", "const _: () = {"]
    for each in abi.STRUCTS:
        lines.append(f"    assert!(size_of::<{each.name}>() == {each.size});")
        lines += [f"    assert!(offset_of!({each.name}, {name}) == {at});" for name, at in each.offsets.items()]
    return _around("module.txt", "// ABI", [*lines, "};"])


BUILD_COMMANDS = {
    "c": "clang --target=wasm32 -O2 -mbulk-memory -nostdlib -Wl,--no-entry,--strip-all -o bot.wasm bot.c",
    "rust": "rustc --edition 2021 --target wasm32-unknown-unknown --crate-type cdylib -O -C lto -C panic=abort"
    " -C strip=symbols -C link-arg=-zstack-size=32768 -o bot.wasm bot.rs",
    "python": None,
}


def starter_files(language: str) -> dict[str, str]:
    """A bot that plays, what it builds with, and a match for it."""
    source = {"c": "bot.c", "rust": "bot.rs", "python": "bot.py"}[language]
    pilot = 'python = "bot.py:Pilot"' if language == "python" else 'wasm = "bot.wasm"'
    commands = [BUILD_COMMANDS[language], "sparklight arena run --config match.toml --out match.replay"]
    listing = "\n".join(filter(None, commands))
    files = {
        source: (STARTERS / f"{source}.txt").read_text("utf-8"),
        "match.toml": f'seed = 1\n\n[[player]]\n{pilot}\n\n[[player]]\nbuiltin = "pinger"  # Then try "gunner".\n',
        "README.md": f"# A bot for the Sparklight arena\n\n```sh\n{listing}\n```\n\n"
        "The rules are in Sparklight's `docs/arena-rules.md`. `--notes` shows what the bot writes in its notes.\n",
    }
    return files | {"c": {"arena.h": c_header()}, "rust": {"arena.rs": rust_module()}}.get(language, {})
