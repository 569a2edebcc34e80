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
