"""How a study was made, in words for its report."""

from azrun.settings import MeasureSettings, SelfPlaySettings, StudySettings
from azrun.store.folder import Study
from azrun.store.manifest import Manifest
from variants.text import listed

_OF_A_SEARCH = (
    *("simulations", "first_simulations", "policy_target", "value_target"),
    *("td_lambda", "prior_power", "value_scale"),
)


def describe(study: Study) -> dict[str, str]:
    manifest, settings = study.manifest, study.settings
    training, opening, measure = settings.training, settings.opening, settings.measure
    choice = "sampled from the search's visit counts"
    if opening.kind == "broad":
        choice = (
            f"chosen evenly among the moves within {opening.margin:g} of the best, after "
            f"{opening.simulations} simulations on every legal move"
        )
    counts = sorted({manifest.settings_of(it).measure.games for it in settings.variants})
    games = f"{counts[0]:,}" + (f" to {counts[-1]:,}" if counts[1:] else "")
    return {
        "Runs": f"{training.runs} for each variant, from seed {settings.seed}.",
        "Training": _training(manifest),
        **_learning(study),
        "Openings": f"The first {manifest.opening_plies} plies are {choice}.",
        "Games": (
            f"{games} for each run, playing the best move after {measure.simulations:,} "
            f"simulations. Nobody resigns; a game is cut off at {measure.max_plies:,} plies."
        ),
        **_best_play(settings.measure),
        "Software": ", ".join(f"{name} {version}" for name, version in manifest.software.items()),
    }


def outside_knowledge(manifest: Manifest) -> list[str]:
    """A warning for the agents that did not learn from the rules alone."""
    learners: dict[str, list[str]] = {}
    for name in manifest.settings.variants:
        if games := manifest.outside_of(name):
            learners.setdefault(games, []).append(name)
    return [
        f"The agents of {listed(names)} had outside knowledge: they, or those that they grew from, "
        f"learned from {games}. They may keep those players' habits, even where the rules differ."
        for games, names in learners.items()
    ]


def unused_settings(settings: StudySettings) -> list[str]:
    """A warning for each key that was given, and that another makes void."""
    found = []
    if settings.measure.margins and settings.opening.kind != "broad":
        found.append('measure.margins is not used: it needs opening.kind = "broad".')
    usual, kind = SelfPlaySettings(), settings.network.kind
    for key in ("parallel_games", "games_per_task") if kind == "fast" else ():
        if getattr(settings.self_play, key) != getattr(usual, key):
            found.append(f'self_play.{key} is not used: it needs network.kind = "resnet".')
    learner, generation = settings.learner, settings.training.largest_generation
    if settings.self_play.search == "none":
        found += [
            f"self_play.{key} is not used: it needs a search."
            for key in _OF_A_SEARCH
            if getattr(settings.self_play, key) != getattr(usual, key)
        ]
        if learner.reuse > 1 or learner.window_limit > generation:
            found.append(
                "REINFORCE learns poorly from replayed games. Set learner.reuse to 1, and "
                f"learner.window_limit to {generation:,}, as the reinforce preset does."
            )
    return found


def _training(manifest: Manifest) -> str:
    training, shipped = manifest.settings.training, manifest.shipped
    total = training.head_start + training.positions
    text = f"From random weights, on {total:,} positions of self-play in each run."
    if training.start == "best" and manifest.adopting:
        text = (
            f"Each run began with a trained agent, and played {training.positions:,} positions of "
            "self-play under its own rules."
        )
        if others := [it for it in manifest.settings.variants if it not in manifest.adopting]:
            text += f" Those of {listed(others)} began with random weights, and played {total:,}."
        if manifest.revisions:
            return (
                f"{text} A revision that began with the last one's agents took over half of that."
            )
    elif manifest.adopting:
        origin = f"{training.head_start:,} positions of {manifest.baseline} from random weights"
        if shipped:
            origin = f"a shipped agent, which had played {shipped.positions:,} positions of chess"
        others = [it for it in manifest.settings.variants if it not in manifest.adopting]
        text = (
            f"Each run{f' of {listed(manifest.adopting)}' if others else ''} began with {origin}. "
            f"It then trained on for {training.positions:,} positions under its own rules."
        )
        if others:
            text += (
                f" Its network does not suit {listed(others)}, whose agents trained from random "
                f"weights on {total:,} positions."
            )
    if pgn := manifest.pgn:
        start = "a trained agent" if manifest.adopting else "random weights"
        text = f"From {start}, on {total:,} positions of {pgn.files}. {pgn.accuracy}".strip()
    if len(manifest.budgets) > 1:
        text += f" Training was added in {len(manifest.budgets)} steps, each with a new schedule."
    return text


def _learning(study: Study) -> dict[str, str]:
    settings = study.settings
    network, learner = study.network(), settings.learner
    optimiser = "SGD" if learner.optimiser == "sgd" else network.adaptive_optimiser
    body = network.describe([study.network(name).settings.network for name in study.variants])
    games = network.describe_self_play()
    if study.manifest.pgn:
        games = "None. The targets are the moves and the results of other players' games"
    return {
        "Self-play": f"{games}, and the optimiser is {optimiser}.",
        "Network": f"{body}, with policy and value heads.",
    }


def _best_play(measure: MeasureSettings) -> dict[str, str]:
    if not measure.best_play_simulations:
        return {}
    how = f"at {measure.best_play_simulations:,} simulations a move"
    if measure.best_play_book:
        how = (
            f"by minimax over a book of up to {measure.best_play_book:,} positions, each searched "
            f"with {measure.best_play_simulations:,} simulations"
        )
    return {"Best play": f"One game for each run without an opening, {how}."}
