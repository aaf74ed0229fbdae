"""Running the installed command as a user would, and measuring the whole process."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ADVISOR = Path(sys.executable).with_name("advisor")
# A child inherits its parent's peak memory, so a small process stands between this script and the command.
LAUNCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps([time.perf_counter() - start, megabytes]))
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def measure(*command: object) -> Cost:
    launch = [sys.executable, "-S", "-c", LAUNCHER, *map(str, command)]
    return Cost(*json.loads(subprocess.run(launch, check=True, stdout=subprocess.PIPE).stdout))


def advisor(*words: object) -> Cost:
    return measure(ADVISOR, *words)
