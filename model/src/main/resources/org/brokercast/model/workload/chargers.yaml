# Chargers for electric cars report, answer commands and get new firmware from one back end.
groups:
  - name: chargers
    count: 1000
    connection: {session: kept, offlineBuffer: 100, will: {topic: "ev/{id}/status", payload: offline, retain: true}}
    filters: ["ev/{id}/cmd", "ev/{id}/firmware"]
    streams:
      - {name: telemetry, rate: 1/10s, topic: "ev/{id}/telemetry", payload: 300}
      - {name: status, when: connect, topic: "ev/{id}/status", message: {template: online, retain: true}}
      - {name: results, answers: commands, after: 5..20ms}
  - name: backend
    count: 1
    fixed: true
    filters: ["ev/+/telemetry", "ev/+/status"]
    streams:
      - {name: commands, rate: 20/s, topic: "ev/{any:chargers}/cmd", responseTopic: "backend/{id}/results"}
      - {name: firmware, at: 60s, to: 10%, topic: "ev/{each:chargers}/firmware", payload: 200KB}
