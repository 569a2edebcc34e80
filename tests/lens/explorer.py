"""Reading and driving the explorer under AppTest."""

from pca_lens.web.reports import Change, Report, catch_up
from scripts.explorer import Screen


def screen(app, **choices):
    sent = [element.proto for element in app.get("bidi_component")]
    return Screen([proto.bytes for proto in sent if proto.bytes], **choices)


def headline(app):
    return screen(app).headline


def tell(app, name, value=None):
    """Reports a control's new value, or a press of a button, and reruns."""
    visit = app.session_state["visit"]
    change = Change(
        visit.last_heard + 1, str(visit.table_key), name, {} if value is None else value
    )
    catch_up(visit, Report(changes=(change,)))
    assert not app.run().exception
    return app
