"""What hostile mail costs `mailvane classify`, beyond what a one-line message does.

    bench/run limits
    PYTHONPATH=tests /usr/bin/python3 bench/limits.py -m MODEL

Every message must get a verdict that names the right limit, under caps on memory and time. None
of up to 10 MB may cost more than 50 ms of CPU or 4 MB. Exits with 1 if one does.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from harness.files import scratch
from harness.support import BUILD, SOURCE
from harness.usage import timed_with_peak
from hostile_mail import LARGEST, MB, SHAPES, Shape, mail

PROGRAM = BUILD / "mailvane"
CAPS = ["prlimit", f"--data={256 * MB}", "--cpu=5"]
CPU_FLOOR = 0.050
MEMORY_FLOOR = 4 * MB
ROUNDS = 3
# In several scripts, so that ICU's code and rules count as the program's, which loads them once.
ONE_LINE = "A few words, caf\u00e9, 今天天气很好, カタカナの言葉, สวัสดีครับ\n".encode()


def classify(model: Path, message: bytes) -> tuple[list[str], float, float]:
    """The limits that the verdict names, and the least CPU seconds and peak bytes of some runs."""
    path = scratch() / "hostile.eml"
    path.write_bytes(message)
    command = [*CAPS, str(PROGRAM), "classify", "--json", "-m", str(model), str(path)]
    verdict = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    runs = [timed_with_peak(command) for _ in range(ROUNDS)]
    path.unlink()
    return verdict["limits"], min(usage.cpu for usage, _ in runs), min(peak for _, peak in runs)


def try_shape(model: Path, shape: Shape, idle_cpu: float, idle_peak: float) -> bool:
    message = shape.build()
    limits, cpu, peak = classify(model, message)
    cpu, peak = max(cpu - idle_cpu, 0), max(peak - idle_peak, 0)
    named = shape.limit in limits if shape.limit else not limits
    passed = named and peak <= MEMORY_FLOOR and cpu <= CPU_FLOOR * max(len(message) / LARGEST, 1)
    print(f"{shape.name:30} {len(message) / MB:7.1f} {cpu * 1000:7.1f} {peak / MB:7.1f}  "
          f"{','.join(limits) or '-':14}{'' if passed else 'FAILED'}".rstrip(), flush=True)
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-m", "--model", type=Path, help="default: one of the sample archive")
    model = parser.parse_args().model
    if model is None:
        model = scratch() / "model"
        subprocess.run([PROGRAM, "train", "-m", model, SOURCE / "packaging/sample/train"],
                       check=True, capture_output=True)
    _, idle_cpu, idle_peak = classify(model, mail(b"", ONE_LINE))
    print(f"{'message':30} {'size MB':>7} {'CPU ms':>7} {'MB used':>7}  limits named")
    return 0 if all([try_shape(model, shape, idle_cpu, idle_peak) for shape in SHAPES]) else 1


if __name__ == "__main__":
    sys.exit(main())
