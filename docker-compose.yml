name: otklik

x-otklik: &otklik
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://otklik:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres/otklik
    REDIS_URL: redis://redis:6379
    DATA_DIR: /data
    HTTP_PORT: "8080"
  # Holds the generated encryption key, which the bot and the workers must share.
  volumes: [keys:/data]
  networks: [default, stores]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  # Lets a send in progress record its outcome.
  stop_grace_period: 30s
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:8080/healthz').then((r) => process.exit(r.ok ? 0 : 1))"]
    interval: 30s
    timeout: 10s
    start_period: 30s

services:
  # Telegram allows one poller for a token, so only the workers can be scaled.
  bot:
    <<: *otklik
    command: [otklik, start, --role, bot]

  worker:
    <<: *otklik
    command: [otklik, start, --role, worker]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: otklik
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    networks: [stores]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, otklik]
      interval: 5s
      retries: 12

  redis:
    image: redis:7.4
    restart: unless-stopped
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
  keys:
  postgres:
  redis:
