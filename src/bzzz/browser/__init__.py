"""The edition that runs wholly in a browser: the table service under Pyodide, and the build of the static site."""
