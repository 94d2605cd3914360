import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

import efil


@pytest.fixture(scope="module")
def client():
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_a_survey_equals_one_process(client, tmp_path):
    whole = efil.survey(box="4x3", rank="lifespan")
    assert efil.survey(box="4x3", rank="lifespan", client=client) == whole
    assert efil.survey(box="4x3", rank="lifespan", client=client, shards=3, checkpoint=tmp_path) == whole


def test_a_census_equals_one_process(client):
    soups = {"soups": 300, "seed": "a", "symmetry": "C4_1", "census": True}
    assert efil.survey(**soups, client=client, shards=3) == efil.survey(**soups)


def test_a_count_equals_one_process(client):
    assert efil.count("glider", grid="torus:6x6", client=client) == 129489
    assert efil.count("o!", 2, client=client, shards=2).covers == efil.count("o!", 2).covers
    options = {"grid": "torus:5x5", "by_population": True}
    assert efil.count("block", **options, client=client) == efil.count("block", **options)


def test_a_find_equals_one_process_and_ends_once_it_has_enough(client):
    assert efil.find(2, box="6x6", all=True, client=client, shards=3) == efil.find(2, box="6x6", all=True)
    assert efil.find(4, box="6x7", shift=(0, 1), client=client, shards=3).status == "none"
    assert efil.find(3, box="10x10", client=client, shards=2).status == "found"


def test_reversed_boards_come_back_in_order(client):
    boards = [efil.Pattern(name, grid="torus:9x9") for name in ("glider", "block", "blinker")]
    for where in (client, None):
        found = efil.reverse(boards, [2, 1, 1], seconds_per_board=60, client=where)
        assert [efil.run(each.pattern, gens) for each, gens in zip(found, [2, 1, 1], strict=True)] == boards


def test_failures_reach_the_caller(client):
    with pytest.raises(efil.InputError, match="torus"):
        efil.count("glider", client=client)
    with pytest.raises(efil.GaveUp) as raised:
        efil.survey(soups=10**9, seed="endless", client=client, timeout=0.3)
    assert (raised.value.limit, raised.value.partial) == ("time", None)


def test_ctrl_c_stops_the_tasks_that_are_running(client):
    def running():
        return sum(client.run(lambda dask_worker: len(dask_worker.active_threads)).values())

    def interrupt():
        while running() < 2:
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    while running():
        time.sleep(0.01)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        efil.survey(soups=10**9, seed="endless", client=client, shards=2)
    # Each task would keep its worker for hours.
    assert efil.count("glider", grid="torus:5x5", client=client, timeout=120) == efil.count("glider", grid="torus:5x5")


def test_a_worker_killed_midway_changes_nothing(client):
    options = {"soups": 4000, "seed": "killed", "gens": 300}
    pids = client.run(os.getpid)
    while any(client.processing().values()):
        time.sleep(0.01)
    with ThreadPoolExecutor() as background:
        surveying = background.submit(efil.survey, **options, client=client, shards=64)
        while not (busy := [worker for worker, tasks in client.processing().items() if tasks]):
            assert not surveying.done()
        os.kill(pids[busy[0]], signal.SIGKILL)
        assert not surveying.done()
        assert surveying.result(timeout=120) == efil.survey(**options)
