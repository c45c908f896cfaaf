import subprocess
import sys

LATE_BOT = """
import threading
from bzzz.cli.output import running_bots
with running_bots():
    print("early")
    late = threading.Thread(target=print, args=["late"])
late.start()
late.join()
print("results")
"""


def test_a_bot_that_still_prints_after_the_games_stays_out_of_the_results():
    done = subprocess.run([sys.executable, "-c", LATE_BOT], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("results\n", "early\nlate\n")
