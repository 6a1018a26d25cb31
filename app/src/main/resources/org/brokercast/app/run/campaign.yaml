# yaml-language-server: $schema=campaign.schema.json
#
# A campaign measures several brokers under the same load, and says which to choose.
#   See how long it takes:  brokercast run campaign.yaml --dry-run
#   Run it:                 brokercast run campaign.yaml --out results

brokers:
  - mosquitto # An installed program. Others are rabbitmq, nats, emqx and vernemq.
  - embedded # The built-in HiveMQ, which needs about two minutes to warm up.
  # - docker:emqx
  # - {name: staging, url: "mqtt://broker.example:1883", username: bench, passwordEnv: MQTT_PASSWORD}

cpu: [none] # Add caps in percent of one core, as in [none, 10], to compare the brokers on little CPU.
repeats: 5 # Without this line, it stops after three where the order is clear.

# How the clients behave: a file from 'brokercast init profile', a built-in name, or the keys themselves.
profile: {think: 0..100ms}

# The load under which the brokers are ranked.
rank: {clients: 50, duration: 10s}

# This only measures. Take the line out to find and forecast each broker's capacity too, which takes several times as long.
record: {plan: none}

# A broker that fails one of these is never chosen, and the exit code is then 1.
# requirements:
#   - {clients: 50, require: p95<100ms}
