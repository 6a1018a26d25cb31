# A case of the Open MQTT Benchmark Suite (github.com/emqx/mqttbs): each pair has a topic of its own.
qos: 1
payload: 16
connection: {session: clean}
groups:
  - {name: publishers, count: 50000, stay: true, rate: 1/s, topic: "test/{client}"}
  - {name: subscribers, count: 50000, fixed: false, listen: true, filters: ["test/{client}"]}
