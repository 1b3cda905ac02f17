# Blindpair on PostgreSQL. docs/deployment.md has the steps.
name: blindpair

services:
  blindpair:
    build: .
    command: [blindpair, serve, --host, 0.0.0.0]
    environment:
      BLINDPAIR_DATABASE_URL: postgresql://blindpair@database/blindpair
      # Outside the URL, a password may hold any character.
      PGPASSWORD: ${POSTGRES_PASSWORD:?put a long random POSTGRES_PASSWORD in the file .env}
      BLINDPAIR_ADMIN_TOKEN: ${BLINDPAIR_ADMIN_TOKEN:?put a long random BLINDPAIR_ADMIN_TOKEN in the file .env}
      BLINDPAIR_PUBLIC_URL: ${BLINDPAIR_PUBLIC_URL:-}
      BLINDPAIR_HOLD_SECONDS: ${BLINDPAIR_HOLD_SECONDS:-}
      BLINDPAIR_UNDO_SECONDS: ${BLINDPAIR_UNDO_SECONDS:-}
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      database:
        condition: service_healthy
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

  database:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: blindpair
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a long random POSTGRES_PASSWORD in the file .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # By TCP, because the server that sets up a new volume answers on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, blindpair]
      interval: 3s
      retries: 20
    restart: unless-stopped

volumes:
  database:
