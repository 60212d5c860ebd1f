import threading

import pytest
from PySide6.QtCore import QObject

from nbgui.ui.shell.jobs import Jobs, Lane


@pytest.fixture
def jobs(application):
    jobs = Jobs()
    yield jobs
    assert jobs.shut_down(30)


@pytest.fixture
def gate(jobs):
    gate = threading.Event()
    yield gate
    gate.set()


def test_a_flood_of_jobs_shares_a_few_threads_and_holds_up_no_other_lane(jobs, gate, qtbot):
    begun, results = [], []

    def work(_progress):
        begun.append(threading.get_ident())
        gate.wait(60)

    for number in range(100):
        jobs.start(jobs, f"long {number}", work, results.append, title="Training")
    jobs.start(jobs, "save", lambda _: "saved", results.append, title="Saving", lane=Lane.SAVE)
    jobs.start(jobs, "quick", lambda _: "drawn", results.append)
    qtbot.waitUntil(lambda: len(results) == 2 and len(begun) >= 6)
    assert len(begun) == 6
    gate.set()
    qtbot.waitUntil(lambda: jobs.idle, timeout=60_000)
    assert len(results) == 102 and len(set(begun)) <= 17


def test_a_page_of_plots_leaves_room_in_its_lane(jobs, gate, qtbot):
    results = []
    for _ in range(20):
        jobs.start(QObject(jobs), "draw", lambda _: gate.wait(60), results.append)
    jobs.start(jobs, "explain", lambda _: "explained", results.append)
    qtbot.waitUntil(lambda: results == ["explained"])


def test_cancel_spares_a_save_while_other_work_is_shown(jobs, gate, qtbot):
    results = []
    jobs.start(jobs, "train", lambda _: gate.wait(60) and "trained", results.append, title="Training")
    jobs.start(jobs, "save", lambda _: gate.wait(60) and "saved", results.append, title="Saving", lane=Lane.SAVE)
    jobs.cancel_shown()
    gate.set()
    qtbot.waitUntil(lambda: jobs.idle)
    assert results == ["saved"]
