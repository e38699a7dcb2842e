"""A report's first screen, for the terminal."""

from typing import TYPE_CHECKING

from azrun.console import console, plain, say, table

if TYPE_CHECKING:
    from azrun.studies.running import Report

MOST_ROWS = 12
MOST_NOTES = 5


def show(result: "Report") -> None:
    out = console()
    out.print()
    for index, sentence in enumerate(result.answer):
        out.print(plain(sentence, "" if index else "bold"), soft_wrap=not out.is_terminal)

    headings, *rows = result.table or _of_rule_sets(result)
    out.print()
    out.print(table(headings, rows))

    notes = result.notes[:MOST_NOTES]
    if more := len(result.notes) - len(notes):
        notes.append(f"The report has {more} more notes.")
    if notes:
        say("\n".join(["", *notes]), "yellow", to=out)
    if result.next_step:
        say(f"\n{result.next_step}", to=out)
    for path in result.proposals:
        say(f"Proposed: {path.absolute()}", to=out)
    say(f"\nReport: {result.path.absolute()}", "bold", to=out)


def _of_rule_sets(result: "Report") -> list[list[str]]:
    from analysis.wording import rough_percent

    ranked = result.summary[result.summary["headline"]].sort_values("draw_rate", kind="stable")
    rows = [
        [
            row["variant"] + " (warning)" * bool(row["warnings"]),
            f"{row['games']:,}",
            *map(rough_percent, (row["draw_rate"], row["white_score"])),
        ]
        for row in ranked.to_dict("records")
    ]
    if len(rows) > MOST_ROWS:
        half = (MOST_ROWS - 1) // 2
        rows[half:-half] = [[f"({len(rows) - 2 * half} more)", "", "", ""]]
    return [["Rule set", "Games", "Draws", "White's score"], *rows]
