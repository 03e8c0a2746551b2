"""A short run of bench/soak.py, which tests/run repeats under ThreadSanitizer."""

import json
import sys

from support.programs import BUILD, SAMPLE_TRAIN, SAMPLE_UNSEEN, SOURCE, run


def test_short_soak():
    sizes = "--messages 3000 --connections 20 --swaps 10 --open-connections 100 --models 200"
    result = run(
        sys.executable, SOURCE / "bench/soak.py", SAMPLE_TRAIN, SAMPLE_UNSEEN,
        "--build", BUILD, "--ignore-cost", "--quiet-sessions", 20, *sizes.split(),
        # GLib's own allocator hands memory between threads where sanitizers cannot see it.
        env={"G_SLICE": "always-malloc"}, timeout=600,
    )
    figures = json.loads(result.stdout)
    assert figures["swaps"]["messages"] >= 3000
    assert figures["swaps"]["swaps"] == 10
    assert figures["quiet_unix"]["quiet_spells"] > 0 and figures["quiet_tcp"]["quiet_spells"] > 0
    assert figures["models"]["messages"] == 600
