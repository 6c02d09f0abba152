#!/bin/sh
# Installs an OpenAPI client generator in .tools. It pins httpx, so it gets its own environment.
set -eu
cd "$(dirname "$0")/.."
if [ ! -x .tools/openapi/bin/openapi-python-client ]; then
    .venv/bin/python -m venv .tools/openapi
    .tools/openapi/bin/python -m pip install --quiet openapi-python-client==0.29.1
fi
