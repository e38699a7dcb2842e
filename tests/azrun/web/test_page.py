"""The web app in headless Chromium."""

import io
import re
import shutil
from pathlib import Path
from urllib.parse import urlencode

import chess.pgn
import pytest
from playwright.sync_api import expect, sync_playwright

import variants
from azrun.events import Progress
from azrun.store import recent_game
from azrun.store.files import read_lines
from azrun.store.manifest import read_manifest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
expect.set_options(timeout=20_000)


class Visitor:
    def __init__(self, page, server):
        self.page, self.server, self.trouble = page, server, []
        page.on("pageerror", self.trouble.append)
        page.on("console", lambda it: "status of 400" in it.text or self.trouble.append(it.text))
        page.on("request", lambda it: server.url in it.url or self.trouble.append(it.url))

    def __call__(self, selector):
        return self.page.locator(selector)

    def open(self, variant, side="both", simulations=4, **query):
        self.page.goto("about:blank")
        query |= {"variant": variant, "side": side, "simulations": simulations}
        self.page.goto(f"{self.server.url}#play?{urlencode(query)}")
        expect(self("#variant")).to_have_value(variant)

    def square(self, name):
        return self(f'main:not([hidden]) [data-name="{name}"]')

    def centre(self, selector):
        box = self(selector).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click(self, *names, tap=False):
        """At the square's place on the screen, which is much cheaper than a locator's click."""
        for name in names:
            place = self.centre(f'main:not([hidden]) [data-name="{name}"]')
            (self.page.touchscreen.tap if tap else self.page.mouse.click)(*place)

    def played(self, san):
        expect(self("#moves [aria-current]")).to_have_text(san)

    def download(self, selector):
        with self.page.expect_download() as started:
            self.page.click(selector)
        return started.value.suggested_filename, Path(started.value.path()).read_text()


@pytest.fixture(scope="module")
def shared(server):
    if CHROMIUM is None:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield Visitor(browser.new_page(has_touch=True, reduced_motion="reduce"), server)
        browser.close()


@pytest.fixture
def app(shared):
    """Any error in the page, or any request to another server, fails the test."""
    shared.trouble.clear()
    shared.page.set_viewport_size({"width": 1200, "height": 700})
    yield shared
    assert not shared.trouble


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
    expect(app(".picker button")).to_have_count(2)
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


def test_castling_and_taking_the_rook_share_their_squares(app):
    app.page.goto(f"{app.server.url}#draft")
    app.page.fill("#draft-text", 'extends = "self-capture"\nstart = "4k3/8/8/8/8/8/8/5KR1 w K"')
    expect(app("#draft .piece")).to_have_count(3)
    app.click("f1", "g1")
    assert set(app(".picker span").all_inner_texts()) == {"O-O", "Kxg1"}
    app.page.click(".picker >> text=O-O")
    expect(app("#draft-status")).to_contain_text("1. O-O")


def test_a_shuffled_start_is_drawn_once_for_each_game(app, server):
    assert len({server.ask("positions", variant="chess960")[1][0]["fen"] for _ in range(6)}) > 1
    app.open("chess960")
    back_rank = app("#fen").input_value().split("/")[0]
    app.click("e2", "e4")
    app.played("e4")
    assert app("#fen").input_value().startswith(back_rank)


def test_a_broken_rule_file_is_explained_then_mended_played_and_downloaded(app):
    page = app.page
    page.goto(f"{app.server.url}#draft")
    page.fill("#draft-text", 'extends = "classical"\nstalemat = "draw"')
    expect(app("#draft-error")).to_contain_text(re.compile("line 2.*stalemate"))
    expect(app("#draft-lines .faulty")).to_have_text("2")

    text = (
        'extends = "torpedo"\ndescription = "<b>Big</b>"\nfiles = 12\nranks = 10\n'
        'castling = false\nstart = "k11/12/12/12/12/12/12/11P/12/K11 w"\n'
    )
    page.fill("#draft-name", "big board")
    page.fill("#draft-text", text)
    expect(app("#draft .square")).to_have_count(120)
    expect(app("#draft-about")).to_contain_text(re.compile("<b>Big</b>.*12 files and 10 ranks"))
    expect(app("#draft-command")).to_have_text("azrun study quick --variants 'big board.toml'")
    assert app.download("#draft-download") == ("big board.toml", text)
    app.click("l3", "l5")
    expect(app("#draft-status")).to_have_text("1. l5 · Black to move")

    page.click("#draft-play")
    app.played("l5")
    app.click("a10", "b10")
    expect(app("#moves button")).to_have_count(3)


def test_the_report_opens_its_games_on_the_board_only_when_served(app, study):
    page = app.page
    app.open("gardner")
    page.click("#report-link")
    page.click("#last")
    moves, pieces = app("#moves button").all_inner_texts(), app("#board .piece").count()
    page.click("#open-game")
    expect(app("#play #moves button")).to_have_text(moves)
    expect(app("#play .board .piece")).to_have_count(pieces)
    file = (study.folder / "report/index.html").as_uri()
    page.goto(file)
    app.trouble.remove(file)
    expect(app("#board .piece")).to_have_count(20)
    assert app("#open-game").count() == 0


def test_a_live_run_is_followed(app, study):
    """The study runs in this process, and waits at two generations while the page catches up."""
    seen = []

    def look(event):
        if not (isinstance(event, Progress) and event.stage == "training"):
            return
        if event.done not in (500, 700) or event.done in seen:
            return
        if not seen:
            app.page.goto(f"{app.server.url}#learn")
        seen.append(event.done)
        (run,) = read_manifest(study.folder).runs(study.folder)
        logged = read_lines(run.log_path)[-1]
        expect(app("#figures dd").first).to_have_text(f"{logged['games']:,}")
        expect(app("#learn-state")).to_contain_text("Running")
        expect(app("#runs")).to_contain_text(re.compile(r"training \d+%.* left"))
        expect(app("#chart-policy")).to_contain_text(f"{logged['policy_loss']:.3f}")
        expect(app("#chart-draws .u-value").last).to_have_text(re.compile(r"\d+%"))
        expect(app("#chart-scores")).to_contain_text(re.compile(r"Rollout MCTS\d+%"))
        if len(seen) == 1:
            generation = recent_game.load(run).generation
            expect(app("#recent-text")).to_contain_text(f"Generation {generation} ")
            assert app("#recent-table .piece").count() >= 2

    study.run(800, look, report=False)
    assert seen == [500, 700]
    expect(app("#learn-state")).to_contain_text("Finished")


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
