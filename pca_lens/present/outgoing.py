"""What leaves with a link or a live page, and the sentences that say so."""

from dataclasses import replace

from pca_core.analysis import Analysis
from pca_core.notices import N_, Nn_, Notice, Phrase, Value, listing
from pca_lens.choices import Views
from pca_lens.present.charts.points import colour_column
from pca_lens.present.charts.style import ChartStyle
from pca_lens.present.plotted_columns import plotted_columns, shows_watched_rows
from pca_lens.present.translator import LANGUAGES, Translator
from pca_lens.sharing.excerpt import Excerpt, Extras
from pca_lens.sharing.notes import notes_on
from pca_lens.sharing.payload import Snapshot


def excerpt_of(
    analysis: Analysis, views: Views, page: str = "", extras: Extras | None = None
) -> Excerpt:
    """Return what the picture on a `page` needs. All that is passed on is made from this."""
    # The recipient's table has other columns, from which the app might pick another.
    views = views.changed(colour=colour_column(analysis.table, views.view.colour) or "")
    pictured = plotted_columns(analysis, views, page, ChartStyle(Translator()))
    extras = extras or Extras()
    if shows_watched_rows(analysis, views, page):
        extras = replace(extras, left_out_rows=True)
    return Excerpt(analysis, views, pictured, extras)


def snapshot_of(excerpt: Excerpt, name: str, translator: Translator) -> Snapshot:
    """Return the excerpt of the table called `name`, ready to be packed."""
    notes = notes_on(excerpt, lambda notice: in_every_language(notice, translator))
    return Snapshot(name, *excerpt.table(), excerpt.choices(), notes)


def in_every_language(message: Notice | Phrase, translator: Translator) -> dict[str, str]:
    return {code: replace(translator.plain, language=code).say(message) for code in LANGUAGES}


def contents(snapshot: Snapshot, excerpt: Excerpt) -> tuple[Phrase, ...]:
    """Say what a snapshot holds, by its own rows and columns, and what the sender has besides."""
    frame, label = snapshot.frame, snapshot.schema.label
    numbering = None if label in excerpt.columns else label
    added = [name for name in frame if name not in excerpt.inputs and name != numbering]
    count = len(excerpt.inputs.intersection(frame))
    columns = (Phrase(N_("the {count} columns of the analysis"), {"count": count}), *added)
    text = N_("Whoever gets it can see {rows} rows of {columns}.")
    said = [Phrase(text, {"rows": len(frame), "columns": listing(columns, len(columns))})]
    if numbering and (named := int((frame[numbering] != (excerpt.rows + 1).astype(str)).sum())):
        wording = Nn_(
            "It gives {column} for the {count} row that the figure labels.",
            "It gives {column} for the {count} rows that the figure labels.",
        )
        said.append(Phrase(wording, {"count": named, "column": numbering}))
    if where := excerpt.analysis.fit.preparation.where:
        said.append(Phrase(N_("It says what the filter was: {conditions}."), {"conditions": where}))
    absent: list[Value] = [name for name in excerpt.own_columns if name not in frame]
    if rows := len(excerpt.analysis.table.frame) - len(frame):
        wording = Nn_("{count} left-out row", "{count} left-out rows")
        absent.insert(0, Phrase(wording, {"count": rows}))
    if absent:
        things = listing(tuple(absent), len(absent))
        said.append(Phrase(N_("Not in it: {things}."), {"things": things}))
    return tuple(said)
