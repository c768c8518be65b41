# The whole stack on one machine, for trying it out. Its passwords are public, so every port is on loopback.
name: tidewater

services:
  mysql:
    image: mysql:8.4
    command: [--gtid-mode=ON, --enforce-gtid-consistency=ON]
    environment:
      MYSQL_ROOT_PASSWORD: change-me
    ports: ["127.0.0.1:3306:3306"]
    volumes: [./mysql:/docker-entrypoint-initdb.d:ro]
    healthcheck:
      # Over TCP, which the server that runs the set-up SQL does not offer.
      test: [CMD, mysqladmin, ping, --host=127.0.0.1, --silent]
      interval: 3s
      retries: 60

  kafka:
    image: apache/kafka:4.4.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INSIDE://:9092,CONTROLLER://:9093,HOST://:29092
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:9092,HOST://127.0.0.1:29092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT,HOST:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    ports: ["127.0.0.1:29092:29092"]
    healthcheck:
      test: [CMD, bash, -c, "echo > /dev/tcp/kafka/9092"]
      interval: 3s
      retries: 60

  storage:
    # MinIO's own images are gone, so this is Pigsty's fork.
    image: pgsty/minio:RELEASE.2026-06-18T00-00-00Z
    # A folder is a bucket.
    entrypoint: [sh, -c, "mkdir -p /data/warehouse && exec minio server /data"]
    environment:
      MINIO_ROOT_USER: tidewater
      MINIO_ROOT_PASSWORD: change-me
    ports: ["127.0.0.1:9000:9000"]

  catalog:
    image: apache/iceberg-rest-fixture:1.10.0
    depends_on: [storage]
    environment:
      CATALOG_WAREHOUSE: s3://warehouse/
      CATALOG_IO__IMPL: org.apache.iceberg.aws.s3.S3FileIO
      CATALOG_S3_ENDPOINT: http://storage:9000
      CATALOG_S3_PATH__STYLE__ACCESS: "true"
      AWS_ACCESS_KEY_ID: tidewater
      AWS_SECRET_ACCESS_KEY: change-me
      AWS_REGION: us-east-1
    ports: ["127.0.0.1:8181:8181"]

  connect:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    depends_on:
      kafka: {condition: service_healthy}
    ports: ["127.0.0.1:8083:8083", "127.0.0.1:9404:9404"]

  # Ends once both connectors are deployed. It tries again while the worker or the catalog is starting.
  deploy:
    image: curlimages/curl:8.14.1
    depends_on:
      mysql: {condition: service_healthy}
      catalog: {condition: service_started}
      connect: {condition: service_started}
    volumes: [./connectors:/connectors:ro]
    entrypoint:
      - sh
      - -ec
      - >-
        for name in mysql-source iceberg-sink; do
        curl --silent --show-error --fail-with-body --retry 60 --retry-delay 3 --retry-all-errors
        --request PUT --json @/connectors/$$name.json http://connect:8083/connectors/$$name/config;
        done

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes: [./prometheus:/etc/prometheus:ro]

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/tidewater.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/datasources.yaml:/etc/grafana/provisioning/datasources/tidewater.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/tidewater.yaml:ro
      - ./grafana/dashboard.json:/etc/grafana/dashboards/tidewater.json:ro
