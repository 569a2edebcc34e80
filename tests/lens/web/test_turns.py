"""The rest of a scene waits for first pictures and for other scenes, but not for ever."""

from concurrent.futures import ThreadPoolExecutor, wait

from pca_lens.server import jobs


def test_a_scene_waits_its_turn_unless_the_one_before_takes_long(monkeypatch):
    drawing = jobs._Drawing()

    def second_scene():
        with drawing.queued():
            return "built"

    monkeypatch.setattr(jobs, "MAX_HOLD_SECONDS", 600)
    with ThreadPoolExecutor(1) as pool, drawing.queued():
        second = pool.submit(second_scene)
        assert not wait([second], 0.2).done
        monkeypatch.setattr(jobs, "MAX_HOLD_SECONDS", 0)
        assert second.result(30) == "built"


def test_a_part_is_built_after_the_pages_being_drawn(monkeypatch):
    drawing = jobs._Drawing()
    monkeypatch.setattr(jobs, "MAX_PAUSE_SECONDS", 30)
    with ThreadPoolExecutor(1) as pool:
        with drawing.marked(True):
            part = pool.submit(drawing.after_pages, lambda: "built")
            assert not wait([part], 0.2).done
        assert part.result(10) == "built"


def test_a_crowd_is_several_visitors_at_once_not_one_who_is_busy(monkeypatch):
    drawing = jobs._Drawing()
    monkeypatch.setattr(jobs, "CROWD_SECONDS", 600)

    def is_crowded_after(visitors):
        for visitor in visitors:
            monkeypatch.setattr(jobs.internals, "session_id", lambda visitor=visitor: visitor)
            with drawing.page():
                pass
        return drawing.is_crowded

    assert not is_crowded_after("aaaaab")
    assert is_crowded_after("c")
    monkeypatch.setattr(jobs, "CROWD_SECONDS", -1)
    assert not drawing.is_crowded
