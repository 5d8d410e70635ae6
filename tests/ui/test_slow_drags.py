"""A slider whose fit cannot keep up with a drag waits for its release."""

import json

from tests.lab import Lab


def test_a_slow_fit_is_left_for_the_release():
    lab = Lab("clustering?dataset=blobs&data_seed=77&k=3")
    (follow,) = lab.panel.followers
    assert json.loads(follow("n_init", 7, (), 60))["frames"][0]["numbers"][0][1] == "3"
    assert follow("n_init", 9, (), -1) is None
    assert lab.set(n_init=9).results()["params"]["n_init"] == 9
    assert follow("n_init", 9, (), -1) is not None  # now it is only looked up
