import os
import re
import signal

from checkouts import SMALL, assert_same_numbers, run, start


def test_a_killed_run_resumes_with_other_shards_and_cores_to_the_same_numbers(studied, fresh):
    config = ("--config", *SMALL, "shard_by=positive,bag")
    process = start(fresh, "--verbose", *config)
    for line in process.stdout:
        if re.search("Finished.*run_conditions", line):
            break
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    assert not (fresh / "results/photos/cotraining/runs.csv").exists()

    run(fresh, "--unlock")
    files = ["results/photos/cotraining/runs.csv", "results/selftraining/runs.csv"]
    run(fresh, *files, "--cores", "1", *config)
    assert_same_numbers(fresh, studied)
