"""A ladder as one HTML page, in the dress of the scenarios' report."""

from collections import defaultdict
from dataclasses import asdict
from importlib.resources import files

from sparklight.arena.ladder import standings
from sparklight.arena.ladder.ratings import MEAN
from sparklight.arena.readings import Json
from sparklight.arena.ruleset import Ruleset
from sparklight.scenario.page.frame import card, document, facts_list, problem
from sparklight.scenario.page.markup import Markup, table, tag
from sparklight.words import counted

Meetings = dict[str, list[Json]]  # One bot's matches, by opponent.
_MOST_ACROSS, _MOST_UNFINISHED = 40, 100


def ladder_page(ladder: Json, home: str) -> bytes:
    """`home` leads from the page to the ladder's folder."""
    linked = [match | {"replay": match["replay"] and home + match["replay"]} for match in ladder["matches"]]
    rows, own = ladder["standings"], standings.matches_by_name(linked)
    meetings = {row["name"]: _by_opponent(row["name"], own[row["name"]]) for row in rows}
    note = tag("p.quiet", "± is a rough 95% interval. Built-ins are in italics.")
    parts = [_panel("Standings", _standings(rows), note)]
    if len(rows) <= _MOST_ACROSS:
        note = tag("p.quiet", "Won–drawn–lost, by the row's bot against the column's.")
        parts.append(_panel("Head to head", _cross_table(rows, meetings), note))
    parts += map(_refusal, ladder["refused"])
    parts += [_unfinished(ladder["unfinished"])] if ladder["unfinished"] else []
    parts += [_bot(row, rows, meetings[row["name"]]) for row in rows]
    if any(match["replay"] for match in ladder["matches"]):
        command = tag("code", f"sparklight replay {home}matches/FILE.replay --verify --module {home}modules")
        hint = "Each result links to its replay. In this page's folder, anyone can check one with "
        parts.append(tag("p.quiet", hint, command, "."))
    verdict, style = "passed" if ladder["passed"] else "incomplete", files(__package__).joinpath("page.css")
    return document(f"Ladder of {standings.totals(ladder)}", verdict, _terms(ladder), parts, style.read_text("utf-8"))


def _by_opponent(name: str, matches: list[Json]) -> Meetings:
    found = defaultdict[str, list[Json]](list)
    for match in matches:
        found[match["players"][match["players"][0] == name]].append(match)
    return found


def _terms(ladder: Json) -> str:
    seeds, usual = ladder["seeds"], asdict(Ruleset())
    rules = [f"{key} = {value}" for key, value in ladder["ruleset"].items() if value != usual[key]]
    played = f"Seed {seeds[0]}" if len(seeds) == 1 else f"Seeds {seeds[0]} to {seeds[-1]}"
    return f"{played}, from both sides · {', '.join(rules) or 'default rules'} · sim_version {ladder['sim_version']}"


def _panel(title: str, *content: Markup) -> Markup:
    return tag("section.panel", tag("h3", title), *content)


def _name(row: Json) -> Markup:
    """In a `bdi`, so that a name in Arabic or Hebrew cannot turn its neighbours round."""
    return tag("bdi.builtin" if row["builtin"] else "bdi", row["name"])


def _standings(rows: list[Json]) -> Markup:
    reach = max((abs(row["elo"] - MEAN) + row["margin"] for row in rows if row["rank"]), default=1)
    lines = []
    for row in rows:
        rank, _, *numbers = standings.cells(row)
        name = tag("td.name", _name(row), tag("span.flag", "faults") if row["faults"] else None)
        cells = [tag("td", rank), name, *(tag("td", each) for each in numbers)]
        lines.append(tag("tr", *cells, tag("td", _interval(row, reach) if row["rank"] else None)))
    return table("standings", [*standings.HEADINGS, ""], lines)


def _interval(row: Json, reach: float) -> Markup:
    offsets = (-row["margin"], 0, row["margin"])
    low, middle, high = (f"{50 + 48 * (row['elo'] + each - MEAN) / reach:.1f}%" for each in offsets)
    mean = tag("line.mean", x1="50%", x2="50%", y1=0, y2=20)
    margin = tag("line.margin", x1=low, x2=high, y1=10, y2=10)
    return tag("svg.interval", mean, margin, tag("circle", cx=middle, cy=10, r=4), aria_hidden="true")


def _record(tally: Json) -> str:
    return f"{tally['won']}–{tally['drawn']}–{tally['lost']}"


def _cross_table(rows: list[Json], meetings: dict[str, Meetings]) -> Markup:
    lines = []
    for row in rows:
        name, cells = row["name"], []
        for other in (each["name"] for each in rows):
            tally = standings.tally(name, meetings[name].get(other, []))
            tone = "won" if tally["won"] > tally["lost"] else "lost" if tally["won"] < tally["lost"] else "drawn"
            is_empty = tally["score"] is None
            cells.append(tag("td") if is_empty else tag(f"td.{tone}", _record(tally), title=f"{name} against {other}"))
        lines.append(tag("tr", tag("td.name", _name(row)), *cells))
    return table("cross", ["", *(row["name"] for row in rows)], lines)


def _refusal(bot: Json) -> Markup:
    reasons = problem(f"{bot['file']} may not play", "\n".join(bot["reasons"]))
    return card("failed", "refused", bot["name"], counted(len(bot["reasons"]), "reason"), [reasons], is_open=True)


def _unfinished(matches: list[Json]) -> Markup:
    lines = [f"{standings.title_of(each)}: {each['code']}: {each['message']}" for each in matches[:_MOST_UNFINISHED]]
    lines += ["ladder.json has the rest."] * (len(matches) > _MOST_UNFINISHED)
    listed = problem("The next run tries these again", "\n".join(lines))
    return card("failed", "error", "Unfinished matches", f"{len(matches):,}", [listed], is_open=True)


def _bot(row: Json, rows: list[Json], meetings: Meetings) -> Markup:
    name, lines = row["name"], []
    for other in rows:
        if matches := meetings.get(other["name"]):
            cells = tag("td.name", _name(other)), tag("td", _record(standings.tally(name, matches)))
            lines.append(tag("tr", *cells, tag("td", *(_result(name, match) for match in matches))))
    parts = [tag("p.warning", each) for each in standings.faults_in_words(row)]
    parts += [table("results", ["Against", "Record", "Matches, by seed and side"], lines)] if lines else []
    parts.append(facts_list({"Built-in": row["builtin"], "File": row["file"], "SHA-256": row["sha256"]}))
    rank, _, elo, *_ = standings.cells(row)
    return card("incomplete" if row["faults"] else "passed", f"# {rank}", name, f"Elo {elo} · {_record(row)}", parts)


def _result(name: str, match: Json) -> Markup:
    outcome = standings.outcome_for(name, match)
    title = f"{standings.title_of(match)}: {outcome} after {counted(match['ticks'], 'tick')}"
    return tag(f"a.{outcome}", outcome[0].upper(), href=match["replay"], title=title)
