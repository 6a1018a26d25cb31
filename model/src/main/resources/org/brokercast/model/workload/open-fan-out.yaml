# A case of the Open MQTT Benchmark Suite (github.com/emqx/mqttbs): every subscriber gets every message.
qos: 1
payload: 16
connection: {session: clean}
groups:
  - {name: publishers, count: 1, stay: true, rate: 1/s, topic: "test/{client}"}
  - {name: subscribers, count: 1000, fixed: false, listen: true, filters: [test/0]}
