# From the repository's root: docker build -f deploy/Dockerfile -t haymaker .
FROM python:3.15-slim-bookworm AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
COPY requirements.lock ./
RUN python -m venv /opt/haymaker && /opt/haymaker/bin/pip install -r requirements.lock
COPY pyproject.toml README.md ./
COPY domain domain
COPY server server
COPY clients/python clients/python
COPY examples/encounters examples/encounters
RUN /opt/haymaker/bin/pip install --no-deps .

FROM python:3.15-slim-bookworm
RUN useradd --uid 10001 --no-log-init --no-create-home haymaker \
    && install -d -o haymaker -m 700 /data
COPY --from=build /opt/haymaker /opt/haymaker
ENV PATH=/opt/haymaker/bin:$PATH \
    HAYMAKER_HOST=0.0.0.0 \
    HAYMAKER_DATA=/data \
    HAYMAKER_LOG_FORMAT=json
USER 10001
VOLUME /data
EXPOSE 8420
HEALTHCHECK --interval=10s --timeout=5s --start-period=15s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8420/readyz')"]
ENTRYPOINT ["haymaker"]
CMD ["serve"]
