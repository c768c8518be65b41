# A Kafka Connect worker with both plugins and the Prometheus JMX exporter. From the project's root:
#   mvn package -DskipTests && docker build -f docker/Dockerfile -t tidewater .
FROM maven:3.10-eclipse-temurin-25 AS parts
WORKDIR /parts
RUN mvn --batch-mode --quiet dependency:copy -Dmdep.stripVersion -DoutputDirectory=/parts \
    -Dartifact=io.prometheus.jmx:jmx_prometheus_javaagent:1.0.1
COPY mysql-source/target/tidewater-*.zip /zips/source.zip
COPY iceberg-horizon-sink/target/tidewater-*.zip /zips/sink.zip
WORKDIR /parts/plugins
RUN jar --extract --file /zips/source.zip && jar --extract --file /zips/sink.zip

FROM apache/kafka:4.4.0
COPY --from=parts /parts/ /opt/tidewater/
COPY docker/connect/ /etc/tidewater/
EXPOSE 8083 9404
CMD ["/bin/sh", "/etc/tidewater/start.sh"]
