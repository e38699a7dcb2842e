"""Opening a node, which often settles it without a move, and closing it."""

from azrun.kernel.jit import inlined, int64, uint64
from azrun.search.deep.kernel import histories, table
from azrun.search.deep.kernel.records import HEIGHT, MATE, NO_SCORE, PROVEN, SURE, Stack, score_of
from azrun.search.deep.kernel.table import EXACT, LOWER, UPPER
from azrun.search.kernel.evaluation import set_value
from azrun.search.kernel.mcts import repeats_for_a_draw
from azrun.search.kernel.tree import Tree
from variants.kernel.draws import adjudicate
from variants.kernel.encoding import DROP, EN_PASSANT, PROMOTION, origin_of, target_of
from variants.kernel.generate import generate
from variants.kernel.play import is_capture
from variants.kernel.records import Ending, Position, Record
from variants.kernel.squares import contains, read

_NULL_DEPTH = 2.5
_SINGULAR_LAG = 3  # plies by which the table's depth may fall short


@inlined
def _end(tree: Tree, frame: Record, position: Position, distance: int) -> None:
    moves = tree.moves
    value = (2 * moves.white_score - 1) * (1 - 2 * position.turn)
    by_path = Ending.REPETITION.value <= moves.ending <= Ending.MOVE_CLOCK.value
    by_path |= moves.ending >= Ending.PERPETUAL_CHASE.value or tree.tables.mechanics.superko
    won = (SURE if by_path else MATE) - distance
    frame.best = int(value) * won if abs(value) == 1 else score_of(value)
    frame.draw = 1 - abs(value)


@inlined
def _is_forced(tree: Tree, position: Position) -> bool:
    """Whether the mover could not have left things as they are."""
    moves, side = tree.moves, tree.tables.sides[position.turn & 1]
    must_capture = side.must_capture and is_capture(position, moves.list[0] + 0)
    return bool(moves.in_check or must_capture or moves.count == 1)


@inlined
def _list_moves(tree: Tree, frame: Record, node: Record) -> None:
    """All but the excluded one, with the table's first."""
    end, wanted = int64(node.first_edge), frame.table_move
    frame.table_move = 0
    for number in range(uint64(tree.moves.count)):
        move = tree.moves.list[number]
        tree.edges[uint64(end)].move = move
        if move == wanted:
            tree.edges[uint64(end)].move = tree.edges[node.first_edge].move
            tree.edges[node.first_edge].move = frame.table_move = move
        end += move != frame.excluded
    node.end_edge = end


@inlined
def _list_captures(tree: Tree, stack: Stack, frame: Record, node: Record) -> None:
    """With promotions, and by the ranks of victim and captor. A plain sacrifice is left out."""
    position, cells, end = node.position, tree.tables.cells, int64(node.first_edge)
    guarded = read(tree.moves.attacks[~position.turn & 1])
    for number in range(uint64(tree.moves.count)):
        move = tree.moves.list[number] + 0
        victim = position.cells[target_of(move)] & 127
        is_enemy = victim != 0 and victim & 1 != position.turn and not move & DROP
        if is_enemy or move & (PROMOTION | EN_PASSANT):
            gain = cells[victim].rank - cells[position.cells[origin_of(move)] & 127].rank
            if -gain <= stack.state.style.sacrifice or not contains(guarded, target_of(move)):
                edge: Record = tree.edges[uint64(end)]
                edge.move, edge.prior = move, 0
                edge.value = 1000 * (move == frame.table_move) + 8 * cells[victim].rank + gain
                end += 1
    node.end_edge, frame.table_move, frame.is_ordered = end, 0, True


@inlined
def open_node(tree: Tree, stack: Stack, height: int) -> bool:
    """Returns whether that settles it, with its score in `best`."""
    state, frame, node = stack.state, stack.frames[uint64(height)], tree.nodes[uint64(height)]
    tables, position, style = tree.tables, node.position, state.style
    distance, is_root = frame.ply - tree.state.root_ply, height == 0
    generate(tables, position, tree.moves)
    adjudicate(tables, position, tree.history, frame.ply, tree.moves)
    state.generated, frame.length = height, 0
    if tree.moves.ending:
        _end(tree, frame, position, distance)
        return True
    if distance and repeats_for_a_draw(tree, position, frame.ply):
        frame.best, frame.draw = 0, 1
        return True
    if not is_root and (frame.alpha >= MATE - distance - 1 or frame.beta <= distance + 1 - MATE):
        frame.best = MATE - distance - 1 if frame.alpha > 0 else distance + 1 - MATE
        return True  # a sooner mate is known

    entry, bound, known = table.entry_of(stack, position), 0, 0
    frame.key = table.key_of(tables, position, tree.history[frame.ply])
    is_hit = entry.bound != 0 and entry.check == frame.key
    if is_hit and not frame.excluded and not is_root:
        frame.table_move, frame.table_prior = entry.move, entry.prior / 255
        if table.outlasts_clock(tables, position, entry):
            bound, known = entry.bound + 0, table.stored_score(entry, distance)
        is_enough = bound & (LOWER if known >= frame.beta else UPPER)
        if is_enough and not frame.on_line and entry.quarters >= int(4 * frame.depth):
            frame.best = known
            return True

    frame.has_value = frame.on_line or not is_hit
    if frame.has_value:
        set_value(tree, height)
        frame.draw = node.draw
    frame.raw = score_of(node.value) if frame.has_value else entry.raw + 0
    frame.static = guess = frame.raw + histories.correction(tables, state, frame, position)
    if abs(known) < SURE - HEIGHT and bound & (LOWER if known > guess else UPPER):
        guess = known

    frame.forced = _is_forced(tree, position)
    frame.quiescent = frame.depth <= 0 and not frame.forced
    frame.best, frame.best_move, frame.first_alpha = guess, 0, frame.alpha
    has_room = int64(node.first_edge) + tree.moves.count <= len(tree.edges) and height < HEIGHT - 1
    if frame.depth <= -style.quiet_depth or not has_room:
        return True
    frame.tried, frame.next_edge, frame.extension = 0, node.first_edge, 0
    frame.is_ordered = frame.tries_null = frame.tries_singular = False
    if frame.quiescent:
        if guess >= frame.beta or guess + style.quiet_margin < frame.alpha:
            if not is_hit:
                table.store(
                    stack, position, frame, LOWER if guess >= frame.beta else UPPER, distance
                )
            return True
        frame.alpha = max(frame.alpha, guess)
        _list_captures(tree, stack, frame, node)
        return False

    may_prune = not frame.on_line and not frame.excluded and abs(frame.beta) < SURE - HEIGHT
    is_rising = height > 1 and frame.static > stack.frames[uint64(height - 2)].static
    margin = style.above + style.above_per_ply * max(frame.depth, 0)
    margin -= style.above_if_rising * is_rising
    is_futile = frame.depth <= style.above_depth and guess - margin >= frame.beta
    if may_prune and is_futile and (tree.moves.in_check or not frame.forced):
        frame.best = (guess + frame.beta) // 2
        return True
    is_free = not frame.forced and tree.moves.count >= style.null_moves and frame.before[0] != 0
    frame.tries_null = may_prune and is_free and frame.depth >= _NULL_DEPTH and guess >= frame.beta
    frame.best, frame.table_score = NO_SCORE, known
    _list_moves(tree, frame, node)
    if frame.table_move and bound & LOWER and abs(known) < SURE - HEIGHT and tree.moves.count > 1:
        is_deep = entry.quarters >= 4 * (frame.depth - _SINGULAR_LAG)
        is_near = distance < 2 * state.depth  # or extensions could go on for ever
        frame.tries_singular = frame.depth >= style.singular_depth and is_deep and is_near
    return False


@inlined
def close_node(tree: Tree, stack: Stack, height: int) -> None:
    """Its moves have been searched, or one of them has refuted it."""
    state, frame, node = stack.state, stack.frames[uint64(height)], tree.nodes[uint64(height)]
    if frame.excluded or height == 0:
        return
    bound = (
        LOWER if frame.best >= frame.beta else EXACT if frame.best > frame.first_alpha else UPPER
    )
    table.store(stack, node.position, frame, bound, frame.ply - tree.state.root_ply)
    if frame.quiescent:
        return
    if bound & (LOWER if frame.best > frame.static else UPPER) and abs(frame.best) < PROVEN:
        histories.judge_value(state, frame)
    for number in range(int64(node.first_edge), frame.next_edge if frame.best_move else 0):
        edge: Record = tree.edges[uint64(number)]
        if edge.move:  # it was not pruned
            kind = histories.kind_of(node.position, edge.move + 0)
            histories.judge_move(state, frame, kind, 1 if edge.move == frame.best_move else -1)
