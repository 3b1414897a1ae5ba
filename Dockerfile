# Hosted judges, with Parquet, OpenTelemetry and the logins for Bedrock and Vertex.
# For local judges too: --build-arg EXTRAS="bedrock local otel parquet vertex".
FROM python:3.11-slim-bookworm AS build
ARG EXTRAS="bedrock otel parquet vertex"
WORKDIR /source
COPY requirements requirements
RUN python -m venv /opt/venire \
    && for name in base $EXTRAS; do \
        /opt/venire/bin/pip install --no-cache-dir --require-hashes --no-deps -r "requirements/$name.txt" || exit 1; \
    done
RUN python -m venv /opt/build \
    && /opt/build/bin/pip install --no-cache-dir --require-hashes --no-deps -r requirements/build.txt
COPY pyproject.toml README.md ./
COPY service service
RUN /opt/build/bin/hatchling build --target wheel \
    && /opt/venire/bin/pip install --no-cache-dir --no-deps dist/*.whl

FROM python:3.11-slim-bookworm
# The private Redis, for a container that is given no REDIS_URL; and OpenMP, which llama.cpp needs.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 redis-server \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --home-dir /data venire
COPY --from=build /opt/venire /opt/venire
ENV PATH=/opt/venire/bin:$PATH VENIRE_DATA_DIR=/data VENIRE_MODELS_DIR=/data/models
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=15s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["venire"]
# This needs VENIRE_API_KEYS, or --trust-gateway added.
CMD ["serve", "--host", "0.0.0.0"]
