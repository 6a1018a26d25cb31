# A case of the Open MQTT Benchmark Suite (github.com/emqx/mqttbs): a few subscribers share the messages of many publishers.
qos: 1
payload: 16
connection: {session: clean}
groups:
  - {name: publishers, count: 50000, stay: true, rate: 1/s, topic: "test/{client}"}
  - {name: subscribers, count: 500, fixed: false, listen: true, filters: ["$share/benchmark/test/#"]}
