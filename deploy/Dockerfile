# From the repository's root: docker build -f deploy/Dockerfile -t deskhand .

FROM python:3.11-slim-bookworm AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
RUN python -m venv /opt/deskhand
# PyPI's torch brings gigabytes of GPU libraries. Its other dependencies come with Deskhand's.
# Where this index is out of reach, build with --build-arg TORCH_INDEX=off.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
COPY constraints.txt /src/
RUN [ "$TORCH_INDEX" = off ] || /opt/deskhand/bin/pip install --no-deps \
    --index-url "$TORCH_INDEX" --constraint /src/constraints.txt torch
COPY . /src
RUN /opt/deskhand/bin/pip install --constraint /src/constraints.txt /src

FROM python:3.11-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --user-group --create-home deskhand \
    && install -d -o deskhand -g deskhand -m 700 /data /cache
COPY --from=build /opt/deskhand /opt/deskhand
ENV PATH=/opt/deskhand/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    DESKHAND_HOME=/data \
    DESKHAND_CACHE=/cache/deskhand \
    HF_HOME=/cache/huggingface \
    DESKHAND_HTTP_HOST=0.0.0.0 \
    DESKHAND_HTTP_PORT=8720 \
    DESKHAND_LOG_FORMAT=json
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /data
VOLUME ["/data", "/cache"]
EXPOSE 8720
HEALTHCHECK --interval=30s --timeout=10s --start-period=2m \
    CMD ["python", "-c", "import http.client, os, sys; web = http.client.HTTPConnection('127.0.0.1', int(os.environ['DESKHAND_HTTP_PORT']), timeout=5); web.request('GET', '/healthz'); sys.exit(web.getresponse().status != 200)"]
ENTRYPOINT ["deskhand"]
CMD ["run"]
