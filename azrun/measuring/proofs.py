"""Exact results, which say more than any number of games."""

from azrun.search.proof.prover import short_proof
from azrun.search.tablebase.endgames import lone_mates
from azrun.store.manifest import LoneMate, ProvenResult
from variants import Variant


def prove(variant: Variant) -> dict[str, object]:
    """A task. It gives fields of `StoredRules`."""
    mates = [
        LoneMate(piece=name, share_won=it.share_won, longest_win=it.longest_win)
        for name, it in lone_mates(variant).items()
    ]
    return {"proof": _forced_result(variant), "lone_mates": mates}


def _forced_result(variant: Variant) -> ProvenResult | None:
    """One of many shuffled starts would say nothing of the rules."""
    proof = short_proof(variant) if variant.rules.shuffle == "none" else None
    if proof is None or proof.white_score is None or proof.plies is None:
        return None
    result = {-1: "0-1", 0: "1/2-1/2", 1: "1-0"}[
        (proof.white_score > 0.5) - (proof.white_score < 0.5)
    ]
    return ProvenResult.model_validate(
        {"result": result, "plies": proof.plies, "line": " ".join(proof.line)}
    )
