# Run ./write-secrets once, put a vendor's key in vendors.env, then: docker compose up -d --wait
name: venire

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  tmpfs: [/tmp]
  logging:
    driver: local  # rotates; the default driver fills the disk

x-venire: &venire
  <<: *confined
  build: ../..
  env_file: vendors.env
  environment:
    VENIRE_CONFIG: /etc/venire/venire.toml
    VENIRE_API_KEYS: ${VENIRE_API_KEYS:?run ./write-secrets}
    REDIS_URL: redis://:${REDIS_PASSWORD:?run ./write-secrets}@redis:6379
    DATABASE_URL: postgresql://venire:${POSTGRES_PASSWORD:?run ./write-secrets}@postgresql/venire
  volumes: ["../service:/etc/venire:ro"]
  stop_grace_period: 90s
  depends_on:
    redis: {condition: service_healthy}
    postgresql: {condition: service_started}  # verdicts do not wait for history

x-api: &api
  <<: *venire
  command: [serve, --host=0.0.0.0, --port=8000, --trust-gateway, --no-worker]

services:
  gateway:
    <<: *confined
    image: nginx:1.28-alpine
    user: "101:101"
    entrypoint: [sh, /etc/gateway/start]
    environment:
      VENIRE_API_KEYS: ${VENIRE_API_KEYS:?run ./write-secrets}
      GATEWAY_REPLICAS: ${SUBNET:-172.29.86}.11:8000 ${SUBNET:-172.29.86}.12:8000
    volumes: ["../gateway:/etc/gateway:ro"]
    ports: ["${GATEWAY_ADDRESS:-127.0.0.1:8080}:8080"]
    networks: [api]
    stop_signal: SIGQUIT  # nginx finishes its requests
    stop_grace_period: 90s
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/gateway/healthz"]
      interval: 10s
    depends_on:
      api-1: {condition: service_healthy}
      api-2: {condition: service_healthy}

  # Fixed addresses, since nginx looks a name up only once, and a new container may get another.
  api-1:
    <<: *api
    networks:
      api: {ipv4_address: "${SUBNET:-172.29.86}.11"}
      store:

  api-2:
    <<: *api
    networks:
      api: {ipv4_address: "${SUBNET:-172.29.86}.12"}
      store:

  worker:
    <<: *venire
    command: [worker, --host=0.0.0.0, --port=8000]
    networks: [api, store]

  redis:
    <<: *confined
    image: redis:7.2-alpine
    user: redis
    command: [redis-server, /etc/redis/redis.conf, --requirepass, "${REDIS_PASSWORD:?run ./write-secrets}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run ./write-secrets}
    volumes: ["../redis:/etc/redis:ro", "redis:/data"]
    networks: [store]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
      start_period: 5m  # to read a large append-only file

  postgresql:
    <<: *confined
    image: postgres:17-alpine
    user: postgres
    environment:
      POSTGRES_USER: venire
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run ./write-secrets}
    tmpfs: [/tmp, "/var/run/postgresql:mode=1777"]
    shm_size: 256m
    volumes: ["postgresql:/var/lib/postgresql/data"]
    networks: [store]
    healthcheck:
      test: [CMD, pg_isready, -q, -h, 127.0.0.1, -U, venire]
      interval: 5s
      start_period: 5m  # to recover from a crash

  prometheus:
    <<: *confined
    image: prom/prometheus:v3.5.0
    volumes: ["../prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    ports: ["127.0.0.1:9090:9090"]
    networks: [api, charts]

  grafana:
    <<: *confined
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run ./write-secrets}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/venire.json
    volumes:
      - ../grafana/provisioning:/etc/grafana/provisioning:ro
      - ../grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]
    networks: [charts]

networks:
  api:
    ipam:
      config:
        - subnet: ${SUBNET:-172.29.86}.0/24
          ip_range: ${SUBNET:-172.29.86}.128/25
  store:
    internal: true
  charts:

volumes:
  redis:
  postgresql:
  prometheus:
  grafana:
