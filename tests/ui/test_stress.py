from benchmarks.stress import Driver

WANTED = {"open", "edit", "change kind", "undo", "cancel", "switch page", "save", "poke", "close during a job"}


def test_a_short_random_run_finds_no_fault(application, tmp_path):
    driver = Driver(tmp_path, seed=1, lockstep=True)
    with driver.at_work():
        while driver.done.total() < 150 or WANTED - driver.done.keys():
            driver.act()
        driver.check()
        driver.window.restyle("zoom", "1.0")  # the zoom outlasts the window
    assert not any(driver.faults.values()), driver.faults
