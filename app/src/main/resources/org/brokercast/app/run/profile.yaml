# yaml-language-server: $schema=profile.schema.json
#
# A profile says how your clients behave. This one is a fleet of devices that report to a back end.
#   Load a broker with it:  brokercast load --broker mqtt://localhost:1883 --profile profile.yaml --clients 500 --require 'p99<50ms'
#   Size a broker for it:   brokercast size --broker mosquitto --profile profile.yaml --clients 50000 --require 'p99<50ms'

groups:
  - name: devices
    share: 1 # They take all clients that the other groups leave. Give the total with --clients.
    stay: true # They keep their connection, and only publish.
    rate: 1/s # For each device. Write 1/30s for one message every 30 seconds.
    topic: "devices/{client}/readings" # {client} is the device's number.
    payload: 64..256 # In bytes: one size, or a range.
    qos: 1
    # For real client ids and logins, and for a real payload:
    # identity: {clientId: "device-{client:05}", username: "{id}", passwordEnv: MQTT_PASSWORD}
    # message: {template: '{"id": "{id}", "temperature": {random:15.0..30.0}}'}

  - name: backend
    count: 1
    fixed: true # It keeps that count, however large the fleet is.
    listen: true # It subscribes, and sends nothing.
    filters: ["devices/+/readings"]

# Topics lie below a level of the run's own, so that runs do not meet. If an ACL forbids that:
# exactTopics: true
