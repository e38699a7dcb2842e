"""Principal-variation search. A score changes its sign where the side to move changes."""

from azrun.kernel.jit import float32, inlined, int64, uint64
from azrun.search.deep.kernel import histories, moves, root, table
from azrun.search.deep.kernel.nodes import close_node, open_node
from azrun.search.deep.kernel.records import HEIGHT, LONGEST_LINE, SURE, Stack, Stage
from azrun.search.kernel.tree import Tree
from variants.kernel.play import play
from variants.kernel.records import Record, assign
from variants.kernel.squares import nothing, write

_UNSETTLED, _DESCENDED, _SETTLED = 0, 1, 2


@inlined
def _descend(
    tree: Tree, stack: Stack, height: int, stage: int, alpha: int, beta: int, depth: float
) -> int:
    """Make ready the next frame, whose position is in place. The window is this frame's."""
    frame, child = stack.frames[uint64(height)], stack.frames[uint64(height + 1)]
    node, after = tree.nodes[uint64(height)], tree.nodes[uint64(height + 1)]
    is_reply, is_same = after.position.turn != node.position.turn, stage == Stage.SINGULAR.value
    child.alpha, child.beta = (-beta, -alpha) if is_reply else (alpha, beta)
    child.ply, child.depth, child.table_move = frame.ply + (not is_same), depth, 0
    child.excluded = frame.table_move if is_same else 0
    child.before[0] = frame.before[0] if is_same else frame.kind
    child.before[1] = frame.before[1] if is_same else frame.before[0]
    child.on_line = frame.on_line and stage == Stage.FULL.value
    child.expects_cut = not child.on_line and (
        stage == Stage.REDUCED.value or frame.expects_cut == is_same
    )
    frame.stage, child.stage, after.first_edge = stage, Stage.OPENING.value, node.end_edge
    return _DESCENDED


@inlined
def _go_on(tree: Tree, stack: Stack, height: int) -> int:
    """Begin the frame's next search, if it has one."""
    frame, style = stack.frames[uint64(height)], stack.state.style
    position, after = tree.nodes[uint64(height)].position, tree.nodes[uint64(height + 1)].position
    stage, alpha, beta = Stage.FULL.value, frame.alpha, frame.beta
    if frame.tries_null:
        assign(after, position)
        after.turn, after.passer, after.reversible = 1 - position.turn, 0, 0
        write(after.passed, nothing())
        frame.tries_null, frame.kind = False, 0
        stage, alpha = Stage.NULL_MOVE.value, beta - 1
        depth = frame.depth * (float32(1) - style.null_share) - style.null_reduction
    elif frame.tries_singular:
        assign(after, position)
        frame.tries_singular = False
        beta = frame.table_score - int(style.singular_margin * frame.depth)
        stage, alpha, depth = (
            Stage.SINGULAR.value,
            beta - 1,
            (frame.depth - float32(1)) / float32(2),
        )
    else:
        gap = moves.pick(tree, stack, height)
        if gap < 0:
            return _UNSETTLED
        play(tree.tables, position, frame.move, after)
        table.prefetch(stack, after)
        frame.kind = histories.kind_of(position, frame.move)
        frame.child_depth = depth = moves.depth_after(style, frame)
        if frame.tried >= (1 if height else stack.state.lines) and not frame.quiescent:
            less = moves.reduction(style, frame, gap)
            stage = Stage.REDUCED.value if less > 0 else Stage.SCOUT.value
            beta, depth = alpha + 1, depth - less
        frame.tried += 1
    return _descend(tree, stack, height, stage, alpha, beta, depth)


@inlined
def _extend_line(frame: Record, child: Record) -> None:
    frame.line[0], frame.draw = frame.move, child.draw
    frame.length = min(child.length + 1, LONGEST_LINE)
    for index in range(1, frame.length):
        frame.line[index] = child.line[index - 1]


@inlined
def _take(tree: Tree, stack: Stack, height: int) -> int:
    """Take in the score of the frame above."""
    frame, child = stack.frames[uint64(height)], stack.frames[uint64(height + 1)]
    is_reply = (
        tree.nodes[uint64(height + 1)].position.turn != tree.nodes[uint64(height)].position.turn
    )
    score, stage, alpha = -child.best if is_reply else child.best, frame.stage, frame.alpha
    if stage == Stage.NULL_MOVE.value or stage == Stage.SINGULAR.value:
        is_singular = stage == Stage.SINGULAR.value and score < child.beta
        if is_singular:
            frame.extension = stack.state.style.singular
        elif score >= frame.beta and not frame.on_line and abs(frame.beta) < SURE - HEIGHT:
            frame.best = min(score, SURE - HEIGHT - 1)  # no move was made, so nothing is proven
            return _SETTLED
        return _UNSETTLED
    if score > alpha and stage == Stage.REDUCED.value:
        return _descend(tree, stack, height, Stage.SCOUT.value, alpha, alpha + 1, frame.child_depth)
    if score > alpha and stage == Stage.SCOUT.value and frame.on_line:
        return _descend(tree, stack, height, Stage.FULL.value, alpha, frame.beta, frame.child_depth)
    frame.best = max(frame.best, score)
    if score > alpha:
        frame.best_move, frame.best_prior = frame.move, frame.prior
        if frame.on_line:
            _extend_line(frame, child)
    if height:
        frame.alpha = max(alpha, score)
    else:
        root.take(stack, score)
    return _UNSETTLED


@inlined
def search(tree: Tree, stack: Stack, limit: int) -> None:
    """Go on until `limit` nodes have been searched in all, or there is nothing more to find.

    The first round is always completed, so that there is a move.
    """
    state, height = stack.state, int64(stack.state.height)
    while not state.finished:
        if height < 0:
            root.next_round(stack)
            height, stack.frames[0].stage = 0, Stage.OPENING.value
            continue
        frame: Record = stack.frames[uint64(height)]
        if frame.stage != Stage.OPENING.value:
            outcome = _take(tree, stack, height)
        elif state.nodes >= limit and state.depth:
            break
        else:
            state.nodes += 1
            stack.root_moves[uint64(state.current)].nodes += 1
            outcome = _SETTLED if open_node(tree, stack, height) else _UNSETTLED
        if outcome == _UNSETTLED and frame.best < frame.beta:
            outcome = _go_on(tree, stack, height)
        if outcome == _UNSETTLED:
            close_node(tree, stack, height)
        height += 1 if outcome == _DESCENDED else -1
    state.height = height
