name: otklik

# Docker's default driver never rotates a log.
x-logging: &logging
  driver: local

x-settings: &settings
  DATABASE_URL: postgres://otklik:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres/otklik
  REDIS_URL: redis://redis:6379
  DATA_DIR: /data
  HTTP_PORT: "8080"

x-otklik: &otklik
  build: .
  init: true
  restart: unless-stopped
  logging: *logging
  env_file: .env
  environment: *settings
  # Holds the generated encryption key, which the bot and the workers must share.
  volumes: [keys:/data]
  networks: [default, stores]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  # Five seconds more than Otklik gives a send in progress to record its outcome. The two parts add up.
  stop_grace_period: ${SHUTDOWN_SECONDS:-25}s5s
  # Compose restarts nothing for being unhealthy, so the stricter check is safe, and `up --wait` means "working".
  healthcheck:
    test:
      - CMD
      - node
      - -e
      - >-
        fetch('http://127.0.0.1:8080/readyz')
        .then(async (r) => { console.log(await r.text()); process.exit(r.ok ? 0 : 1) })
    interval: 15s
    timeout: 10s
    retries: 4
    # A new container may wait for another's migrations.
    start_period: 2m

services:
  # Telegram allows one poller for a token, so only the workers can be scaled.
  bot:
    <<: *otklik
    command: [otklik, start, --role, bot]
    # For the proxy. No port is published, so only this file's containers can reach it.
    environment: { <<: *settings, HTTP_HOST: 0.0.0.0 }

  worker:
    <<: *otklik
    command: [otklik, start, --role, worker]

  # The pages over HTTPS at WEB_URL: `docker compose --profile https up -d`.
  proxy:
    profiles: [https]
    image: caddy:2
    restart: unless-stopped
    logging: *logging
    environment:
      WEB_URL: ${WEB_URL:-https://localhost}
    ports: ["80:80", "443:443"]
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data]

  postgres:
    image: postgres:17
    restart: unless-stopped
    logging: *logging
    environment:
      POSTGRES_USER: otklik
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    networks: [stores]
    # For its last checkpoint, without which the next start must replay the log.
    stop_grace_period: 1m
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, otklik]
      interval: 5s
      retries: 12

  redis:
    image: redis:7.4
    restart: unless-stopped
    logging: *logging
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    volumes: [redis:/data]
    networks: [stores]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      retries: 12

networks:
  stores:
    internal: true

volumes:
  certificates:
  keys:
  postgres:
  redis:
