"""A short search for a forced result, which says more than any number of games."""

from azrun.search.proof.prover import short_proof
from azrun.store.manifest import ProvenResult
from variants import Variant


def prove(variant: Variant) -> ProvenResult | None:
    """A task. One of many shuffled starts would say nothing of the rules."""
    proof = short_proof(variant) if variant.rules.shuffle == "none" else None
    if proof is None or proof.white_score is None or proof.plies is None:
        return None
    result = {-1: "0-1", 0: "1/2-1/2", 1: "1-0"}[
        (proof.white_score > 0.5) - (proof.white_score < 0.5)
    ]
    return ProvenResult.model_validate(
        {"result": result, "plies": proof.plies, "line": " ".join(proof.line)}
    )
