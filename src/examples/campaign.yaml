# Mosquitto against embedded HiveMQ, uncapped and on a tenth of a core. --dry-run says how long it takes.
brokers: [mosquitto, embedded]
cpu: [none, 10]
repeats: 5
profile: {think: 0..100ms}
record: {plan: explore, duration: 2m}
forecast: {clients: [10, 20, 40, 60, 80], within: [20ms, 50ms]}
requirements:
  - {clients: 20, within: 50ms, probability: 0.9}
  - {clients: 20, within: 200ms, probability: 0.95, operation: publish, lost: 0}
