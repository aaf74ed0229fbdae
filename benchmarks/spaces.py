"""What it costs to build a large mixture and to refuse a huge grid, each as a whole process, best of five.

python benchmarks/spaces.py
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from process import ADVISOR, advisor, measure

HUGE = [f"--grid={name}=0:1:100" for name in "abcdef"]
EXPECT_REFUSAL = "import subprocess, sys; sys.exit(subprocess.run(sys.argv[1:], capture_output=True).returncode != 2)"

if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        starts = [("init", Path(scratch, str(run)), "--outcome", "gels") for run in range(5)]
        refusals = [measure(sys.executable, "-S", "-c", EXPECT_REFUSAL, ADVISOR, *start, *HUGE) for start in starts]
        print("10^12 points refused:", min(refusals))
        print("53,130 points built:", min(advisor(*start, "--mixture", "A,B,C,D,E,F=100:5") for start in starts))
        print("import pandas:", min(measure(sys.executable, "-c", "import pandas") for _ in starts))
