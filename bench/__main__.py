"""Runs each measure in a process of its own, so that none pays for another's memory."""

import subprocess
import sys

MEASURES = ("engine", "files", "bots", "lab", "tournament", "envs", "client", "site", "server")


def main() -> int:
    asked = sys.argv[1:] or MEASURES
    if unknown := set(asked) - set(MEASURES):
        sys.exit(f"There is no measure {', '.join(sorted(unknown))}. There are: {', '.join(MEASURES)}.")
    failed = False
    for name in asked:
        print(name, flush=True)
        failed |= subprocess.run([sys.executable, "-m", f"bench.{name}"], check=False).returncode != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
