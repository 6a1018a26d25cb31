# The image of Brokercast's workers. From the root of a checkout:
#   mvn package -DskipTests
#   docker build --platform linux/amd64 --file docker/Dockerfile --tag REGISTRY/brokercast app/target
ARG BASE=eclipse-temurin:17-jre
FROM $BASE

# A campaign can name any broker that is installed here. Add others in an image that starts from this one.
ARG BROKERS=mosquitto
RUN if [ -n "$BROKERS" ]; then \
      apt-get update && apt-get install --yes --no-install-recommends $BROKERS && rm -rf /var/lib/apt/lists/*; \
    fi

ADD brokercast-*.tar.gz /opt/
RUN ln -s /opt/brokercast-*/bin/brokercast /usr/local/bin/ && useradd --uid 10001 --create-home brokercast
USER 10001
WORKDIR /home/brokercast
ENTRYPOINT ["brokercast"]
