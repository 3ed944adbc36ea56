"""A ladder's table, from its matches."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sparklight.arena.ladder.entrants import Entrant
from sparklight.arena.ladder.ratings import Game, fit
from sparklight.arena.readings import Json

HEADINGS = ("#", "Bot", "Elo", "±", "Won", "Drawn", "Lost", "Score")


def matches_by_name(matches: Sequence[Json]) -> defaultdict[str, list[Json]]:
    found = defaultdict[str, list[Json]](list)
    for match in matches:
        for name in match["players"]:
            found[name].append(match)
    return found


def outcome_for(name: str, match: Json) -> str:
    return "drawn" if match["winner"] is None else "won" if match["winner"] == name else "lost"


def tally(name: str, matches: Sequence[Json]) -> Json:
    counts = Counter(outcome_for(name, match) for match in matches)
    score = (counts["won"] + counts["drawn"] / 2) / len(matches) if matches else None
    return {key: counts[key] for key in ("won", "drawn", "lost")} | {"score": score}


def standings(entrants: Sequence[Entrant], matches: Sequence[Json]) -> list[Json]:
    """The best first. Equal ratings share a rank, and a bot that finished no match has neither."""
    ratings = fit(Game(match["players"][0], match["players"][1], match["winner"]) for match in matches)
    elos, own = {name: round(rating.elo, 1) for name, rating in ratings.items()}, matches_by_name(matches)
    rows = []
    for entrant in entrants:
        name, row = entrant.name, dict[str, object].fromkeys(("rank", "elo", "margin"))
        if name in elos:
            rank = 1 + sum(other > elos[name] for other in elos.values())
            row = {"rank": rank, "elo": elos[name], "margin": round(ratings[name].margin, 1)}
        faults = Counter(fault for match in own[name] for fault in match["faults"][match["players"].index(name)])
        listed = [{"fault": fault, "matches": faults[fault]} for fault in sorted(faults)]
        rows.append({**entrant.described(), **row, **tally(name, own[name]), "faults": listed})
    return sorted(rows, key=lambda each: each["rank"] or len(rows) + 1)


def cells(row: Json) -> list[str]:
    """Under the HEADINGS."""
    counts = [f"{row[key]:,}" for key in ("won", "drawn", "lost")]
    if row["rank"] is None:
        return ["-", row["name"], "-", "-", *counts, "-"]
    return [str(row["rank"]), row["name"], f"{row['elo']:.0f}", f"{row['margin']:.0f}", *counts, f"{row['score']:.0%}"]


def faults_in_words(row: Json) -> list[str]:
    played = row["won"] + row["drawn"] + row["lost"]
    return [f"in {each['matches']:,} of {played:,} matches, {each['fault']}" for each in row["faults"]]


def title_of(match: Json) -> str:
    return f"{' v '.join(match['players'])}, seed {match['seed']}"


def totals(ladder: Json) -> str:
    bots, matches = len(ladder["standings"]), len(ladder["matches"])
    parts = [f"{bots:,} bots", f"{matches:,} match{'es' * (matches != 1)}"]
    return ", ".join(parts + [f"{len(ladder[key]):,} {key}" for key in ("refused", "unfinished") if ladder[key]])
