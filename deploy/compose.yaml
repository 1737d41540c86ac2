# Two replicas on one PostgreSQL, at http://localhost:8081 and http://localhost:8082.
#
#   GRIDWAY_API_KEYS=some-key POSTGRES_PASSWORD=some-password docker compose --file deploy/compose.yaml up --build
#
# The password goes into an address, so keep it to letters, digits and dashes.

# The name of the volume starts with this.
name: gridway

x-replica: &replica
  build: ..
  environment:
    GRIDWAY_STORE: postgres://gridway:${POSTGRES_PASSWORD:?choose a password for the database}@postgres/gridway
    GRIDWAY_API_KEYS: ${GRIDWAY_API_KEYS:?choose a key for the game servers}
    # Without a value, it is passed on only if it is set.
    GRIDWAY_READ_KEYS:
    GRIDWAY_LOG_FORMAT: json
  depends_on:
    postgres:
      condition: service_healthy
  read_only: true
  cap_drop: [ALL]
  restart: unless-stopped

services:
  gridway-1:
    <<: *replica
    ports: ["127.0.0.1:8081:8080"]

  gridway-2:
    <<: *replica
    ports: ["127.0.0.1:8082:8080"]

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: gridway
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes: ["maps:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, as the server that sets up a new database listens only on a Unix socket.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "gridway"]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  maps:
