"""The Design page, in headless Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from azrun.web.workspace.folder import OFF

GARDNER = 'extends = "gardner"  # small\n'


def has_text(app, text):
    expect(app("#draft-text")).to_have_value(text)


def is_stored(app, name, text):
    """Once the page has saved it."""
    app.page.wait_for_function(
        "() => !Object.keys(localStorage).some((it) => it.startsWith('azrun-unsaved'))"
    )
    assert (app.server.workspace / "drafts" / f"{name}.toml").read_text() == text


def stamps(folder):
    return {it: it.stat().st_mtime_ns for it in folder.rglob("*") if it.name != ".azrun.lock"}


@pytest.mark.slow
def test_the_whole_loop_from_a_drawn_piece_to_a_second_revision(app, server, study):
    page, untouched = app.page, stamps(study.folder)
    app.design("camels", GARDNER)
    page.fill("#new-piece", "camel")
    page.keyboard.press("Enter")
    expect(app("#warnings")).to_contain_text("The camel never appears")
    page.click('[data-offset="1,3"]')
    expect(app("#grid .moves.captures")).to_have_count(8)
    app('[data-symbol="C"]').drag_to(app.square("b1"))
    start = 'start = "rcbqk/ppppp/5/PPPPP/RCBQK w - - 0 1"\n'
    first = f'{GARDNER}{start}\n[pieces.camel]\nletter = "c"\nmoves = "C"\n'
    has_text(app, first)
    expect(app("#draft-about")).to_contain_text("leap of 3 by 1")

    (server.workspace / "hold").touch()
    page.click("#try-start")
    expect(app("#queue")).to_contain_text(re.compile(r"Trying camels.*\d+%"), timeout=300_000)
    page.goto("about:blank")
    (server.workspace / "hold").unlink()
    app.go("draft")
    expect(app(".answer").first).to_contain_text(re.compile("The answercamels-1."), timeout=300_000)

    app('[data-symbol="C"]').click()
    page.click('[data-offset="0,1"]')
    expect(app(".outdated")).to_have_text("camels-1, not the rules as they are now")
    page.click("#try-start")
    expect(app("#history tbody th")).to_have_text(
        ["camels-2", "camels-1", "gardner"], timeout=300_000
    )
    expect(app("#history .edit").first).to_contain_text("The camel (C) moves one square orthog")
    expect(app("#history .edit").last).to_contain_text(re.compile("Compared with gardner.*camel"))
    assert stamps(study.folder) == untouched

    page.click("text=Go back to these rules")
    has_text(app, first)
    page.click("#draft-play")
    expect(app("#checkpoint option:checked")).to_contain_text("camels-1, run 1")
    app.type("a3")
    expect(app("#moves button")).to_have_count(2)

    app.go("draft")
    page.click(".answer >> text=Watch it learn")
    expect(app("#run-name")).to_have_text("camels-2, run 1")
    expect(app("#gain")).to_contain_text(re.compile(r"\d+% against its own start.*in 8 games"))
    page.click("#learn-state >> text=Read the report")
    page.click("#open-game")
    expect(app("#play .board .piece").first).to_be_visible()
    expect(app("#game-notice")).to_be_hidden()
    expect(app("#report-link")).to_have_attribute("href", "studies/workspace/try-camels/index.html")


def test_jobs_queue_up_and_can_be_stopped_and_taken_up_again(app, server):
    page = app.page
    app.design("idle", GARDNER)
    page.click("#questions summary")
    page.fill("#value-pieces", "rook, camel=C")
    page.fill("#sweep-settings", "move_clock=5,10")
    page.fill("#solve-material", "KRvK")
    for count, kind in enumerate(["value", "sweep", "solve"], 1):
        page.click(f"#{kind}-start")
        expect(app(".job")).to_have_count(count)
    expect(app(".job").last).to_contain_text("Waiting for 2 jobs")
    records = [json.loads(it.read_text()) for it in server.workspace.glob("jobs/*/job.json")]
    orders = {it["order"]["kind"]: it["order"] for it in records}
    assert orders["value"]["pieces"] == ["rook", "camel=C"]
    assert (orders["sweep"]["settings"], orders["solve"]["material"]) == (
        ["move_clock=5,10"],
        "KRvK",
    )

    for left in (2, 1, 0):
        app(".job button").first.click()
        expect(app(".job")).to_have_count(left)
    page.click("#answers p:has-text('The sweep was stopped') >> text=Go on")
    expect(app(".job")).to_contain_text("Sweeping idle")
    page.click(".job button")
    expect(app("#queue")).to_be_hidden()


def test_a_broken_rule_file_is_explained_then_mended_played_and_downloaded(app):
    page = app.page
    app.design("sound", GARDNER)
    broken = 'extends = "classical"\nstalemat = "draw"'
    app.server.change("save", name="big board", toml=broken, base=None)
    app.go("draft", name="big board")
    expect(app("#draft-error")).to_contain_text(re.compile("line 2.*stalemate"))
    expect(app("#draft-lines .faulty")).to_have_text("2")
    expect(app("#try-start")).to_be_disabled()
    expect(app("#setup")).to_be_hidden()  # it is the other draft's
    expect(app("#draft-parent")).to_have_value("")

    text = (
        'extends = "torpedo"\ndescription = "<b>Big</b>"\nfiles = 12\nranks = 10\n'
        'castling = false\nstart = "k11/12/12/12/12/12/12/11P/12/K11 w"\n'
    )
    page.fill("#draft-text", text)
    expect(app("#draft .square")).to_have_count(120)
    expect(app("#draft-about")).to_contain_text(re.compile("<b>Big</b>.*12 files and 10 ranks"))
    expect(app("#draft-command")).to_have_text("azrun try 'big board.toml'")
    assert app.download("#draft-download") == ("big board.toml", text)

    page.click("#draft-play")
    expect(app("#play .square")).to_have_count(120)
    app.type("l5")
    expect(app("#moves button")).to_have_count(2)


def test_a_game_keeps_its_rules_when_its_draft_is_edited_and_says_so(app):
    page = app.page
    app.design("edited", GARDNER)
    page.click("#draft-play")
    expect(app("#play .square")).to_have_count(25)
    app.type("a3")
    expect(app("#moves button")).to_have_count(2)
    page.click("nav >> text=Design")
    page.fill("#ranks", "6")
    page.keyboard.press("Tab")
    expect(app("#draft .square")).to_have_count(30)
    page.click("nav >> text=Play")
    expect(app("#newer-rules")).to_be_visible()
    page.reload()
    expect(app("#moves button")).to_have_count(2)
    page.click("#play-newer")
    expect(app("#play .square")).to_have_count(30)


def test_a_start_without_its_king_is_warned_of_and_undone(app):
    app.design("kingless", GARDNER)
    app.click("b1", "c1")  # which only looks at them
    expect(app("#piece-name")).to_have_text("How the bishop moves")
    app.page.uncheck("#mirror")
    app.square("e1").drag_to(app("#mirror"))
    expect(app("#warnings")).to_contain_text("For White, there is no king in the start")
    app.page.keyboard.press("Control+z")
    has_text(app, GARDNER)
    expect(app.square("e1")).to_have_attribute("data-piece", "K")


def test_no_click_key_or_second_tab_loses_a_draft(app):
    page, text = app.page, GARDNER + "move_clock = 9\n"
    app.design("precious", text)
    app("#draft-parent").press("ArrowDown")
    has_text(app, text.replace("gardner", "go"))
    page.reload()
    page.click("#draft-undo")
    has_text(app, text)
    page.click("#draft-remove")
    page.click("#draft-restore")
    expect(app("#draft-removed")).to_be_hidden()
    is_stored(app, "precious", text)

    app.cut_off()
    page.fill("#draft-text", text + "# here\n")
    expect(app("#workspace")).to_contain_text("only in the browser")
    expect(app("#setup")).to_have_attribute("inert", "")
    app.server.change("save", name="precious", toml=text + "# in another tab\n", base=text)
    page.unroute_all()
    expect(app("#draft-notice")).to_contain_text("kept as “precious 2”")
    expect(app("#setup")).not_to_have_attribute("inert", "")
    is_stored(app, "precious 2", text + "# here\n")
    page.select_option("#drafts", "precious")
    has_text(app, text + "# in another tab\n")
    page.click("#draft-new")
    expect(app("#draft-name")).to_have_value("my-variant")
    page.go_back()
    has_text(app, text + "# in another tab\n")


def test_a_name_works_or_gets_a_message_by_its_field(app):
    app.design("named", GARDNER)
    for name, words in [("a,b", "letters"), ("classical", "my-classical"), ("a:b", "letters")]:
        app.page.fill("#draft-name", name)
        app.page.keyboard.press("Enter")
        expect(app("#name-error")).to_contain_text(words)
    app.page.fill("#draft-name", "Échecs 2")
    app.page.keyboard.press("Enter")
    expect(app("#draft-command")).to_have_text("azrun try 'Échecs 2.toml'")
    is_stored(app, "Échecs 2", GARDNER)


def test_a_pasted_ini_becomes_a_draft_of_its_own(app):
    app.design("before", GARDNER)
    app.page.click("#draft-ini")
    app.page.fill("#ini-text", "[tiny:gardner]\nstalemateValue = lost")
    expect(app("#ini-error")).to_contain_text("line 2")
    app.page.fill("#ini-text", "[tiny:gardner]\nstalemateValue = loss\n[other:chess]")
    app.page.select_option("#ini-section", "tiny")
    app.page.click("#ini-take")
    expect(app("#draft-name")).to_have_value("tiny")
    has_text(app, re.compile('stalemate = "stalemated-side-loses"'))
    is_stored(app, "before", GARDNER)


def test_an_edit_that_cannot_be_stored_outlasts_a_reload_and_can_be_played(app):
    page, text = app.page, GARDNER + "move_clock = 9\n"
    app.design("stranded", GARDNER)
    full = {"status": 400, "json": {"error": "No space left."}}
    page.route("**/api/workspace/save", lambda route: route.fulfill(**full))
    page.fill("#draft-text", text)
    page.reload()
    has_text(app, text)
    expect(app("#workspace")).to_contain_text("only in the browser so far. No space left.")
    page.click("#draft-play")
    expect(app("#about")).to_contain_text("After nine moves")
    expect(app("#play .square")).to_have_count(25)
    expect(app("#newer-rules")).to_be_hidden()
    page.unroute_all()
    app.go("draft")
    is_stored(app, "stranded", text)


def test_drafts_stay_in_the_browser_until_the_workspace_is_opened(app):
    closed = {"off": OFF, "drafts": {}, "jobs": []}
    app.page.goto("about:blank")
    app.page.route("**/api/workspace*", lambda route: route.fulfill(json=closed))
    app.go("draft")
    expect(app("#workspace")).to_contain_text("--allow-work")
    app.page.fill("#draft-name", "homeless")
    app.page.fill("#draft-text", GARDNER)
    expect(app("#draft-command")).to_contain_text("homeless")
    expect(app("#draft-play")).to_be_enabled()
    expect(app("#try-start")).to_be_disabled()
    app.page.reload()
    has_text(app, GARDNER)

    app.page.unroute_all()
    app.page.reload()
    has_text(app, GARDNER)
    is_stored(app, "homeless", GARDNER)
