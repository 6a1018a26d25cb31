# The datasets of Wurm's thesis.
brokers: [docker:mosquitto, docker:emqx, docker:vernemq]
cpu: [none, 10, 5, 1]
thesis: {scale: 1}
