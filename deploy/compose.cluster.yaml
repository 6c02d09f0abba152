# As compose.yaml, on a Redis Cluster of three shards with a replica each. Fill in .env, and run:
# docker compose --file compose.cluster.yaml up -d --build
x-node: &node
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    HAYMAKER_STORE: redis+cluster://:${REDIS_PASSWORD:?set it in .env}@redis1:6379,redis2:6379,redis3:6379
    HAYMAKER_REPLICAS: ${HAYMAKER_REPLICAS:-1}
    HAYMAKER_HOST_KEY: ${HAYMAKER_HOST_KEY:?set it in .env}
    HAYMAKER_PUBLIC_URL: https://${HAYMAKER_DOMAIN:?set it in .env}
    HAYMAKER_METRICS_KEY: ${HAYMAKER_METRICS_KEY:-}
    HAYMAKER_ALLOW_ORIGIN: ${HAYMAKER_ALLOW_ORIGIN:-}
    HAYMAKER_WEBHOOK_HOSTS: ${HAYMAKER_WEBHOOK_HOSTS:-}
    HAYMAKER_WORKERS: ${HAYMAKER_WORKERS:-1}
  depends_on:
    form-cluster:
      condition: service_completed_successfully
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

x-redis: &redis
  image: redis:7.4-alpine
  command:
    - redis-server
    - /etc/haymaker-redis.conf
    - --requirepass
    - ${REDIS_PASSWORD:?set it in .env}
    - --masterauth
    - ${REDIS_PASSWORD:?set it in .env}
    - --maxmemory
    - ${REDIS_MEMORY:-1gb}
    - --cluster-enabled
    - "yes"
    - --cluster-node-timeout
    - "5000"
    - --repl-diskless-sync-delay
    - "0"
  stop_grace_period: 60s
  restart: unless-stopped

services:
  node1: *node
  node2: *node

  # Members remember each other by address, so each keeps its own across a restart.
  redis1:
    <<: *redis
    volumes: ["./redis.conf:/etc/haymaker-redis.conf:ro", "redis1:/data"]
    networks: {store: {ipv4_address: "${REDIS_NETWORK:-172.29.84}.11"}}
  redis2:
    <<: *redis
    volumes: ["./redis.conf:/etc/haymaker-redis.conf:ro", "redis2:/data"]
    networks: {store: {ipv4_address: "${REDIS_NETWORK:-172.29.84}.12"}}
  redis3:
    <<: *redis
    volumes: ["./redis.conf:/etc/haymaker-redis.conf:ro", "redis3:/data"]
    networks: {store: {ipv4_address: "${REDIS_NETWORK:-172.29.84}.13"}}
  redis4:
    <<: *redis
    volumes: ["./redis.conf:/etc/haymaker-redis.conf:ro", "redis4:/data"]
    networks: {store: {ipv4_address: "${REDIS_NETWORK:-172.29.84}.14"}}
  redis5:
    <<: *redis
    volumes: ["./redis.conf:/etc/haymaker-redis.conf:ro", "redis5:/data"]
    networks: {store: {ipv4_address: "${REDIS_NETWORK:-172.29.84}.15"}}
  redis6:
    <<: *redis
    volumes: ["./redis.conf:/etc/haymaker-redis.conf:ro", "redis6:/data"]
    networks: {store: {ipv4_address: "${REDIS_NETWORK:-172.29.84}.16"}}

  form-cluster:
    image: redis:7.4-alpine
    command:
      - sh
      - /form-cluster.sh
      - ${REDIS_NETWORK:-172.29.84}.11:6379
      - ${REDIS_NETWORK:-172.29.84}.12:6379
      - ${REDIS_NETWORK:-172.29.84}.13:6379
      - ${REDIS_NETWORK:-172.29.84}.14:6379
      - ${REDIS_NETWORK:-172.29.84}.15:6379
      - ${REDIS_NETWORK:-172.29.84}.16:6379
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    volumes:
      - ./form-cluster.sh:/form-cluster.sh:ro
    depends_on: [redis1, redis2, redis3, redis4, redis5, redis6]
    networks: [store]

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
    ipam:
      config:
        # Other containers get addresses from the upper half, so none can take a member's.
        - subnet: ${REDIS_NETWORK:-172.29.84}.0/24
          ip_range: ${REDIS_NETWORK:-172.29.84}.128/25

volumes:
  redis1: {}
  redis2: {}
  redis3: {}
  redis4: {}
  redis5: {}
  redis6: {}
  certificates: {}
