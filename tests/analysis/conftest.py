import random

import numpy as np
import pandas as pd
import pytest

import variants
from analysis import StudyData


def _game(**changes):
    return {
        "variant": "a",
        "run": 0,
        "simulations": 100,
        "game": 0,
        "start_fen": "start",
        "moves": "",
        "san": "",
        "plies": 40,
        "opening_plies": 8,
        "white_score": 0.5,
        "termination": "repetition",
        "values": [],
        **changes,
    }


@pytest.fixture(scope="session")
def results():
    """Distinct games with given results, for statistics that never look at a board."""

    def make(white=0, draws=0, black=0, cut_off=0, **changes):
        scores = [1.0] * white + [0.5] * draws + [0.0] * black + [np.nan] * cut_off
        tag = f"r{changes.get('run', 0)}"
        return pd.DataFrame(
            _game(**{"game": number, "moves": f"{tag}g{number}", "white_score": score, **changes})
            for number, score in enumerate(scores)
        )

    return make


@pytest.fixture(scope="session")
def runs(results):
    def make(name, draws, white=None, **changes):
        """Three runs of 400 games, with about this many draws and White wins."""
        white = (400 - draws) // 2 if white is None else white
        return pd.concat(
            results(
                white, draws + luck, 400 - white - draws - luck, variant=name, run=run, **changes
            )
            for run, luck in enumerate((-6, 0, 6) if 6 <= draws <= 394 - white else (0, 0, 0))
        )

    return make


@pytest.fixture(scope="session")
def study():
    def make(*tables, baseline=None, **fields):
        games = pd.concat(tables, ignore_index=True)
        return StudyData(dict.fromkeys(games["variant"]), baseline, games, **fields)

    return make


@pytest.fixture(scope="session")
def random_games():
    """Real games of random moves. Their values drift from even to the result."""

    def make(variant, count, *, max_plies=60, **changes):
        choose = random.Random(f"{variant.name} {changes}")
        rows = []
        for number in range(count):
            board, san = variant.board(), []
            start_fen = board.fen()
            while board.outcome() is None and board.ply < max_plies:
                san.append(board.san_and_push(choose.choice(board.legal_moves)))
            outcome = board.outcome()
            score = outcome.white_score if outcome else np.nan
            game = {
                "variant": variant.name,
                "game": number,
                "start_fen": start_fen,
                "moves": " ".join(move.uci() for move in board.move_stack),
                "san": " ".join(san),
                "plies": board.ply,
                "opening_plies": 4,
                "white_score": score,
                "termination": outcome.termination.value if outcome else "cut-off",
                "values": np.linspace(0.5, score if outcome else 0.5, board.ply).tolist(),
            }
            rows.append(_game(**game, **changes))
        return pd.DataFrame(rows)

    return make


@pytest.fixture(scope="session")
def full_study(random_games, tmp_path_factory):
    """Every optional table, on a small board. The second variant's texts are all markup."""
    path = tmp_path_factory.mktemp("rules") / "odd.toml"
    path.write_text(
        'name = "=<b>$x$ & co"\nextends = "builtin:gardner"\nself_capture = true\n'
        'description = "</script><img src=x onerror=alert(1)>"\n'
    )
    rule_sets = [variants.load("builtin:gardner"), variants.load(path)]
    base, odd = (variant.name for variant in rule_sets)
    runs = [(variant, run) for variant in rule_sets for run in range(3)]
    noise = np.random.default_rng(0)

    def games(count, **changes):
        return pd.concat(
            [random_games(v, count, max_plies=150, run=run, **changes) for v, run in runs],
            ignore_index=True,
        )

    def table(*rows):
        return pd.DataFrame(
            {"variant": v.name, "run": run, **row} for v, run in runs for row in rows
        )

    plies = table(*({"line": line, "ply": ply} for line in range(6) for ply in range(4)))
    return StudyData(
        variants={variant.name: variant for variant in rule_sets},
        baseline=base,
        games=pd.concat([games(15), games(4, simulations=400)], ignore_index=True),
        headline_simulations=100,
        paired=True,
        lines=plies.assign(entropy=noise.uniform(1, 2, len(plies)), legal_moves=9, san="b3"),
        sound=plies.assign(sound_moves=noise.integers(1, 6, len(plies)), legal_moves=9),
        health=table(
            *(
                {"positions": seen, "opponent": opponent, "simulations": 50, "games": 40}
                | {"score": 0.5 + seen / 5000}
                for seen in (1000, 2000)
                for opponent in ("random", "greedy")
            )
        ),
        matches=table(
            *(
                {"opponent": opponent, "simulations": 400, "opponent_simulations": other}
                | {"games": 20, "score": 0.75}
                for opponent, other in (("self", 100), ("baseline", 400))
            )
        ),
        won_endings=table({"ending": "king and queen against king", "games": 10, "wins": 4}),
        distances=table(
            *({"line": n, "surprisal": 5.0, "other_surprisal": 7.0 + n} for n in range(3))
        ).pipe(lambda rows: rows.assign(other=np.where(rows["variant"] == base, odd, base))),
        breadth=games(4, margin=0.2),
        headline_margin=0.08,
        best_play=games(1, simulations=400),
        set_openings=games(3, opening="1. b3"),
        method={"Training": "<i>none</i>"},
        command="azrun study 'my study.toml'",
        notes=["A note."],
        table_notes={"set_openings": ["1. e4 is left out for <u>some</u>."]},
        starts=table({"parent": "<b>mine-2</b>", "score": 0.7}),
        gains=table({"positions": 2000, "games": 100, "score": 0.64}),
        seconds_a_run=30,
        traps=table(
            {"line": 0, "start_fen": rule_sets[0].start_fen, "san": "b3", "prior": 0.2}
            | {"reply": "cxb3", "score": 0.1, "proven": False}
        ),
        lone_mates=pd.DataFrame(
            {"variant": odd, "piece": piece, "share_won": share, "longest_win": moves}
            for piece, share, moves in (("<b>rook</b>", 1.0, 9), ("knight", 0.0, None))
        ),
    )
