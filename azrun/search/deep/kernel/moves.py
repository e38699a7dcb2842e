"""Which move a node searches next, and how deeply."""

from azrun.kernel.exponential import rough_log
from azrun.kernel.jit import float32, inlined, int64, uint64
from azrun.search.deep.kernel import histories, root
from azrun.search.deep.kernel.records import HEIGHT, SURE, Stack
from azrun.search.kernel.evaluation import set_priors, set_value
from azrun.search.kernel.tree import Tree
from variants.kernel.generate import generate
from variants.kernel.play import is_capture
from variants.kernel.records import Record

_FUTILE_DEPTH, _FUTILE_GAP = 4, 1
_ONE = float32(1)


@inlined
def _order(tree: Tree, stack: Stack, height: int) -> None:
    """By the policy and the histories. A node that the table's move refutes never pays for this."""
    state, frame, node = stack.state, stack.frames[uint64(height)], tree.nodes[uint64(height)]
    if not frame.has_value:
        if state.generated != height:
            generate(tree.tables, node.position, tree.moves)
            state.generated = height
        set_value(tree, height)
    set_priors(tree, height)
    top = float32(-1e30)
    for number in range(int64(node.first_edge), int64(node.end_edge)):
        edge: Record = tree.edges[uint64(number)]
        kind = histories.kind_of(node.position, edge.move + 0)
        edge.value = rough_log(edge.prior) + histories.favour(state, frame, kind)
        top = max(top, edge.value)
    frame.top, frame.is_ordered = top, True
    if height == 0:
        root.order(tree, stack)


@inlined
def _bring_forward(tree: Tree, first: int, end: int) -> Record:
    """The best edge that is left changes places with the first."""
    best, most = first, tree.edges[uint64(first)].value
    for number in range(first + 1, end):
        value = tree.edges[uint64(number)].value
        best, most = number if value > most else best, max(value, most)
    one, other = tree.edges[uint64(first)], tree.edges[uint64(best)]
    one.move, other.move = other.move, one.move
    one.prior, other.prior = other.prior, one.prior
    one.value, other.value = other.value, one.value
    return one


@inlined
def pick(tree: Tree, stack: Stack, height: int) -> float:
    """Put the next move in the frame and return its gap, or -1 if none is worth a search.

    Nothing is pruned while every move so far loses, so that a mate is always a proof.
    """
    frame, node = stack.frames[uint64(height)], tree.nodes[uint64(height)]
    style, depth = stack.state.style, max(frame.depth, float32(0))
    if frame.table_move and not frame.tried:
        frame.move, frame.prior = frame.table_move, frame.table_prior
        frame.next_edge += 1
        return float32(0)
    if not frame.is_ordered and frame.next_edge < node.end_edge:
        _order(tree, stack, height)
    may_prune = height > 0 and not frame.quiescent and frame.best > HEIGHT - SURE
    while frame.next_edge < node.end_edge:
        edge = _bring_forward(tree, frame.next_edge, int64(node.end_edge))
        gap = float32(0) if frame.quiescent else max(frame.top - edge.value, float32(0))
        if may_prune and (
            gap > style.gap + style.gap_per_ply * depth
            or frame.tried >= style.moves + style.moves_per_square * depth * depth
        ):
            break
        frame.next_edge += 1
        is_futile = frame.static + style.below + style.below_per_ply * depth < frame.alpha
        is_dull = (
            gap > _FUTILE_GAP and not frame.forced and not is_capture(node.position, edge.move + 0)
        )
        if may_prune and is_futile and is_dull and depth <= _FUTILE_DEPTH:
            edge.move = 0
        elif height > 0 or root.is_allowed(stack, edge.move + 0):
            frame.move, frame.prior = edge.move, edge.prior
            return gap if gap > 0 else float32(0)
    return float32(-1)


@inlined
def depth_after(style: Record, frame: Record) -> float:
    """That of the move in hand, before any reduction."""
    if frame.depth <= 0:
        return float32(frame.depth - _ONE)
    extension = frame.extension if frame.tried == 0 else float32(0)
    return float32(frame.depth - _ONE + max(extension, style.obvious * frame.prior))


@inlined
def reduction(style: Record, frame: Record, gap: float) -> float:
    if frame.depth <= _ONE:
        return float32(0)
    late = style.reduction_by_gap_and_depth * gap
    late += style.reduction_by_count * rough_log(float32(frame.tried + 1))
    plies = style.reduction + style.reduction_by_gap * gap + rough_log(frame.depth) * late
    plies += (
        style.reduction_off_line * (not frame.on_line) + style.reduction_at_cut * frame.expects_cut
    )
    return float32(max(min(plies, frame.child_depth - float32(0.25)), float32(0)))
