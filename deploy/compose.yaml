# The whole casino on one Docker host. See docs/operators/deploying.md.
name: open-baccarat

x-casino: &casino
  image: open-baccarat
  pull_policy: never
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: .env
  environment: &environment
    CASINO_SECRET_KEY: ${CASINO_SECRET_KEY:?Set it in deploy/.env}
    CASINO_ALLOWED_HOSTS: ${CASINO_ALLOWED_HOSTS:?Set it in deploy/.env}
    CASINO_TRUSTED_PROXIES: 172.29.21.2
    DATABASE_URL: postgresql://casino_app:${POSTGRES_APP_PASSWORD:-${POSTGRES_PASSWORD}}@postgres/casino
    # env_file would hand the owner's password and the seals' key to every container.
    POSTGRES_PASSWORD: ""
    CASINO_SEAL_KEY: ""
    CELERY_BROKER_URL: redis://redis:6379/0
  volumes:
    - files:/var/lib/casino/files
  depends_on:
    prepare: {condition: service_completed_successfully}

x-heartbeat: &heartbeat
  test: find "$$CASINO_HEARTBEAT_FILE" -mmin -1 | grep -q .
  interval: 15s
  start_period: 60s

services:
  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    # A failing statement, or its row, may hold a seed.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse -c max_connections=200
    shm_size: 256mb
    environment:
      POSTGRES_USER: casino
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in deploy/.env}
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U casino
      interval: 5s
      start_period: 60s

  app-role:
    image: postgres:15-bookworm
    command: psql --quiet --host postgres --username casino --file /app-role.sql
    environment:
      PGPASSWORD: ${POSTGRES_PASSWORD}
      APP_PASSWORD: ${POSTGRES_APP_PASSWORD:-${POSTGRES_PASSWORD}}
    volumes:
      - ./app-role.sql:/app-role.sql:ro
    depends_on:
      postgres: {condition: service_healthy}

  redis:
    image: redis:7-bookworm
    restart: unless-stopped
    # Jobs are requeued from the database, so the broker keeps nothing.
    command: [redis-server, --save, ""]
    healthcheck:
      test: redis-cli ping
      interval: 5s

  prepare:
    <<: *casino
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: prepare --grant casino_app
    restart: "no"
    environment:
      <<: *environment
      DATABASE_URL: postgresql://casino:${POSTGRES_PASSWORD}@postgres/casino
    volumes:
      - files:/var/lib/casino/files
      - backups:/backups
    depends_on:
      app-role: {condition: service_completed_successfully}
      redis: {condition: service_healthy}

  web:
    <<: *casino
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 60s

  runner:
    <<: *casino
    command: runner
    healthcheck: *heartbeat

  worker:
    <<: *casino
    command: worker
    environment:
      <<: *environment
      CASINO_SEAL_KEY: ${CASINO_SEAL_KEY:-}
    healthcheck: *heartbeat

  beat:
    <<: *casino
    command: beat
    healthcheck: *heartbeat

  proxy:
    image: nginx:stable
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    volumes:
      - ./nginx-main.conf:/etc/nginx/nginx.conf:ro
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ./tls:/etc/nginx/tls:ro
    networks:
      default: {ipv4_address: 172.29.21.2}
      edge:
    depends_on:
      # nginx looks the web servers up once, so it restarts with them.
      web: {condition: service_healthy, restart: true}

networks:
  default:
    ipam:
      config:
        - {subnet: 172.29.21.0/24, ip_range: 172.29.21.128/25, gateway: 172.29.21.1}
  # Without IPv6 here, Docker relays IPv6 visitors over IPv4, and they all get the gateway's address.
  edge:
    enable_ipv6: true
    ipam:
      config:
        - subnet: fd6f:62ac:ca7a::/64

volumes:
  database:
  files:
  backups:
