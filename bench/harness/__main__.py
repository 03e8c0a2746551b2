"""Measure Mailvane beside its peers, on the corpora in $MAILVANE_CORPORA."""

import argparse
import functools
import json
import subprocess
import sys
import time
import traceback
from typing import Callable, Optional

from harness import (
    command_speed, mailboxes, milter_speed, papers, product, quality, retraining, routes, scaling,
    unsorted,
)
from harness.corpora import LABELLED, USERS, corpus
from harness.report import Figures
from harness.support import BUILD, SOURCE

# A measure yields figures, or prints its own results. Its docstring describes it.
Measure = Callable[[], Optional[Figures]]
DEFAULT_GROUPS = ["speed", "quality", "mailboxes", "scaling"]


def script(name: str, *arguments: object) -> None:
    subprocess.run([sys.executable, SOURCE / "bench" / name, *map(str, arguments)], check=True)


def limits() -> None:
    """the CPU and memory that hostile messages cost"""
    script("limits.py")


def soak() -> None:
    """200,000 messages through the milter, with model swaps and broken connections"""
    script("soak.py", "--build", BUILD, corpus("20news/train"), corpus("20news/test"))


def nights() -> None:
    """30 nights of retraining on the model's own verdicts"""
    script("nights.py")


def measure_groups(sample: Optional[int]) -> dict[str, dict[str, Measure]]:
    sr_paper = functools.update_wrapper(functools.partial(papers.sr_paper, sample), papers.sr_paper)
    return {
        "speed": {
            "fasttext": command_speed.fasttext,
            "bogofilter": command_speed.bogofilter,
            "icu": command_speed.icu,
            "milter": milter_speed.header_only,
            "rspamd": milter_speed.rspamd,
            "latency": milter_speed.latency,
            "postfix": milter_speed.postfix,
            "train": command_speed.train,
            "train-tuned": command_speed.train_tuned,
            "filter": command_speed.one_shot,
            "size": milter_speed.size,
        },
        "quality": {
            "accuracy": quality.accuracy,
            "confidence": quality.confidence,
            "unfamiliar": quality.unfamiliar,
            "scarce": quality.scarce,
            "korean": quality.korean,
            "parts": quality.parts,
        },
        "mailboxes": {
            "replay": mailboxes.replay,
            "inbox": mailboxes.inbox,
            "modest": mailboxes.modest,
            "flood": mailboxes.flood,
            "crutch": mailboxes.crutch,
        },
        "routes": {"threads": routes.threads, "off-topic": routes.off_topic},
        "unsorted": {
            "few-labels": unsorted.few_labels,
            "no-harm": unsorted.no_harm,
            "foreign": unsorted.foreign,
            "groups": unsorted.groups,
            "chosen": unsorted.chosen_labels,
            "large-pile": unsorted.large_pile,
        },
        "scaling": {
            "categories": scaling.category_counts,
            "growth": scaling.growth,
            "commands": scaling.commands,
            "unchanged": retraining.unchanged,
            "million": scaling.million,
        },
        "papers": {"imcm-paper": papers.imcm_paper, "sr-paper": sr_paper},
        "endurance": {"limits": limits, "soak": soak, "nights": nights},
    }


def parse_options() -> argparse.Namespace:
    listing = "\n".join(
        f"{group}:\n" + "".join(f"  {name:<12}{run.__doc__}\n" for name, run in measures.items())
        for group, measures in measure_groups(None).items())
    parser = argparse.ArgumentParser(prog="bench/run [--build DIR]", description=__doc__,
                                     epilog=listing,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", metavar="NAME", nargs="*", default=DEFAULT_GROUPS,
                        help=f"a measure or a group (default: {' '.join(DEFAULT_GROUPS)})")
    parser.add_argument("--sample", metavar="N", type=int,
                        help="for sr-paper, use only N test messages")
    parser.add_argument("--alone", action="store_true", help="leave out the peers' accuracy")
    parser.add_argument("--only", metavar="NAME", action="append", default=[],
                        choices=["enron", *LABELLED, *USERS],
                        help="only this corpus, or this user of enron; may be repeated")
    parser.add_argument("--fit", metavar="JSON", type=json.loads, default={},
                        help="keys of the configuration's `fit` section")
    options = parser.parse_intermixed_args()
    product.options.alone, product.options.only = options.alone, options.only
    product.options.fit = options.fit
    if options.sample is not None and options.sample < 1:
        parser.error("--sample needs at least one message")
    groups = measure_groups(options.sample)
    every = {name: run for measures in groups.values() for name, run in measures.items()}
    choices = {**groups, **{name: {name: run} for name, run in every.items()}}
    if unknown := set(options.names) - set(choices):
        parser.error(f"no such measure: {', '.join(unknown)}; see --help")
    options.measures = {name: run for word in options.names for name, run in choices[word].items()}
    return options


def passes(measure: Measure) -> bool:
    passed = True
    try:
        for figure in measure() or []:
            print(figure, flush=True)
            passed &= figure.reaches(figure.floor)
    except KeyboardInterrupt:
        raise
    except BaseException:  # the test suite's helpers raise pytest's outcomes
        traceback.print_exc(limit=-3)
        return False
    return passed


def main() -> None:
    failed = []
    for name, measure in parse_options().measures.items():
        print(f"\n{name}: {measure.__doc__}", flush=True)
        start = time.monotonic()
        if not passes(measure):
            failed.append(name)
        print(f"  ({time.monotonic() - start:.0f} s)", file=sys.stderr, flush=True)
    if failed:
        sys.exit(f"\nBelow a floor, or not measured: {' '.join(failed)}")


main()
