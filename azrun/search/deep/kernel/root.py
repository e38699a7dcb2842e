"""The root: iterative deepening, aspiration windows, and the best lines."""

from azrun.kernel.jit import inlined, int64, uint64
from azrun.search.deep.kernel.records import HEIGHT, MATE, NO_SCORE, PROVEN, SURE, Stack
from azrun.search.kernel.tree import Tree
from variants.kernel.records import Record

_ASPIRING_DEPTH = 4
_AHEAD = 1e5  # puts the best lines before any prior


@inlined
def _place(stack: Stack, move: int) -> int:
    place = 0
    while stack.root_moves[place].move != move:
        place += 1
    return place


@inlined
def is_allowed(stack: Stack, move: int) -> bool:
    """It also becomes the current root move."""
    stack.state.current = _place(stack, move)
    return bool(stack.root_moves[stack.state.current].allowed)


@inlined
def order(tree: Tree, stack: Stack) -> None:
    for number in range(int64(tree.nodes[0].end_edge)):
        edge: Record = tree.edges[uint64(number)]
        place = _place(stack, edge.move + 0)
        known = stack.root_moves[place]
        known.prior = edge.prior
        if known.score != NO_SCORE:
            edge.value = _AHEAD * (1 + (place == stack.state.best)) + known.score


@inlined
def _last_line(stack: Stack) -> int:
    """The score that a move must beat to be among this round's best lines."""
    state, last = stack.state, NO_SCORE
    for one in range(len(stack.root_moves)):
        score, better = stack.root_moves[one].score, 0
        for other in range(
            len(stack.root_moves) if stack.root_moves[one].round == state.round else 0
        ):
            rival = stack.root_moves[other]
            better += rival.round == state.round and rival.score >= score
        last = max(last, score) if better >= state.lines else last
    return last


@inlined
def take(stack: Stack, score: int) -> None:
    """The current move has been searched. If it beat alpha, the frame holds its line."""
    state, frame = stack.state, stack.frames[0]
    move, best = stack.root_moves[state.current], stack.root_moves[state.best]
    move.searched = state.round
    if score <= frame.alpha:
        move.score = move.score if state.current == state.best else NO_SCORE
        return
    if best.round != state.round or score > best.score:
        best.score = best.score if state.lines > 1 else NO_SCORE
        state.best = state.current
    move.score, move.round, move.draw, move.length = score, state.round, frame.draw, frame.length
    for index in range(frame.length):
        move.line[index] = frame.line[index]
    frame.alpha = score if state.lines == 1 else max(frame.alpha, _last_line(stack))


@inlined
def next_round(stack: Stack) -> None:
    """Give the root's frame its depth and window, from how the last round ended."""
    state, frame = stack.state, stack.frames[0]
    score, low, high = frame.best, frame.first_alpha, frame.beta
    if state.round and not low < score < high:
        state.window *= 2
        low = max(score - state.window, -MATE) if score <= low else low
        high = min(score + state.window, MATE) if score >= high else high
    else:
        state.depth, state.score = state.depth + (state.round > 0), score
        is_proven = abs(score) > PROVEN and state.depth > MATE - abs(score)
        state.finished = state.round > 0 and (is_proven or state.depth >= state.deepest)
        state.window, low, high = int(state.style.window), -MATE, MATE
        if state.depth >= _ASPIRING_DEPTH and state.lines == 1 and abs(score) < SURE - HEIGHT:
            low, high = score - state.window, score + state.window
    state.round += 1
    frame.alpha, frame.beta, frame.depth = low, high, state.depth + 1
