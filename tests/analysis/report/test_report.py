import base64
import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import variants
from analysis import AnalysisError, StudyData, answer, summarise, write_report
from analysis.findings import Findings
from analysis.report.figures import Painter
from analysis.report.files import file_stems
from variants.family import derived
from variants.notation.pgn import by_turns

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
ODD = "=<b>$x$ & co"


def dead_links(text):
    links = re.findall(r'<a [^>]*href="(?!data:)([^"]+)"', text)
    assert links
    return [link for link in links if link[0] != "#" or f'id="{link[1:]}"' not in text]


@pytest.fixture(scope="module")
def report(full_study, tmp_path_factory):
    return write_report(full_study, tmp_path_factory.mktemp("report"))


@pytest.fixture(scope="module")
def other_boards(random_games):
    rule_sets = [variants.load(f"builtin:{name}") for name in ("minishogi", "connect-four")]
    games = pd.concat([random_games(variant, 1, max_plies=45) for variant in rule_sets])
    return StudyData({variant.name: variant for variant in rule_sets}, None, games)


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("needs Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    """Opens a page offline at a phone's width. Any error, dialog or request fails the test."""
    context = browser.new_context(viewport={"width": 360, "height": 740}, offline=True)
    page, trouble = context.new_page(), []
    page.on("pageerror", trouble.append)
    page.on("console", trouble.append)
    page.on("dialog", lambda dialog: (trouble.append(dialog), dialog.dismiss()))

    def visit(path):
        page.on("request", lambda sent: sent.url == path.as_uri() or trouble.append(sent.url))
        page.goto(path.as_uri())
        return page

    yield visit
    context.close()
    assert not trouble


def test_the_page_names_every_file_and_sent_alone_has_no_dead_link(report, full_study):
    text = report.read_text("utf-8")
    files = {path for path in report.parent.rglob("*") if path.is_file()} - {report}
    assert {report.parent / it for it in re.findall(r'data-file="([^"]+)"', text)} == files
    assert not dead_links(text)
    held = re.search(r'download="summary.csv" href="data:text/csv;base64,([^"]+)"', text)[1]
    assert base64.b64decode(held) == (report.parent / "summary.csv").read_bytes()
    assert len(list(report.parent.glob("figures/*.svg"))) >= 15

    table = pd.read_csv(report.parent / "summary.csv", dtype={"headline": str})
    assert table["headline"].tolist() == ["true", "false"] * 2
    assert table["draw_rate"].tolist() == pytest.approx(summarise(full_study)["draw_rate"].tolist())
    assert (report.parent / "games/gardner.pgn").read_text("utf-8").count("[Event ") == 45


def test_the_published_page_has_no_dead_link():
    assert not dead_links((Path(__file__).parents[3] / "docs/study/index.html").read_text("utf-8"))


def test_names_stay_text_in_cells_and_figures(report):
    assert f"'{ODD}" in pd.read_csv(report.parent / "summary.csv")["variant"].tolist()
    figure = ElementTree.parse(report.parent / "figures/draw-rate.svg")
    assert ODD in figure.getroot().itertext()


def test_many_variants_get_a_panel_each_beside_the_baseline():
    names = list("abcdefg")
    table = pd.DataFrame(
        {"variant": name, "ply": ply, "y": ply} for name in names for ply in (1, 2)
    )
    svg = Painter(names, "a").trend(table, "ply", "y", ("Ply", "Moves"))
    assert svg.count('id="axes_') == 6
    assert {*names[1:], "Ply. Uncoloured: a"} <= set(ElementTree.fromstring(svg).itertext())


def test_names_become_harmless_and_different_files():
    stems = file_stems(["../up", "a/b", "a:b", "Case", "case", "nul", "é ü"])
    assert list(stems.values()) == ["_up", "a_b", "a_b-2", "Case", "case-2", "_nul", "é ü"]


def test_a_new_report_replaces_the_old_and_says_what_is_left_out(report, other_boards, tmp_path):
    folder = shutil.copytree(report.parent, tmp_path / "report")
    (folder / "figures/mine.svg").write_text("<svg/>")
    first = write_report(other_boards, folder).read_text("utf-8")
    assert not (folder / "games/gardner.pgn").exists()
    assert not (folder / "figures/sound-moves.svg").exists()
    assert (folder / "figures/mine.svg").exists()
    for words in (
        "Playable moves in the opening",
        "One run is one opinion",
        "Trivially won endings",
    ):
        assert words in first
    assert write_report(other_boards, folder).read_text("utf-8") == first


def test_a_damaged_game_is_a_clear_error(other_boards, tmp_path):
    data = StudyData(other_boards.variants, None, other_boards.games.assign(moves="a1a1", plies=1))
    with pytest.raises(AnalysisError, match="a1a1"):
        write_report(data, tmp_path)


def test_the_page_works_offline_on_a_phone(report, full_study, visit):
    page = visit(report)
    assert page.locator(".conclusion").all_inner_texts() == answer(full_study)
    assert sorted(page.locator(".ranking a").all_inner_texts()) == [ODD, "gardner"]
    box = page.locator(".ranking").bounding_box()
    assert box["y"] + box["height"] < 740
    ids = page.locator("[id]").evaluate_all("all => all.map(it => it.id)")
    assert len(set(ids)) == len(ids)
    assert "1. e4 is left out for <u>some</u>." in page.locator("#table-set-openings").inner_text()
    assert re.search(r"<b>mine-2</b>\s+70.0%\s+\+100", page.locator("#table-training").inner_text())
    assert "onerror" in page.locator("#rules").inner_text()
    assert page.locator("main b, main dd i").count() == 0
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert not re.search(r"\b(nan|None|undefined|inf)\b", page.locator("body").inner_text())

    assert "uses the new rule" in page.locator("#status").inner_text()
    page.click("#first")
    assert page.locator("#board .piece").count() == 20
    page.keyboard.press("ArrowRight")
    assert "ply 1 of" in page.locator("#status").inner_text()


def test_the_page_follows_dark_mode_and_prints_whole(report, visit):
    page = visit(report)
    brightness = "+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(brightness) < 50
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 688, "height": 1000})  # A4, less its margins
    assert page.evaluate(brightness) == 255
    hidden = """[...document.querySelectorAll("td, li, img")].filter(
        it => !it.checkVisibility() || it.getBoundingClientRect().right > 688).length"""
    assert page.evaluate(hidden) == 0
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("details:not([open])").count() == 0


def test_back_returns_to_the_same_game(report, visit):
    page = visit(report)
    page.select_option("#pick-variant", "gardner")
    page.select_option("#pick-game", index=1)
    page.click("#forward")

    def shown():
        parts = ("#status", "#source", "#moves")
        return page.input_value("#pick-variant"), [page.inner_text(it) for it in parts]

    before = shown()
    page.goto("about:blank")
    page.go_back()
    assert shown() == before


def test_each_game_of_the_viewer_is_in_a_pgn_file_and_opens_at_its_point(report):
    shown = json.loads(re.search(r'id="game-data">(.*?)</script>', report.read_text("utf-8"))[1])
    games = {(part["name"], game["label"]): game for part in shown for game in part["games"]}
    assert ("gardner", "Best play from the start") in games
    for game in games.values():
        number, path = re.fullmatch(r"Game (\S+) in (.*)", game["source"]).groups()
        texts = (report.parent / path).read_text("utf-8").split("[Event ")
        (text,) = (it for it in texts if f'[Round "{number}"]' in it)
        assert [it for it in text.split("\n\n")[1].split() if "." not in it][:-1] == game["san"]
    new = games[ODD, "The new rule in play"]
    win = next(game for game in games.values() if "shortest win" in game["label"])
    assert (new["ply"], win["ply"]) == (new["marked"][0] + 1, len(win["san"]))


def test_games_from_elsewhere_keep_their_tags_and_are_unfinished(random_games, tmp_path):
    variant = variants.load("builtin:gardner")
    tags = {"white": 'A "B"', "black": "?", "date": "2020.01.02", "white_rating": 1500.0}
    games = random_games(variant, 2, max_plies=3, simulations=0, **tags).assign(
        termination="unfinished"
    )
    page = write_report(StudyData({"gardner": variant}, None, games), tmp_path).read_text("utf-8")
    assert "unfinished" in page
    assert not re.search("cut.off", page, re.IGNORECASE)
    pgn = (tmp_path / "games/gardner.pgn").read_text("utf-8")
    for tag in (r'White "A \"B\""', 'Date "2020.01.02"', 'WhiteElo "1500"', 'Game "0.1"'):
        assert f"[{tag}]" in pgn


def test_games_replay_on_any_board(other_boards, visit, tmp_path):
    page = visit(write_report(other_boards, tmp_path))
    for game in other_boards.games.itertuples():
        variant = other_boards.variants[game.variant]
        board = variant.board()
        for move in game.moves.split():
            board.push_uci(move)
        page.select_option("#pick-variant", game.variant)
        page.click("#last")
        files, ranks = variant.rules.files, variant.rules.ranks
        expected = {
            f"translate({45 * (square % files)} {45 * (ranks - 1 - square // files)}) "
            f"{'white' if piece.white else 'black'} {piece.name}"
            for square, piece in board.piece_map().items()
        }
        drawn = page.locator("#board .piece").evaluate_all(
            "all => all.map(it => it.getAttribute('transform') + ' ' + it.firstChild.textContent)"
        )
        assert set(drawn) == expected
        assert page.locator("#hand-black .piece").count() == len(board.hand(False))


def test_long_turns_walls_and_go(random_games, tmp_path):
    rule_sets = {name: variants.load(f"builtin:{name}") for name in ("marseillais", "duck")}
    rule_sets["small"] = derived(variants.load("builtin:go"), "small", files=3, ranks=3)
    games = pd.concat([random_games(it, 2, max_plies=41) for it in rule_sets.values()])
    data = StudyData(rule_sets, None, games.fillna({"white_score": 0.5}))
    page = write_report(data, tmp_path).read_text("utf-8")
    shown = json.loads(re.search(r'id="game-data">(.*?)</script>', page)[1])
    double, duck, go = (part["games"][0] for part in shown)
    assert double["numbers"][:6] == ["1.", "", ",", "2.", ",", ""]
    assert [*duck["changes"][1].values(), duck["numbers"][4]] == ["duck", "2."]
    assert [part["stones"] for part in shown] == [False, False, True]
    assert go["numbers"][:2] == ["1…", "2."]
    assert re.search(r"\(two passes; White has [\d.]+ points", go["result"])
    assert [it.name for it in (tmp_path / "games").glob("*.sgf")] == ["small.sgf"]
    assert 'data-file="games/small.sgf"' in page

    turns = Findings.of(data).turns
    for name, own in games.groupby("variant"):
        lines = [by_turns(rule_sets[name], it.start_fen, it.san.split()) for it in own.itertuples()]
        assert turns.mean(name) == pytest.approx(sum(map(len, lines)) / 2)
