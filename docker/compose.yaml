# See docs/deployment.md.
name: idiomine

x-idiomine: &idiomine
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://idiomine@postgres/idiomine
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}  # apart from the URL, so that any character will do
    CELERY_BROKER_URL: redis://redis/0
  volumes:
    - state:/var/lib/idiomine/state
    - models:/var/lib/idiomine/models
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

x-worker: &worker
  <<: *idiomine
  depends_on:
    web: {condition: service_healthy}
  stop_grace_period: 2s  # a job resumes from its checkpoint
  healthcheck:
    test: [CMD, idiomine, worker, --check]
    interval: 60s
    timeout: 30s
    start_period: 120s

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 512mb
    environment:
      POSTGRES_USER: idiomine
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:  # over TCP, since the server that makes the database listens on its socket only
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, idiomine]
      interval: 5s
      start_period: 60s

  redis:  # nothing is kept: the job sweep sends lost messages again
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  web:
    <<: *idiomine
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    ports:
      - ${LISTEN:-127.0.0.1:8000}:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import http.client as h; c = h.HTTPConnection("127.0.0.1:8000"); c.request("GET", "/healthz"); assert c.getresponse().status == 200
      interval: 10s
      start_period: 300s

  worker:
    <<: *worker
    command: [worker, --queue, default]

  ml:
    <<: *worker
    command: [worker, --queue, ml]

  ml-gpu:
    <<: *worker
    command: [worker, --queue, ml]
    profiles: [gpu]
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

volumes:
  database:
  state:
  models:
