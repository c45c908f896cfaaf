"""The routes that both editions serve. They import no web library, so a browser with no server can call them too."""
