"""The answer to the whole study, in two or three sentences."""

from collections.abc import Iterable

from analysis.data import StudyData
from analysis.findings import Findings
from analysis.measures.robustness import Holds
from analysis.statistics.estimates import TOO_FEW, Estimates
from analysis.verdict.claims import RESULT_TOPICS, SUBJECTS, Claim, Sureness, favoured, proofs
from analysis.verdict.comparing import differences
from analysis.verdict.verdicts import (
    BLIND,
    Verdicts,
    agreed_result,
    alone,
    could_be_missed,
    open_topic,
)
from analysis.wording import number, rough_percent, sentence, some
from variants.text import counted, listed

_ELSEWHERE = "the games come from elsewhere, so the players may be the cause as much as the rules"


def answer(data: StudyData) -> list[str]:
    """The two or three sentences with which the report begins."""
    findings = Findings.of(data)
    proven = _proven(findings)
    if data.focus:
        sentences = _of_a_revision(findings, *data.focus)
    elif findings.outcomes.draws.differences:
        sentences = _against_baseline(findings)
    else:
        sentences = _without_baseline(findings)
    if proven and len(sentences) == 3:
        first, second, third = sentences
        sentences = [f"{first[:-1]}; {second[0].lower()}{second[1:]}", third]
    return [*proven, *sentences]


def _proven(findings: Findings) -> list[str]:
    proven, focus = proofs(findings), findings.data.focus
    names = [name for name in proven if not focus or name in focus]
    names.sort(key=lambda name: bool(focus and name != focus[0]))
    clauses = [f"in {name}, {proven[name].label}" for name in names[:2]]
    if rest := names[2:]:
        clauses.append(f"the result is also proven for {some(rest, 2)}")
    return [sentence("; ".join(clauses))] if clauses else []


def _span(shares: Iterable[float]) -> str:
    ordered = sorted(shares)
    return " to ".join(dict.fromkeys(map(rough_percent, (ordered[0], ordered[-1]))))


def _compared(findings: Findings) -> dict[str, dict[str, Claim]]:
    """The claims of each variant that has games enough, and that no proof speaks for."""
    return {
        name: it.claims
        for name, it in Verdicts.of(findings).items()
        if it.claims and it.sureness not in (Sureness.TOO_FEW, Sureness.PROVEN)
    }


def clause(findings: Findings, topic: str) -> str:
    """Which variants clearly differ from the baseline in one topic. It is empty if none does."""
    groups: dict[str, list[tuple[str, Claim]]] = {}
    found = [(name, it[topic]) for name, it in _compared(findings).items() if topic in it]
    for name, claim in sorted(found, key=lambda item: -abs(item[1].change.estimate)):
        if claim.found:
            groups.setdefault(claim.label, []).append((name, claim))
    parts = []
    for (name, claim), *others in groups.values():
        if not others:
            parts.append(f"{name} {claim}")
            continue
        who = f"{name} and {others[0][0]}" if len(others) == 1 else f"{len(others) + 1} rule sets"
        parts.append(
            f"{who} {claim.verb(True)} {claim.label}, most of all {name} ({claim.figures})"
        )
    return ", while ".join(filter(None, (", and ".join(parts[:-1]), *parts[-1:])))


def _against_baseline(findings: Findings) -> list[str]:
    baseline, compared, results = (
        str(findings.data.baseline),
        _compared(findings),
        findings.outcomes,
    )
    if not compared:
        unproven = [it for it in results.draws.differences if it not in proofs(findings)]
        if not unproven:
            return [Verdicts.of(findings)[baseline].sentence]
        return [
            f"There are too few games to compare {some(unproven)} with {baseline}.",
            f"{BLIND}: that takes more than {TOO_FEW} different games of each rule set.",
        ]
    draws, scores = (
        _span(map(it.mean, (baseline, *compared))) for it in (results.draws, results.score)
    )
    unchanged = {
        "score": f"fairness (White scores {scores}, where 50% is even)",
        "draws": f"draws ({draws} of games)",
    }
    if any(
        "opening" in it and it["opening"].sureness is not Sureness.TOO_FEW
        for it in compared.values()
    ):
        unchanged["opening"] = "the choice of opening moves"
    clauses = {topic: text for topic in unchanged if (text := clause(findings, topic))}
    rest = listed([text for topic, text in unchanged.items() if topic not in clauses], "or")
    found = list(clauses.values()) or list(filter(None, [clause(findings, "length")]))
    if not found:
        who = f"Nothing clearly sets {some(list(compared), 2)} apart from {baseline}"
        return [f"{who} in {rest}.", sentence(_doubts(findings, compared))]
    second = [f"also, {'; '.join(found[1:])}"] if found[1:] else []
    second += [f"there is no clear change in {rest}"] if rest else []
    return [
        f"Compared with {baseline}, {found[0]}.",
        sentence("; ".join(second)),
        sentence(_doubts(findings, compared)),
    ]


def _doubts(findings: Findings, compared: dict[str, dict[str, Claim]]) -> str:
    """Whether stronger play agrees with what was found, or else what could have been missed."""
    found = [
        (name, it) for name, said in compared.items() for it in RESULT_TOPICS if said[it].found
    ]
    if found:
        text = _stronger_play(findings, found)
    else:
        topic = open_topic(next(iter(compared.values())))
        size = max(map(getattr(findings.outcomes, topic).detectable, compared))
        text = could_be_missed(topic, size)
        if other := _in_state(
            findings, [(n, t) for n in compared for t in RESULT_TOPICS], Holds.ELSEWHERE
        ):
            text += f", and play of another strength shows signs of one in {some(other)}"
    return text + _warned(findings, [name for name, _ in found] or compared)


def _warned(findings: Findings, names: Iterable[str]) -> str:
    concerned = dict.fromkeys([*names, *filter(None, [findings.data.baseline])])
    warned = [name for name in concerned if findings.warnings.get(name)]
    if len(warned) == 1:
        return f" (a warning on {warned[0]}: {findings.warnings[warned[0]][0].title})"
    return f" (mind the warnings on {some(warned)})" if warned else ""


def _in_state(findings: Findings, changes: list[tuple[str, str]], state: Holds) -> list[str]:
    matching = (name for name, it in changes if findings.holds(name, it, findings.budgets) is state)
    return list(dict.fromkeys(matching))


def _stronger_play(findings: Findings, found: list[tuple[str, str]]) -> str:
    if not findings.data.from_agents:
        return _ELSEWHERE
    if names := _in_state(findings, found, Holds.REVERSES):
        return (
            f"do not rely on the change in {some(names)}: it reverses at another strength of play"
        )
    if findings.strongest is None:
        return "stronger play was not tried, and may differ"
    if names := _in_state(findings, found, Holds.FADES):
        return f"with stronger play, the change in {some(names)} fades"
    strong = findings.budgets[findings.strongest]
    open_ = [it for it in found if findings.holds(*it, findings.budgets) is not Holds.YES]
    who = some(list(dict(found)))
    if not open_:
        return f"stronger play agrees on {who}"
    if agreed := [name for name in dict(found) if name not in dict(open_)]:
        return f"stronger play agrees on {some(agreed)}, and has too few games to confirm the rest"
    leanings = (
        getattr(strong, topic).difference(name).estimate
        * getattr(findings.outcomes, topic).difference(name).estimate
        for name, topic in found
    )
    if all(it > 0 for it in leanings):
        what = listed(list(dict.fromkeys(SUBJECTS[topic] for _, topic in open_)))
        return f"stronger play moves {what} the same way in {who}, but has too few games to be sure"
    return f"stronger play has too few games to confirm or refute the change in {who}"


def _of_a_revision(findings: Findings, name: str, previous: str) -> list[str]:
    baseline = findings.data.baseline
    first, rest = differences(findings, name, previous)
    if baseline in (None, name, previous):
        own = Verdicts.of(findings).get(name)
        sentences = [first, *([own.sentence] if own and not own.claims else [])]
    else:
        sentences = [first, differences(findings, name, str(baseline))[0]]
    said = _compared(findings).get(name, {})
    if any(said[topic].found for topic in RESULT_TOPICS if topic in said):
        against = f"against {baseline}, " * (len(sentences) > 1)
        return [*sentences, sentence(against + _doubts(findings, {name: said}))]
    if not rest and len(sentences) == 1 and name in findings.outcomes.draws.names:
        return [first, alone(findings, name).sentence]
    if rest:
        return [
            *sentences,
            f"Against {previous}, {rest[0].lower()}{rest[1:-1]}{_warned(findings, [name])}.",
        ]
    return sentences


def _extremes(estimates: Estimates, names: list[str]) -> tuple[str, str]:
    return min(names, key=estimates.mean), max(names, key=estimates.mean)


def _without_baseline(findings: Findings) -> list[str]:
    results, proven = findings.outcomes, proofs(findings)
    names = [name for name in findings.names if results.score.has_enough(name)]
    if not names:
        return [
            f"There are too few games to judge {some(findings.names)}.",
            f"That takes more than {TOO_FEW} different finished games of a rule set.",
        ]
    names.sort(key=lambda name: -abs(results.score.mean(name) - 0.5))
    sides = {name: side for name in names if (side := favoured(findings, name))}
    parts, even = list[str](), ", where 50% is even"
    for side in dict.fromkeys(sides.values()):
        first, *others = (name for name in sides if sides[name] == side)
        where = f"{len(others) + 1} rule sets, most of all {first}" if others else first
        share = rough_percent(results.score.mean(first)) + even * (not parts)
        parts.append(f"{side} has the better game in {where} (White scores {share})")
    fairness = ", and ".join(parts) or (
        f"neither side has a clear edge in {some(names)} (White scores "
        f"{_span(map(results.score.mean, names))}{even})"
    )
    doubts = _doubts_alone(findings, names, sides) + _warned(findings, sides or names)
    if proven:
        fairness = f"in the games played, {fairness}"
    return [sentence(fairness), sentence(_character(findings, names)), sentence(doubts)]


def _character(findings: Findings, names: list[str]) -> str:
    draws, sound = findings.outcomes.draws, findings.sound_moves
    fewest, most = _extremes(draws, names)
    low, high = (rough_percent(draws.mean(it)) for it in (fewest, most))
    text = f"{low} of games are drawn"
    if low != high:
        text = f"draws run from {low} of games in {fewest} to {high} in {most}"
    if sound is not None and (counted_in := [it for it in names if it in sound.names]):
        sizes = dict.fromkeys(number(sound.mean(it), 0) for it in _extremes(sound, counted_in))
        text += f", and the opening offers {' to '.join(sizes)} playable moves a turn"
    return text


def _doubts_alone(findings: Findings, names: list[str], sides: dict[str, str]) -> str:
    if not findings.data.from_agents:
        return _ELSEWHERE
    for name in names:
        if name not in proofs(findings) and (result := agreed_result(findings, name)):
            ending = "it is a draw" if result == "draw" else result
            return f"in the best play found for {name}, {ending}, though that is no proof"
    if findings.strongest is None:
        return "stronger play was not tried, and may differ"
    strong = findings.budgets[findings.strongest].score
    seen = {name: {1: "White", -1: "Black"}.get(strong.side(name, 0.5)) for name in names}
    if others := [name for name in names if seen[name] not in (None, sides.get(name))]:
        name = others[0]
        games = counted(findings.budgets[findings.strongest].counts["games"][name], "game")
        share = rough_percent(strong.mean(name))
        return f"stronger play favours {seen[name]} in {name} (White scores {share} in {games})"
    if not sides:
        return "stronger play shows no clear edge either"
    if all(seen[name] for name in sides):
        return "stronger play agrees"
    return "the games of stronger play do not confirm this"
