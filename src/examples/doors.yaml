# An alarm where a door opens and something then moves twice, and an alert for two alarms in a minute.
topic: plant/cep
operators:
  - name: intrusion
    inputs:
      - {topic: plant/doors/+, type: 0}
      - {topic: plant/motion/+, type: 1}
    subOperators:
      - {sequence: [0, 1, 1], window: 10s, emits: 2, to: [repeated, alarms]}
  - name: repeated
    subOperators:
      - {and: [2, 2], window: 1m, to: [alerts]}
sinks: [alarms, alerts]
nodes:
  - {name: edge, operators: [intrusion, repeated], cpu: 10}
