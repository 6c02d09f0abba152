# Copy env.example to .env, fill it in, and run: docker compose up -d --build
x-node: &node
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    HAYMAKER_STORE: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379
    HAYMAKER_HOST_KEY: ${HAYMAKER_HOST_KEY:?set it in .env}
    HAYMAKER_PUBLIC_URL: https://${HAYMAKER_DOMAIN:?set it in .env}
    HAYMAKER_METRICS_KEY: ${HAYMAKER_METRICS_KEY:-}
    HAYMAKER_ALLOW_ORIGIN: ${HAYMAKER_ALLOW_ORIGIN:-}
    HAYMAKER_WEBHOOK_HOSTS: ${HAYMAKER_WEBHOOK_HOSTS:-}
    HAYMAKER_WORKERS: ${HAYMAKER_WORKERS:-1}
  depends_on:
    redis:
      condition: service_healthy
  networks: [front, store]
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  ulimits:
    nofile: 65536
  stop_grace_period: 30s
  restart: unless-stopped

services:
  node1: *node
  node2: *node

  redis:
    image: redis:7.4-alpine
    command:
      - redis-server
      - /etc/haymaker-redis.conf
      - --requirepass
      - ${REDIS_PASSWORD:?set it in .env}
      - --maxmemory
      - ${REDIS_MEMORY:-1gb}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 2s
      retries: 150
    volumes:
      - ./redis.conf:/etc/haymaker-redis.conf:ro
      - fights:/data
    networks: [store]
    stop_grace_period: 60s
    restart: unless-stopped

  proxy:
    image: caddy:2-alpine
    environment:
      HAYMAKER_DOMAIN: ${HAYMAKER_DOMAIN:?set it in .env}
      HAYMAKER_NODES: node1:8420 node2:8420
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks: [front]
    ulimits:
      nofile: 131072
    restart: unless-stopped

networks:
  front: {}
  store:
    internal: true

volumes:
  fights: {}
  certificates: {}
