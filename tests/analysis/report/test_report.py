import re
import shutil
from xml.etree import ElementTree

import pandas as pd
import pytest

import variants
from analysis import AnalysisError, StudyData, summarise, write_report
from analysis.report.figures import Painter
from analysis.report.files import file_stems

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
ODD = "=<b>$x$ & co"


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


def test_the_folder_holds_what_the_page_links_to(report, full_study):
    text = report.read_text("utf-8")
    links = re.findall(r'<a [^>]*href="([^"#]+)"', text)
    files = {path for path in report.parent.rglob("*") if path.is_file()} - {report}
    assert {report.parent / link.replace("%20", " ") for link in links} == files
    assert len(list(report.parent.glob("figures/*.svg"))) >= 15

    table = pd.read_csv(report.parent / "summary.csv", dtype={"headline": str})
    assert table["headline"].tolist() == ["true", "false"] * 2
    assert table["draw_rate"].tolist() == pytest.approx(summarise(full_study)["draw_rate"].tolist())
    assert (report.parent / "games/gardner.pgn").read_text("utf-8").count("[Event ") == 45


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
    assert {*names[1:], "Ply. Black line: a"} <= set(ElementTree.fromstring(svg).itertext())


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
    for words in ("Sound moves in the opening", "One run is one opinion", "Trivially won endings"):
        assert words in first
    assert write_report(other_boards, folder).read_text("utf-8") == first


def test_a_damaged_game_is_a_clear_error(other_boards, tmp_path):
    data = StudyData(other_boards.variants, None, other_boards.games.assign(moves="a1a1", plies=1))
    with pytest.raises(AnalysisError, match="a1a1"):
        write_report(data, tmp_path)


def test_the_page_works_offline_on_a_phone(report, visit):
    page = visit(report)
    assert page.locator(".verdict h2").all_inner_texts() == ["gardner", ODD]
    assert page.locator(".verdict .sentence").first.bounding_box()["y"] < 600
    assert "3 separate runs" in page.locator(".glance").inner_text()
    assert page.locator(".glance").bounding_box()["y"] < 200
    assert page.locator(".change").count() == 2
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
