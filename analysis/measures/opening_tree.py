"""The most played lines with their scores, and the traps along natural lines."""

import heapq
from collections.abc import Iterator

import pandas as pd

from analysis.data import StudyData
from analysis.measures.outcomes import is_draw, white_score, with_copies
from analysis.measures.stopping import result_means
from analysis.statistics.estimates import Estimates, columns
from analysis.statistics.scales import Scale
from variants.notation.pgn import by_turns, numbered

LINES = 12  # of each variant
DEEPEST = 8  # plies
FEWEST_GAMES = 20  # of a line

Line = tuple[str, ...]  # in SAN


def opening_tree(data: StudyData, games: pd.DataFrame) -> pd.DataFrame:
    """Each line follows the one that it continues, and the most played of its siblings is first."""
    rows = []
    for name in data.names:
        variant = data.variants[name]
        start = variant.start_fen
        own = with_copies(games[(games["variant"] == name) & (games["start_fen"] == start)])
        moves = own["san"].str.split(n=DEEPEST, expand=True).iloc[:, :DEEPEST]
        grown = dict(_most_played(moves))
        if not grown:
            continue
        texts = {line: " ".join(numbered(start, by_turns(variant, start, line))) for line in grown}
        parts = pd.concat(
            [own.loc[index].assign(line=texts[line]) for line, index in grown.items()],
            ignore_index=True,
        )
        scores, draws = (
            Estimates(result_means(parts, measure, "line"), Scale.RATE)
            for measure in (white_score, is_draw)
        )
        rank = {line: number for number, line in enumerate(grown)}
        for line in sorted(grown, key=lambda it: [rank[it[: n + 1]] for n in range(len(it))]):
            rows.append(
                {
                    "variant": name,
                    "line": texts[line],
                    "plies": len(line),
                    "games": len(grown[line]),
                    "share": len(grown[line]) / len(own),
                    **columns("white_score", scores.level(texts[line])),
                    "draw_rate": draws.level(texts[line]).estimate,
                }
            )
    return pd.DataFrame(rows)


def _most_played(moves: pd.DataFrame) -> Iterator[tuple[Line, pd.Index]]:
    """With their games. `moves` has a column for each ply."""
    waiting: list[tuple[int, Line, pd.Index]] = [(0, (), moves.index)]
    for _ in range(LINES + 1):
        if not waiting:
            return
        _, line, index = heapq.heappop(waiting)
        if line:
            yield line, index
        if len(line) < moves.shape[1]:
            following = moves.loc[index].iloc[:, len(line)]
            for move, part in following.groupby(following):
                if len(part) >= FEWEST_GAMES:
                    heapq.heappush(waiting, (-len(part), (*line, str(move)), part.index))


def traps(data: StudyData, table: pd.DataFrame) -> pd.DataFrame:
    """Each trap once, the likeliest first. `chance` is that of a natural line falling into it."""
    lines = table.groupby(["variant", "run"])["line"].nunique().groupby("variant").sum()
    keys = ["variant", "start_fen", "san"]
    found = (
        table[table["san"] != ""]
        .sort_values("score", kind="stable")
        .groupby(keys, as_index=False)
        .agg(
            chance=("prior", "sum"),
            reply=("reply", "first"),
            score=("score", "mean"),
            proven=("proven", "any"),
        )
    )
    found["chance"] /= lines[found["variant"]].to_numpy()
    words = [
        numbered(fen, by_turns(data.variants[name], fen, san.split()))
        for name, fen, san in found[keys].to_numpy()
    ]
    found.insert(1, "trap", [" ".join(it) + "?" for it in words])
    place = found["variant"].map({name: n for n, name in enumerate(data.variants)})
    order = found.assign(place=place).sort_values(["place", "chance"], ascending=[True, False])
    return found.loc[order.index].drop(columns="san").reset_index(drop=True)
