"""The Play page, in headless Chromium."""

import io
import re

import chess.pgn
import pytest
from playwright.sync_api import expect

import variants

OPENING = "e2e4 e7e5 g1f3 b8c6"


def test_a_whole_game_with_a_promotion_by_click_drag_and_keys(app):
    page = app.page
    app.open("torpedo")
    expect(app("#notice")).to_contain_text("No agent has been trained on these rules")
    app.open("classical")
    expect(app("#checkpoint option:checked")).to_contain_text("Shipped 1")
    app.click("h2")
    expect(app(".target")).to_have_count(2)
    app.click("h4")
    app.played("h4")
    app.square("g7").drag_to(app.square("g5"))
    app.played("g5")
    app.square("h4").focus()
    for key in ("Enter", "ArrowUp", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    app.played("hxg5")
    page.fill("#typed", "Nf5")
    page.keyboard.press("Enter")
    expect(app("#move-error")).to_contain_text("The knight on g8 can play: Nf6, Nh6.")
    page.fill("#typed", "Nf6")
    page.keyboard.press("Enter")
    app.played("Nf6")
    page.click("#flip")
    for move in ["g5 f6 gxf6", "f8 g7 Bg7", "f6 g7 fxg7", "a7 a6 a6"]:
        app.click(*move.split()[:2])
        app.played(move.split()[2])
    app.click("g7", "h8")
    expect(app(".picker button")).to_have_count(4)
    page.click('.picker [title="white rook"]')
    expect(app("#status")).to_have_text("White wins by checkmate")

    page.reload()
    app.played("gxh8=R#")
    game = chess.pgn.read_game(io.StringIO(app.download("#pgn")[1]))
    assert (game.headers["Result"], game.end().board().is_checkmate()) == ("1-0", True)
    assert game.end().board().fen() == app("#fen").input_value()


def test_the_agent_replies_and_shows_its_thought(app):
    page = app.page
    app.open("gardner", "white", 800)
    app.click("a2", "a3")
    expect(app("#thinking h2")).to_contain_text("Why 1…")
    expect(app("#thinking .line")).to_contain_text(app("#moves [aria-current]").inner_text())
    assert app("#thinking td.instinct").count() == app("#thinking td.search").count() > 3
    page.keyboard.press("u")
    expect(app("#moves button")).to_have_count(0)

    page.select_option("#checkpoint", "run-1/100")
    app("#strength").fill("0")
    with page.expect_request("**/api/search") as sent:
        page.click("#hint")
    assert sent.value.post_data_json["checkpoint"] == "run-1/100"
    expect(app("#thinking .effort")).to_have_text("instinct alone")
    expect(app("#play .arrows path")).to_have_count(1)

    for fen, result in [("5/5", "#fen-error"), ("k4/5/K4/5/4R w", '[data-piece="R"]')]:
        page.fill("#fen", fen)
        page.keyboard.press("Enter")
        expect(app(result).filter(visible=True)).to_have_count(1)


def test_a_reply_that_failed_can_be_asked_for_again(app):
    app.open("gardner", "white")
    refusal = {"status": 400, "json": {"error": "Too busy."}}
    app.page.route("**/api/search", lambda route: route.fulfill(**refusal), times=1)
    app.click("a2", "a3")
    expect(app("#move-error")).to_have_text("Too busy.")
    app.page.click("#retry")
    expect(app("#moves button")).to_have_count(2)
    expect(app("#retry")).to_be_hidden()


def test_a_shogi_promotion_and_a_drop_by_touch_on_a_phone(app):
    app.page.set_viewport_size({"width": 360, "height": 740})
    app.open("shogi", moves="c3c4 g7g6")
    expect(app(".legend li").filter(has_text="lance").first).to_be_visible()
    app.click("b2", "h8", tap=True)
    expect(app(".picker button")).to_have_text(["Promote", "Do not promote"])
    expect(app(".picker button").first).to_be_focused()
    expect(app(".picker .piece")).to_have_count(2)
    app.page.tap('.picker [title="white horse"]')
    expect(app.square("h8")).to_have_attribute("data-piece", "+B")
    app.click("g9", "h8", tap=True)
    app.played("Sxh8")
    app.page.tap('[data-held="B"]')
    app.click("e5", tap=True)
    app.played("B@e5")
    expect(app('[data-held="B"]')).to_have_count(0)
    assert app.page.evaluate("document.documentElement.scrollWidth") == 360


def test_connect_four_against_search_to_the_end(app):
    app.open("connect-four", "white", 400)
    board = variants.load("builtin:connect-four").board()
    while not board.outcome():
        move = board.legal_moves[0]
        app.click(move.uci()[2] + "6")  # anywhere in the file
        board.push(move)
        if not board.outcome():
            expect(app("#moves button")).to_have_count(board.ply + 1)
            board.push_san("P@" + app("#moves [aria-current]").inner_text())
    expect(app("#status")).to_contain_text("wins by a row")
    assert app(".in-row").count() >= 4
    assert app("#fen").input_value() == board.fen()


def test_a_shuffled_start_is_drawn_once_for_each_game(app, server):
    assert len({server.ask("positions", variant="chess960")[1][0]["fen"] for _ in range(6)}) > 1
    app.open("chess960")
    back_rank = app("#fen").input_value().split("/")[0]
    app.click("e2", "e4")
    app.played("e4")
    assert app("#fen").input_value().startswith(back_rank)


def test_a_high_strength_searches_deeply_and_still_shows_candidates_and_a_line(app):
    app.open("gardner", "both", 6400)
    expect(app("#strength-text")).to_have_text("6,400 simulations")
    app.page.select_option("#search", "auto")
    expect(app("#strength-text")).to_have_text("12,800 deep nodes")
    expect(app("#thinking .effort")).to_contain_text("deep nodes")
    expect(app("#thinking .line")).to_contain_text("1.")
    assert sum(bool(it) for it in app("#thinking td.value").all_inner_texts()) >= 4
    app.page.reload()
    expect(app("#strength-text")).to_have_text("12,800 deep nodes")


@pytest.mark.parametrize(
    ("start", "rules", "square", "choices"),
    [
        ("4k3/8/8/8/8/8/8/1K5R w K", "chess960", "g1", []),
        ("4k3/8/8/8/8/8/8/5K1R w K", "chess960", "g1", ["Castle", "Kg1"]),
        ("4k3/8/8/8/8/8/8/5KR1 w K", "self-capture", "g1", ["Castle", "Kxg1"]),
    ],
)
def test_the_kings_move_to_its_castling_square_castles_or_asks(app, start, rules, square, choices):
    app.open(".draft", toml=f'extends = "{rules}"\nshuffle = "none"\nstart = "{start}"')
    app('#play [data-piece="K"]').click()
    app.click(square)
    if choices:
        expect(app(".picker button")).to_have_text(choices)
        app.page.click(".picker >> text=Castle")
    app.played("O-O")


def test_arrow_keys_step_through_the_game_wherever_the_last_click_was(app):
    app.open("classical", "white", moves=OPENING)
    app.page.check('#side [value="both"]')
    for key, san in [("ArrowLeft", "Nf3"), ("ArrowLeft", "e5"), ("ArrowRight", "Nf3")]:
        app.page.keyboard.press(key)
        app.played(san)
    app("#variant").press("ArrowLeft")
    app.played("e5")
    expect(app("#side :checked")).to_have_value("both")
    app.moves("e4 e5 Nf3 Nc6")


def test_no_click_or_key_loses_a_game(app):
    page, game = app.page, "e4 e5 Nf3 Nc6"
    app.open("classical", moves=OPENING)
    page.click("#new-game")
    app.moves("")
    page.click("#undo")
    app.moves(game)

    app("#variant").press("ArrowDown")
    app.moves("")
    app("#variant").press("ArrowUp")
    page.wait_for_url(re.compile("variant=classical.*moves=$"))
    page.go_back()
    app.moves(game)

    app("#fen").press("Enter")
    page.click("#first")
    page.check('#side [value="black"]')
    expect(app("#retry")).to_be_visible()
    app.moves(game)


def test_a_move_from_an_earlier_position_keeps_the_old_line(app):
    app.open("classical", moves=OPENING)
    app.page.click("#moves >> text=e5")
    app.type("bc4", "D6")
    app.moves("e4 e5 Bc4 d6")
    app.page.reload()
    app.page.click("#lines >> text=2. Nf3 +1")
    app.moves("e4 e5 Nf3 Nc6")
    app.page.click("#undo")
    expect(app("#lines button")).to_have_text(["2… Nc6", "2. Bc4 +1"])
    app.page.go_back()
    app.moves("e4 e5 Nf3 Nc6")


def test_a_review_has_arrows_everywhere_and_never_an_outdated_search(app):
    app.open("gardner", "white", 8)
    app.type("a3")
    expect(app("#moves button")).to_have_count(2)
    app.page.check('#side [value="both"]')
    for strength, effort in [("2", "8 simulations"), ("3", "16 simulations")]:
        app("#strength").fill(strength)
        for button in ("#last", "#back", "#first"):
            app(button).dispatch_event("click")
            expect(app("#thinking h2")).to_have_text("In this position")
            expect(app("#thinking .effort")).to_contain_text(effort)
            assert app("#play .arrows path").count() > 0
    with app.page.expect_request("**/api/search") as sent:
        app.page.select_option("#checkpoint", "run-1/100")
    assert sent.value.post_data_json["checkpoint"] == "run-1/100"


def test_the_names_are_of_those_who_played(app):
    app.open("gardner", "white", 200, fen="4r/5/k4/5/1K3 w", checkpoint="run-1/400")
    app.type("Ka1")
    expect(app("#status")).to_have_text("Black wins by checkmate")
    app.page.check('#side [value="black"]')
    app.page.select_option("#checkpoint", "run-1/100")
    app.page.reload()
    expect(app("#play .player")).to_have_text(["You", "azrun · Run 1 · 400 positions"])
    tags = chess.pgn.read_headers(io.StringIO(app.download("#pgn")[1]))
    assert (tags["White"], tags["Black"]) == ("Player", "azrun, Run 1, 400 positions")


def test_a_position_that_is_being_set_up_waits_for_the_user(app):
    app.open("gardner", "neither")
    app.page.fill("#fen", "k4/5/K4/5/4R b")
    app("#moves button").nth(app("#moves button").count()).wait_for()
    expect(app("#fen")).to_have_value("k4/5/K4/5/4R b")
    app.page.keyboard.press("Enter")
    expect(app("#play .board .piece")).to_have_count(3)
    expect(app("#status")).to_have_text("Black to move")
    app.moves("")
    app.page.click("#retry")
    expect(app("#moves button").first).to_have_text("Kb5")


def test_a_damaged_bookmark_keeps_what_it_can_and_says_so(app):
    app.open("classical", "white", moves="e2e4 e7e5 g1f3 e5e4 d2d4", checkpoint="run-9/1")
    app.moves("e4 e5 Nf3")
    expect(app("#game-notice")).to_contain_text(re.compile("e5e4.*3 of its 5.*run-9/1.*Shipped 1"))
    expect(app("#retry")).to_be_visible()


def test_a_game_outlasts_the_study_that_it_was_played_in(app):
    app.go("play", variant="gardner", study="workspace/gone", side="both", moves="a2a3")
    app.moves("a3")
    expect(app("#game-notice")).to_contain_text('no study "workspace/gone"')

    app.go("play", variant="mine-1", study="workspace/gone", side="both", moves="a2a4")
    expect(app("#game-notice")).to_contain_text("That game cannot be opened")
    app.type("b3")
    app.page.go_back()
    assert app.page.url.endswith("moves=a2a4")
    app.moves("")


def test_without_the_server_the_page_stays_true_and_then_recovers(app):
    app.open("gardner", moves="a2a3")
    app.cut_off()
    app.page.select_option("#variant", "shogi")
    expect(app("#trouble")).to_contain_text("does not answer")
    expect(app("#variant")).to_have_value("gardner")
    app.page.unroute_all()
    expect(app("#trouble")).to_be_hidden()
    app.type("bxa3")
    app.moves("a3 bxa3")


def test_a_phone_on_its_side_shows_the_whole_board(app):
    app.page.set_viewport_size({"width": 740, "height": 360})
    app.open("shogi")
    app.page.evaluate("scrollTo(0, 0)")
    for part in (".board", ".seat.near", "#undo"):
        expect(app(f"#play {part}")).to_be_in_viewport(ratio=0.99)
    assert app("#play .board").bounding_box()["height"] > 240


def test_the_duck_is_placed_and_undo_goes_by_turns(app):
    app.open("duck", "white")
    app.click("e2", "e4")
    expect(app("#status")).to_have_text("White to place the duck")
    app.click("e6")
    expect(app("#moves li div:nth-of-type(2) button")).to_have_count(2)
    expect(app('#play [data-piece="duck"]')).to_have_count(1)
    expect(app("#pass")).to_be_hidden()
    app.page.click("#undo")
    expect(app("#moves button")).to_have_count(0)


def test_a_stone_takes_one_click_and_two_passes_end_go(app):
    app.open("go")
    app.click("e5")
    app.played("e5")
    app.page.click("#pass")
    app.played("pass")
    app.page.click("#pass")
    expect(app("#status")).to_have_text("Black wins on points, 81 to 7.5, after two passes")
    expect(app(".points")).to_have_text(["81 points", "7.5 points"])
    assert ";B[ee];W[];B[])" in app.download("#sgf")[1]
