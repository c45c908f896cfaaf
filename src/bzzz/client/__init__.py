"""The browser's client, whose files this module gathers for whoever serves them."""

import hashlib
import html
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Template

from bzzz import Ruleset, art
from bzzz.bots.levels import ALIASES, LADDER
from bzzz.game.formats.decoding import MAX_MEGABYTES, MAX_RECORD_MEGABYTES
from bzzz.game.ruleset.model import BUNDLED
from bzzz.locales import LANGUAGES, catalogue, text

# An installed app remembers the addresses of its manifest and icons, so these are served in `static/` itself.
UNVERSIONED = ("manifest.json", "icons/")

# A server sends its policy as a header, which a static site cannot.
_SITE_POLICY = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; worker-src 'self'; manifest-src 'self'; base-uri 'self'; form-action 'self'"
)
_FOLDER = Path(__file__).parent
_DEFAULT_LANGUAGE = "en"
# These are joined into one file, in which a later rule wins over an earlier one.
_STYLESHEETS = (
    "base",
    "lobby/home",
    "lobby/lobby",
    "rulebook/rulebook",
    "table/chat/chat",
    *(f"table/styles/{name}" for name in ("table", "prompt-bar", "sky", "meadow", "players", "results")),
    "table/styles/small-screens",
    "review/review",
    "workshop/workshop",
)
_COPIED = ("*.js", "*.png", "*.woff2", "manifest.json", "LICENSE")
# Only Python says the texts whose keys start so: they are the terminal's, the commands', the lab's and the kit's.
_UNSENT_TEXTS = re.compile(r"(cli|play|board|word|ruleset|bot|pool|tournament|lab|study|sweep|tune|env|kit)\.")
# The first is only for the type checker, and a page never imports the others.
_NOT_PRELOADED = ("lib/types.js", "boot.js", "service-worker.js")


@dataclass(frozen=True)
class Build:
    """A build is every file of the client, to be served in the folder `static/VERSION/`.

    The version is a hash of the contents, so a file at such an address never changes and may be cached for ever.
    """

    version: str
    files: Mapping[str, bytes]

    def page(self, base: str) -> bytes:
        """Returns the HTML that starts the client. `base` is the address of the home page, with its final slash."""
        template = Template(self.files["index.html"].decode())
        return template.substitute(base=html.escape(base), version=self.version).encode()

    def site_files(self) -> dict[str, bytes]:
        """Returns the files by their paths in a static site, which works under any sub-path."""
        versioned = {name: content for name, content in self.files.items() if not name.startswith(UNVERSIONED)}
        return {
            "index.html": self.page("./"),
            "version.txt": self.version.encode(),
            **{f"static/{self.version}/{name}": content for name, content in versioned.items() if name != "index.html"},
            **{f"static/{name}": content for name, content in self.files.items() if name not in versioned},
        }


@cache
def server_build() -> Build:
    """Reads the files once, so that a running server never mixes them with those of a newer installation."""
    return build()


def build(*, site: bool = False, more: Mapping[str, bytes] | None = None) -> Build:
    """Gathers the client for a server, or for the static site, with `more` files that count towards its version."""
    paths = sorted(path for pattern in _COPIED for path in _FOLDER.rglob(pattern))
    files = {path.relative_to(_FOLDER).as_posix(): path.read_bytes() for path in paths}
    unused = ("transport/", "service-worker.js") if site else ("engine/",)
    files = {name: content for name, content in files.items() if not name.startswith(unused)}
    files["style.css"] = b"".join((_FOLDER / f"{name}.css").read_bytes() for name in _STYLESHEETS)
    files["pieces.svg"] = art.pieces_sprite().encode()
    files["favicon.svg"] = art.picture(art.pieces()["icon"]).encode()
    preloaded = [name for name in files if name.endswith((".js", ".svg")) and name not in _NOT_PRELOADED]
    files["index.html"] = _template(preloaded, site).encode()
    for language in LANGUAGES:
        texts = {key: entry for key, entry in catalogue(language).items() if not _UNSENT_TEXTS.match(key)}
        files[f"locales/{language}.json"] = _json(texts).encode()
    files |= more or {}
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    return Build(hashlib.sha256(_json(hashes).encode()).hexdigest()[:12], files)


def _template(preloaded: list[str], site: bool) -> str:
    """Returns the page with everything filled in but its base and its version."""
    languages = sorted(LANGUAGES, key=lambda language: language != _DEFAULT_LANGUAGE)

    def in_every_language(key: str) -> str:
        # These show when no script runs, so nothing can choose among them.
        return " ".join(f'<span lang="{language}">{html.escape(text(language, key))}</span>' for language in languages)

    known = {
        "version": "$version",
        "site": site,
        "files": preloaded,
        "languages": {language: text(language, "language.name") for language in languages},
        "ladder": LADDER,
        "aliases": ALIASES,
        "rulesets": [{"name": name, "players": sorted(Ruleset.load(name).bees)} for name in BUNDLED],
        "megabytes": {"ruleset": MAX_MEGABYTES, "game": MAX_RECORD_MEGABYTES},
    }
    return Template((_FOLDER / "index.html").read_text(encoding="utf-8")).safe_substitute(
        build=_json(known),
        policy=f'<meta http-equiv="Content-Security-Policy" content="{_SITE_POLICY}">' if site else "",
        language=_DEFAULT_LANGUAGE,
        needs_javascript=in_every_language("app.needs_javascript"),
        not_started=in_every_language("app.not_started"),
    )


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
