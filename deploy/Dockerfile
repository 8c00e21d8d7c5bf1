# Build from the root of the checkout: docker build -f deploy/Dockerfile -t open-baccarat .
FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/casino
COPY requirements/base.txt /src/requirements/
RUN /opt/casino/bin/pip install --no-cache-dir -r /src/requirements/base.txt
COPY . /src
RUN /opt/casino/bin/pip install --no-cache-dir --no-deps /src

FROM python:3.11-slim-bookworm
# For `casino backup`. pg_dump must be at least as new as the server in compose.yaml.
RUN apt-get update \
    && apt-get install -y --no-install-recommends postgresql-client-15 \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --system --uid 10001 --home-dir /var/lib/casino casino \
    && install -d -o casino -g casino -m 700 /var/lib/casino /var/lib/casino/files /backups
COPY --from=build /opt/casino /opt/casino
ENV PATH=/opt/casino/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    CASINO_HOME=/var/lib/casino \
    CASINO_MODE=production \
    CASINO_HEARTBEAT_FILE=/tmp/heartbeat
USER 10001
WORKDIR /var/lib/casino
# In the image, so that each container has the static files of its own release.
RUN casino shell --no-imports -c "from casino.http import assets; assets.collect_if_changed()"
EXPOSE 8000
ENTRYPOINT ["casino"]
CMD ["web", "--host", "0.0.0.0", "--port", "8000"]
