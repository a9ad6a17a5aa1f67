# DATABASE_PASSWORD=... docker compose -f deploy/compose.yaml up
services:
  potluck:
    build: { context: .., dockerfile: deploy/Dockerfile }
    ports: ["127.0.0.1:8080:8080"]
    environment:
      POTLUCK_PUBLIC_URL: ${POTLUCK_PUBLIC_URL:-http://localhost:8080}
      # A proxy on the host arrives from the Compose network's gateway, such as 172.18.0.1.
      POTLUCK_TRUSTED_PROXIES: ${POTLUCK_TRUSTED_PROXIES:-}
      POTLUCK_SMTP_URL: ${POTLUCK_SMTP_URL:-}
      POTLUCK_MAIL_FROM: ${POTLUCK_MAIL_FROM:-}
      DATABASE_URL: mysql://potluck@database/potluck
      POTLUCK_DATABASE_PASSWORD: ${DATABASE_PASSWORD:?}
      REDIS_URL: redis://redis
    depends_on:
      database: { condition: service_healthy }
    restart: unless-stopped

  database:
    image: mariadb:10.11
    environment:
      MARIADB_DATABASE: potluck
      MARIADB_USER: potluck
      MARIADB_PASSWORD: ${DATABASE_PASSWORD:?}
      MARIADB_RANDOM_ROOT_PASSWORD: "yes"
    volumes: ["database:/var/lib/mysql"]
    healthcheck: { test: [CMD, healthcheck.sh, --connect, --innodb_initialized], interval: 5s, retries: 20 }
    restart: unless-stopped

  # It keeps nothing: the sets are rebuilt from SQL.
  redis:
    image: redis:7
    command: [--save, ""]
    restart: unless-stopped

volumes:
  database:
