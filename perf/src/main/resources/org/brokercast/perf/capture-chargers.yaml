# Several streams for each device, with commands and their answers.
groups:
  - name: chargers
    count: 2000
    filters: ["ev/{id}/cmd"]
    streams:
      - {name: telemetry, rate: 2/s, topic: "ev/{id}/telemetry", payload: 300}
      - {name: faults, rate: 3/s, arrivals: random, to: 10%, topic: "ev/{id}/faults", payload: 1..2KB}
      - {name: status, when: connect, topic: "ev/{id}/status", message: {template: online, retain: true}}
      - {name: results, answers: cmd, after: 5..20ms}
  - name: backend
    count: 1
    fixed: true
    filters: ["ev/+/telemetry", "ev/+/faults", "ev/+/status"]
    streams:
      - {name: cmd, rate: 300/s, topic: "ev/{any:chargers}/cmd", responseTopic: "backend/{id}/results"}
