# UNTESTED: this file has never been built.
#
#   docker build -t bzzz .
#   docker run -p 8277:8277 -v bzzz:/data bzzz --public-url http://192.168.1.20:8277
#
# A container does not know the address that reaches it, so give it as --public-url. Behind a proxy, add --proxy with
# Docker's network. For PostgreSQL, add -e BZZZ_DATABASE=postgresql://... before the image's name.
FROM python:3.12-slim

COPY pyproject.toml README.md LICENSE /source/
COPY src /source/src
RUN pip install --no-cache-dir "/source[lab,postgres]" && rm -r /source \
    && useradd --create-home bzzz && install -d -o bzzz /data

USER bzzz
ENV BZZZ_DATABASE=/data/tables.sqlite BZZZ_CACHE=/data/cache
VOLUME /data
EXPOSE 8277
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8277/healthz')"]
ENTRYPOINT ["bzzz", "serve", "--no-browser", "--host", "0.0.0.0", "--port", "8277"]
