"""One line for each figure."""


def figure(name: str, value: str, target: str = "", met: bool | None = None) -> None:
    verdict = {True: "met", False: "MISSED", None: ""}[None if met is None else bool(met)]
    print(f"  {name:<62} {value:>22}  {target:<20} {verdict}".rstrip(), flush=True)
